"""The passive's auxiliaries and participle: *did not eat* becomes *was not eaten*."""

from itertools import pairwise

from sprl.data.inflection import (
    agreement_of,
    form_of_be,
    form_of_have,
    past_participle,
    verb_forms,
    verb_tag,
    word_set,
)
from sprl.data.passives import lexicon
from sprl.data.passives.clause import Clause, NoPassive
from sprl.data.passives.draft import Slot
from sprl.data.trees import Word

_MODALS = word_set("will would can could shall should may might must wo ca 'll")
_AUXILIARIES = {
    form: kind
    for kind, forms in {
        "modal": " ".join(_MODALS),
        "have": "have has had 've",
        "be": "am is are was were been be 'm 're",
        "do": "do does did",
    }.items()
    for form in forms.split()
}
_PAST = word_set("had was were did 'd")
_BEFORE_BE = word_set(", ) -- sure")
_VAGUE_HEADS = word_set("one kind sort type")
_ASKS = word_set("if whether how why when where")
_FULL_MODALS = {"'ll": "will", "'d": "would"}
_TAGS = {"am": "VBP", "are": "VBP", "have": "VBP", "is": "VBZ", "has": "VBZ", "be": "VB", "been": "VBN", "being": "VBG"}

# For each chain of auxiliaries that has a passive: the tag of the active verb, and the form of *be* to add.
# Progressives after a modal or a perfect are absent: few speakers accept "has been being eaten".
_CHAINS: dict[tuple[str, ...], tuple[str, str]] = {
    ("do",): ("VB", ""),
    ("modal",): ("VB", "be"),
    ("have",): ("VBN", "been"),
    ("modal", "have"): ("VBN", "been"),
    ("be",): ("VBG", "being"),
}


def passive_verb_group(clause: Clause, middle: list[Slot]) -> list[Slot]:
    """Rewrite the words between the subject and the verb, and add the participle."""
    verb = clause.tree.words[clause.verb]
    auxiliaries = [slot for slot in middle if slot.source in clause.dependents("aux")]
    spellings = [slot.word.form.lower().replace("’", "'") for slot in auxiliaries]
    chain = tuple(_kind(spelling, verb, last=n == len(spellings)) for n, spelling in enumerate(spellings, 1))

    if not chain and (clause.is_nonfinite or _is_subjunctive(clause)):
        middle.append(Slot(_auxiliary(clause, "being" if verb_tag(verb) == "VBG" else "be", "be", "aux:pass")))
    elif not chain:
        is_past = _is_past(clause)
        # After an aside ("Kim, however, left"), and before plain adverbs ("was never seen").
        place = max((n for n, slot in enumerate(middle, 1) if slot.word.form in _BEFORE_BE), default=0)
        middle.insert(place, Slot(_finite(clause, "be", is_past, "aux:pass")))
    elif (
        chain not in _CHAINS
        or clause.forms(clause.middle) & {"better", "rather", "to"}
        or not _is_spelt_as(verb, _CHAINS[chain][0])
    ):
        raise NoPassive("auxiliaries have no passive")
    elif chain == ("do",):
        auxiliaries[0].word, auxiliaries[0].source = _finite(clause, "be", spellings[0] in _PAST, "aux:pass"), None
    else:
        if chain[0] == "modal":
            auxiliaries[0].change(form=_FULL_MODALS.get(spellings[0], auxiliaries[0].word.form))
        else:
            auxiliaries[0].word = _finite(clause, chain[0], spellings[0] in _PAST, "aux")
        place = len(middle) - _is_manner_adverb(clause, clause.verb - 1)
        middle.insert(place, Slot(_auxiliary(clause, _CHAINS[chain][1], "be", "aux:pass")))

    for before, slot in pairwise(middle):
        if slot.word.form.lower() in ("n't", "n’t", "nt"):
            slot.change(form="not" if before.word.form == "am" else slot.word.form.lower().replace("nt", "n't"))
    participle = Slot(verb, clause.verb)
    participle.change(form=_participle(verb), xpos="VBN", feats={"Tense": "Past", "VerbForm": "Part", "Voice": "Pass"})
    return [*middle, participle]


