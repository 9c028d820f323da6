"""Refuse clauses whose passive would lose or change their meaning."""

from sprl.data.inflection import PLURAL, SINGULAR, agreement_of, may_name_person, object_case, verb_tag, word_set
from sprl.data.passives import lexicon
from sprl.data.passives.clause import Clause, NoPassive, Phrase

_NEGATIONS = word_set("not n't n’t nt never seldom rarely hardly barely scarcely")
_NEGATIVE_QUANTIFIERS = word_set("no nobody none nothing neither few")
_POLARITY_ITEMS = word_set("any anyone anybody anything anywhere ever much either slightest")
_EXISTENTIALS = word_set("a an some someone somebody something one several many")
_UNIVERSALS = word_set("every each all both everyone everybody everything")
_THIRD_PERSON_POSSESSIVES = word_set("his her its their")
_MASSES = word_set("money heat cold light water rain weather food work evidence information")


def check_meaning(clause: Clause) -> None:
    for reason, applies in (
        ("reflexive", _is_reflexive),
        ("subject cannot be an agent", _has_weak_subject),
        ("bound pronoun", _binds_pronoun),
        ("pronoun would change its referent", _captures_later_pronoun),
        ("floating quantifier", _has_floating_quantifier),
        ("scope would change", _changes_scope),
        ("scope would change", _changes_focus),
    ):
        if applies(clause):
            raise NoPassive(reason)


def _is_reflexive(clause: Clause) -> bool:
    """Reflexives, reciprocals and *her own* need the subject above them."""
    phrases = [clause.subject.head, *clause.dependents("obj", "iobj", "obl", "nmod", "advmod")]
    for index in (index for head in phrases for index in clause.tree.subtree(head)):
        form, following = clause.form(index), clause.form(index + 1)
        is_own = following == "own" and form in {"its", *lexicon.POSSESSIVES.values()} and index in clause.promoted.span
        if form.endswith(("self", "selves")) and clause.tree.words[index].upos == "PRON":
            return True
        if is_own or (form, following) in (("each", "other"), ("one", "another")):
            return True
    return False


def _has_weak_subject(clause: Clause) -> bool:
    """*It* and generic *one* cannot bear the stress of a by-phrase, and *it* often refers to nothing."""
    return len(clause.subject.span) == 1 and clause.form(clause.subject.head) in ("it", "one", "there", "here")


def _binds_pronoun(clause: Clause) -> bool:
    """A pronoun that refers to the subject cannot move in front of it: *Her hand was raised by a girl*."""
    tree, subject, promoted = clause.tree, clause.subject, clause.promoted
    subject_form = clause.form(subject.head)
    nouns = [promoted.head, *tree.children(promoted.head, "conj", "nmod")]
    possessors = {form for noun in nouns for form in clause.forms_under(noun, "nmod:poss", "det")}
    inside = (possessors & _THIRD_PERSON_POSSESSIVES) - clause.forms_under(subject.head, "nmod:poss")
    if subject_form in lexicon.POSSESSIVES:
        # Two pronouns may swap ("My keys were found by me"), but not over what one cannot part with.
        theme = clause.objects[-1]
        is_own = lexicon.POSSESSIVES[subject_form] in clause.forms_under(theme.head, "nmod", "det")
        obliques = clause.forms(index for index in clause.dependents("obl", "nmod") if index > clause.verb)
        is_said_twice = subject_form in ("i", "we", "you") and object_case(subject_form) in obliques  # "by me with me"
        return is_said_twice or (is_own and clause.lemma_of(theme.head) in lexicon.INALIENABLE)
    if subject_form in ("this", "that") or clause.is_subject_relative:
        return bool(inside) and clause.lemma_of(promoted.head) in lexicon.INALIENABLE
    if agreement_of(tree, subject.head) == PLURAL:
        binds = (inside & {"their"}) | (clause.forms(promoted.span[1:]) & {"they", "them"})
    else:
        # *Their* may refer to a singular too: a firm, or *everyone*.
        binds = inside - {"their"} if clause.lemma_of(subject.head) in _MASSES else inside
        if tree.words[subject.head].upos == "PROPN" and not tree.children(promoted.head, "conj"):
            binds |= clause.forms(promoted.span[1:]) & {"he", "him", "she"}
    # The mirror image: *She is loved by Kim's mother* cannot mean Kim.
    has_possessor = any(tree.words[child].upos != "PRON" for child in tree.children(subject.head, "nmod:poss"))
    return bool(binds) or (has_possessor and clause.form(promoted.head) in ("him", "her", "them"))


