"""Turn a simple past into a past progressive: *she walked and shopped*, *she was walking and shopping*."""

from collections.abc import Mapping
from dataclasses import replace

from sprl.data.example import Sentence
from sprl.data.inflection import (
    SINGULAR,
    Agreement,
    agreement_of,
    form_of_be,
    present_participle,
    verb_forms,
    verb_tag,
    word_set,
)
from sprl.data.spacing import sentence_of
from sprl.data.trees import ROOT, Tree
from sprl.data.verbs_contexts import Context

# Verbs that resist the progressive, and so keep a coordination from changing as a whole.
_STATIVES = word_set("""
    be have know believe want like love hate need seem appear own mean understand remember forget prefer belong
    contain include consist resemble lack owe deserve cost see hear find notice realize recognize think feel say
    decide agree manage end become remain
""")
_RELATIVE_PRONOUNS = word_set("who which that")
_NEED_AN_ENDPOINT = word_set("after since once until till before soon")  # "since he was winning" is no time
_ODD_ADVERBS = word_set("never ever once")
_TRAILING_OFF = word_set("... … - -- – — ,")
_FAULTS = ("reparandum", "goeswith", "orphan", "remnant", "dep")


class Unsuitable(Exception):
    """The clause has no safe progressive. The message is the reason, under which it is counted."""


def is_simple_past(tree: Tree, verb: int) -> bool:
    """Passives and perfects are not, even where a participle is tagged as a past."""
    word = tree.words[verb]
    is_passive = word.feats.get("Voice") == "Pass" or tree.children(verb, "nsubj:pass", "csubj:pass")
    return word.upos == "VERB" and verb_tag(word) == "VBD" and not is_passive and not tree.children(verb, "aux", "cop")


def progressive_pair(tree: Tree, verb: int, lemma: str) -> tuple[Context, Context]:
    """A simple-past verb in its sentence, and in the same sentence made progressive."""
    verbs = _coordinated(tree, verb)
    first = verbs[0]
    subject = _subject(tree, first)
    _check_sentence(tree)
    for member in verbs:
        _check_clause(tree, member)
    if (forms := verb_forms(lemma)) and tree.words[verb].form not in (*forms["VBD"], *forms["VBN"]):
        raise Unsuitable("not a past tense of its lemma")
    simple = Context(lemma, sentence_of(tree), verb)
    participles = {
        member: present_participle(lemma if member == verb else tree.words[member].lemma) for member in verbs
    }
    place = _place_of_auxiliary(tree, first, subject)
    auxiliary = form_of_be(_agreement(tree, first, subject), past=True)
    progressive = Context(lemma, _rewritten(simple.sentence, participles, place, auxiliary), verb + 1)
    if not (simple.is_usable and progressive.is_usable and simple.sentence.space_before[place]):
        raise Unsuitable("overlong or misspaced sentence")
    return simple, progressive


def _coordinated(tree: Tree, verb: int) -> list[int]:
    """The verbs that share this one's subject, which all change together."""
    word = tree.words[verb]
    shares_subject = word.base_relation == "conj" and not tree.children(verb, "nsubj", "csubj", "expl")
    verbs = [word.head if shares_subject and word.head != ROOT else verb]
    for member in verbs:
        for conjunct in tree.children(member, "conj"):
            if tree.children(conjunct, "nsubj", "csubj", "expl"):  # later conjuncts share this subject instead
                break
            verbs.append(conjunct)
    others = [tree.words[other] for other in verbs if other != verb]
    are_known = all(other.form.lower() in verb_forms(other.lemma).get("VBD", ()) for other in others)  # lemmas can err
    can_change = are_known and all(is_simple_past(tree, member) for member in verbs)
    if verb not in verbs or not can_change or any(other.lemma.lower() in _STATIVES for other in others):
        raise Unsuitable("coordinated with a verb that cannot change")
    return verbs


def _subject(tree: Tree, verb: int) -> int:
    subjects = tree.children(verb, "nsubj")
    if len(subjects) != 1 or tree.children(verb, "expl", "csubj"):
        raise Unsuitable("no subject of its own")
    if subjects[0] > verb:
        raise Unsuitable("subject after the verb")
    return subjects[0]


def _agreement(tree: Tree, verb: int, subject: int) -> Agreement:
    form, antecedent = tree.words[subject].form.lower(), tree.words[verb].head
    agreement: Agreement | None
    if form in _RELATIVE_PRONOUNS and tree.words[verb].relation == "acl:relcl":
        # In "cats and a dog that ran", the tree does not say how much the clause is about.
        agreement = None if tree.children(antecedent, "conj") else agreement_of(tree, antecedent)
    elif form in ("who", "what", "whoever", "whatever") and tree.words[verb].base_relation in ("root", "ccomp"):
        agreement = SINGULAR
    elif form == "that" and tree.words[verb].base_relation in ("acl", "conj", "advcl"):  # perhaps a relative pronoun
        agreement = None
    else:
        agreement = agreement_of(tree, subject)
    if agreement is None:
        raise Unsuitable("the subject's number is in doubt")
    return agreement


def _check_sentence(tree: Tree) -> None:
    root = tree.children(ROOT)[0]
    is_clause = tree.words[root].upos == "VERB" or tree.children(root, "nsubj", "cop")
    if not is_clause or tree.words[0].form[0].islower() or tree.words[-1].form in _TRAILING_OFF:
        raise Unsuitable("the sentence is a fragment")
    for index, word in enumerate(tree.words):
        if word.base_relation in _FAULTS or word.feats.get("Typo") == "Yes" or word.form.lower() in ("uh", "um"):
            raise Unsuitable("the sentence has a slip or a gap")
        stands_for_verb = word.base_relation != "aux" and not tree.children(index, "obj")
        if word.form.lower() == "did" and (stands_for_verb or tree.words[index - 1].form.lower() == "so"):
            # "And so did I" and "didn't you?" would have to change too.
            raise Unsuitable("echoed by did")


def _check_clause(tree: Tree, verb: int) -> None:
    def forms(*relations: str) -> set[str]:
        return {tree.words[child].form.lower() for child in tree.children(verb, *relations)}

    if not tree.words[verb].form.islower():
        raise Unsuitable("in a title or in capitals")
    if forms("mark") & _NEED_AN_ENDPOINT or forms("advmod") & _ODD_ADVERBS:
        raise Unsuitable("a word such as after or never needs the simple past")
    if any(verb_tag(tree.words[c]) == "VBG" and not tree.children(c, "aux") for c in tree.children(verb, "xcomp")):
        raise Unsuitable("two -ing forms in a row")  # was starting wearing


def _place_of_auxiliary(tree: Tree, verb: int, subject: int) -> int:
    """Before the adverbs that lead up to the verb: *was also slowly walking*."""
    adverbs = {word for child in tree.children(verb, "advmod") if child > subject for word in tree.subtree(child)}
    place = verb
    while place - 1 in adverbs and tree.words[place - 1].upos == "ADV" and tree.words[place - 1].form != "too":
        place -= 1
    return place if place - 1 not in adverbs else verb


def _rewritten(sentence: Sentence, participles: Mapping[int, str], place: int, auxiliary: str) -> Sentence:
    words = [participles.get(index, word) for index, word in enumerate(sentence.words)]
    spaces = sentence.space_before
    return replace(
        sentence,
        words=(*words[:place], auxiliary, *words[place:]),
        space_before=(*spaces[:place], True, *spaces[place:]),
    )