def _kind(auxiliary: str, verb: Word, last: bool) -> str:
    if auxiliary == "'s":
        return "be" if verb_tag(verb) == "VBG" else "have"
    if auxiliary == "'d":
        return "have" if last and verb_tag(verb) in ("VBN", "VBD") else "modal"
    return _AUXILIARIES.get(auxiliary, "other")


def _is_past(clause: Clause) -> bool:
    """The tense of a verb with no auxiliary. In a main clause, a wrong tag yields to the spelling."""
    verb = clause.tree.words[clause.verb]
    tags = [tag for tag in ("VBD", "VBP", "VBZ") if _is_spelt_as(verb, tag)]
    if verb_tag(verb) == "VBP" and "VBD" in tags and verb.relation in ("root", "conj"):
        raise NoPassive("tense unclear")  # *they set*: a tagger's guess
    if verb_tag(verb) in tags:
        return verb_tag(verb) == "VBD"
    is_nominative = clause.form(clause.subject.head) in ("i", "we", "they")
    if (
        len(tags) == 1
        and (is_nominative or (verb.relation == "root" and tags == ["VBD"]))
        and verb.relation in ("root", "conj")
    ):
        return tags == ["VBD"]
    raise NoPassive("no finite verb")


def _is_subjunctive(clause: Clause) -> bool:
    verb = clause.tree.words[clause.verb]
    if verb.relation != "ccomp" or clause.lemma_of(verb.head) not in lexicon.MANDATIVES:
        return False
    # After *I*, *you* or a plural the two moods are spelt alike, and trees choose the indicative.
    may_report = clause.lemma_of(verb.head) in lexicon.REPORTS_TOO
    is_advice = not may_report or clause.form(clause.subject.head) in ("i", "we", "you")
    is_bare = verb_tag(verb) == "VB" or (verb_tag(verb) == "VBP" and is_advice)
    is_question = bool(clause.forms(clause.dependents("mark", "advmod")) & _ASKS)
    return is_bare and _is_spelt_as(verb, "VB") and "to" not in clause.forms(clause.middle) and not is_question


def _is_spelt_as(verb: Word, tag: str) -> bool:
    return verb.form.lower() in verb_forms(verb.lemma).get("VB" if tag == "VBP" else tag, ())


def _is_manner_adverb(clause: Clause, index: int) -> bool:
    """These stay beside the participle: *will be carefully read*, but *will probably be read*."""
    form = clause.form(index)
    alone = index in clause.dependents("advmod") and not clause.tree.children(index)
    return alone and form.endswith("ly") and form not in lexicon.SENTENCE_ADVERBS


def _finite(clause: Clause, lemma: str, past: bool, relation: str) -> Word:
    agreement = agreement_of(clause.tree, clause.referent)
    # Of "the plum and the figs that" or "one of the figs that", the tree may have picked the wrong antecedent.
    has_rival = clause.tree.children(clause.referent, "conj") or clause.form(clause.referent) in _VAGUE_HEADS
    if agreement is None or (clause.is_object_relative and has_rival):
        raise NoPassive("number of the object unclear")
    return _auxiliary(clause, (form_of_be if lemma == "be" else form_of_have)(agreement, past), lemma, relation)


def _auxiliary(clause: Clause, form: str, lemma: str, relation: str) -> Word:
    return Word(form, lemma, "AUX", _TAGS.get(form, "VBD"), clause.verb, relation)


def _participle(verb: Word) -> str:
    # A form that already is a participle keeps its writer's spelling: *cancelled*, *learnt*.
    if verb_tag(verb) in ("VBD", "VBN") and _is_spelt_as(verb, "VBN") and verb.form.lower().endswith(("ed", "t")):
        return verb.form
    participle = past_participle(verb.lemma)
    return participle.upper() if verb.form.isupper() else participle