def _captures_later_pronoun(clause: Clause) -> bool:
    """The next clause's pronoun takes the subject if it can: *The dogs chased the cats and they got lost*."""
    tree, subject = clause.tree, clause.subject.head
    later = [head for head in clause.dependents("conj", "parataxis") if head > clause.verb][:1]
    pronouns = {form for head in later for form in clause.forms_under(head, "nsubj")}
    if later and not clause.has_subject(later[0]):
        pronouns = {clause.form(subject)}  # it will be repeated
    numbers = {agreement_of(tree, subject), agreement_of(tree, clause.referent)}
    if "they" in pronouns and numbers == {PLURAL}:
        is_animate = tree.words[clause.referent].upos != "NOUN" or may_name_person(clause.lemma_of(clause.referent))
        return is_animate or not clause.is_pronoun(subject)
    is_thing = not (clause.is_pronoun(subject) or may_name_person(clause.lemma_of(subject)))
    return "it" in pronouns and numbers == {SINGULAR} and is_thing and not clause.is_pronoun(clause.referent)


def _has_floating_quantifier(clause: Clause) -> bool:
    """*They all saw it*, *saw them both*: the quantifier would count the wrong phrase."""
    floats = {"all", "both", "each"}
    is_pronoun = clause.tree.words[clause.subject.head].xpos == "PRP"  # "by them all" is fine
    phrases = [clause.promoted] if is_pronoun else [clause.subject, clause.promoted]
    ends = [phrase.span.stop - 1 for phrase in phrases if phrase.span.stop - 1 > phrase.head]
    return bool(clause.forms([*clause.middle, *ends, *clause.dependents("advmod", "det", "dep")]) & floats)


def _changes_scope(clause: Clause) -> bool:
    """Negation and quantifiers are read from left to right, and *any* must follow its negation."""

    def quantifiers(phrase: Phrase) -> set[str]:
        found = clause.forms([phrase.head, phrase.span.start, *clause.tree.children(phrase.head, "det", "amod")])
        if "a" in found:
            found.discard("few")
        return found | ({"some"} if clause.tree.children(phrase.head, "nummod") and "the" not in found else set())

    of_subject = quantifiers(clause.subject) | (clause.forms(clause.subject.span) & {"each", "every"})
    of_object = quantifiers(clause.promoted)
    is_quantified = bool(of_object & (_EXISTENTIALS | _UNIVERSALS | _POLARITY_ITEMS | _NEGATIVE_QUANTIFIERS))
    if of_subject & _NEGATIVE_QUANTIFIERS or clause.form(clause.subject.span.start) == "not":
        head = clause.promoted.head
        is_bare = clause.tree.words[head].upos == "NOUN" and not clause.tree.children(head, "det", "nmod:poss")
        return is_quantified or is_bare or bool(clause.forms(clause.tree.subtree(clause.verb)) & _POLARITY_ITEMS)
    if clause.forms(clause.middle) & _NEGATIONS:
        is_degree = "enough" in clause.forms([*clause.dependents("advmod"), *clause.promoted.span])
        return is_quantified or is_degree or bool(clause.forms(clause.promoted.span) & _POLARITY_ITEMS)
    if clause.forms(clause.promoted.span) <= {"anyone", "anybody", "anything"} and not clause.dependents("mark"):
        return True
    return bool(of_subject & _UNIVERSALS and of_object & (_EXISTENTIALS | _NEGATIVE_QUANTIFIERS))


def _changes_focus(clause: Clause) -> bool:
    """*Only* and *too* would pick out another phrase, and *Tired people make mistakes* would be about all mistakes."""
    tree = clause.tree

    def is_bare_plural(head: int) -> bool:
        return tree.words[head].xpos == "NNS" and not tree.children(head, "det", "nmod", "nummod", "conj")

    is_habit = verb_tag(tree.words[clause.verb]) == "VBP" and not clause.is_subject_relative
    is_one_word = len(clause.promoted.span) == 1 and not clause.dependents("xcomp")
    if is_habit and is_one_word and is_bare_plural(clause.subject.head) and is_bare_plural(clause.promoted.head):
        return True
    adverbs = clause.dependents("advmod")
    is_restricted = "only" in clause.forms(clause.middle) and not clause.is_pronoun(clause.promoted.head)
    return is_restricted or "too" in clause.forms(adverb for adverb in adverbs if adverb > clause.verb)
