"""Refuse clauses whose passive would lose or change their meaning."""

from sprl.data.inflection import PLURAL, agreement_of, word_set
from sprl.data.passives import lexicon
from sprl.data.passives.clause import Clause, NoPassive, Phrase

_NEGATIONS = word_set("not n't n’t nt never seldom rarely hardly barely scarcely")
_NEGATIVE_QUANTIFIERS = word_set("no nobody none nothing neither few")
_POLARITY_ITEMS = word_set("any anyone anybody anything anywhere ever much either slightest")
_EXISTENTIALS = word_set("a an some someone somebody something one several many")
_UNIVERSALS = word_set("every each all both everyone everybody everything")
_POSSESSIVES = {"i": "my", "we": "our", "you": "your", "he": "his", "she": "her", "they": "their"}
_THIRD_PERSON_POSSESSIVES = word_set("his her its their")


def check_meaning(clause: Clause) -> None:
    for reason, applies in (
        ("reflexive", _is_reflexive),
        ("idiom or light verb", _is_idiom),
        ("measure phrase", _is_measure),
        ("verb has no passive", _is_sense_without_passive),
        ("subject cannot be an agent", _has_weak_subject),
        ("bound pronoun", _binds_pronoun),
        ("floating quantifier", _has_floating_quantifier),
        ("scope would change", _changes_scope),
    ):
        if applies(clause):
            raise NoPassive(reason)


def _noun(clause: Clause, phrase: Phrase) -> str:
    return clause.tree.words[phrase.head].lemma.lower()


def _is_reflexive(clause: Clause) -> bool:
    """Reflexives, reciprocals and *her own* need the subject above them."""
    phrases = [clause.subject.head, *clause.dependents("obj", "iobj", "obl", "nmod", "advmod")]
    for index in (index for head in phrases for index in clause.tree.subtree(head)):
        form, following = clause.form(index), clause.form(index + 1)
        is_own = following == "own" and form in {"its", *_POSSESSIVES.values()} and index in clause.promoted.span
        if form.endswith(("self", "selves")) and clause.tree.words[index].upos == "PRON":
            return True
        if is_own or (form, following) in (("each", "other"), ("one", "another")):
            return True
    return False


def _is_idiom(clause: Clause) -> bool:
    theme = clause.objects[-1]
    idioms = lexicon.IDIOMS.get(clause.lemma, frozenset())
    if _noun(clause, theme) in idioms or clause.form(theme.head) in idioms:
        # "Kim made it" is an idiom, and "Kim made it clear" is not.
        return not (clause.form(theme.head) == "it" and clause.dependents("xcomp"))
    if any(
        f"{clause.lemma}_{particle}" in lexicon.NO_PASSIVE for particle in clause.forms(clause.dependents("compound"))
    ):
        return True
    # "I thank you" and "I assure you" do what they say, which their passives do not.
    speaks = clause.form(clause.subject.head) in ("i", "we") and clause.form(clause.verb) == clause.lemma
    return speaks and clause.lemma in lexicon.PERFORMATIVES and clause.form(clause.promoted.head) == "you"


def _is_measure(clause: Clause) -> bool:
    """*Took an hour*, *rose 5%*: the phrase says how much, and is no participant."""
    theme = clause.objects[-1]
    is_number = clause.tree.words[theme.head].upos in ("NUM", "SYM")
    is_amount = is_number or _noun(clause, theme) in lexicon.TIMES | lexicon.UNITS
    return is_amount and clause.lemma in lexicon.TAKES_MEASURE and clause.form(theme.head) != "one"


def _is_sense_without_passive(clause: Clause) -> bool:
    lemma, promoted = clause.lemma, clause.promoted
    is_person = clause.form(promoted.head) in ("me", "you", "him", "her", "us", "them")
    if lemma in lexicon.ONLY_WITH_PERSON:
        return not is_person
    if lemma == "leave" and clause.tree.words[promoted.head].upos == "PROPN":
        return not clause.dependents("xcomp", "obl", "nmod", "compound")
    if lemma == "strike" and clause.form(promoted.span.stop) == "as":
        return True
    if lemma == "do" and (clause.form(clause.subject.head), clause.form(promoted.head)) == ("that", "it"):
        return True
    if lemma == "say":
        return clause.tree.words[promoted.head].upos in ("PROPN", "NUM")
    if lemma in lexicon.WISHES:
        # "Would like tea" and "likes tea hot" are wishes, not attitudes to the tea.
        is_described = (
            clause.tree.words[promoted.head].upos == "NOUN"
            and not clause.form(promoted.head).endswith("thing")
            and any(adjective > promoted.head for adjective in clause.tree.children(promoted.head, "amod"))
        )
        return is_described or bool(clause.forms(clause.dependents("aux")) & {"would", "'d", "’d"})
    return False


def _has_weak_subject(clause: Clause) -> bool:
    """*It* and generic *one* cannot bear the stress of a by-phrase, and *it* often refers to nothing."""
    return len(clause.subject.span) == 1 and clause.form(clause.subject.head) in ("it", "one", "there")


def _binds_pronoun(clause: Clause) -> bool:
    """A pronoun that refers to the subject cannot move in front of it: *Her hand was raised by a girl*."""
    tree, subject, promoted = clause.tree, clause.subject, clause.promoted
    subject_form = clause.form(subject.head)
    nouns = [promoted.head, *tree.children(promoted.head, "conj", "nmod")]
    possessors = {form for noun in nouns for form in clause.forms_under(noun, "nmod:poss", "det")}
    inside = (possessors & _THIRD_PERSON_POSSESSIVES) - clause.forms_under(subject.head, "nmod:poss")
    if subject_form in _POSSESSIVES:
        # Two pronouns may swap ("My keys were found by me"), but not over what one cannot part with.
        theme = clause.objects[-1]
        is_own = _POSSESSIVES[subject_form] in clause.forms_under(theme.head, "nmod", "det")
        return is_own and _noun(clause, theme) in lexicon.INALIENABLE
    if subject_form in ("this", "that") or clause.is_subject_relative:
        return bool(inside) and _noun(clause, promoted) in lexicon.INALIENABLE
    # *Their* may refer to a singular too: a firm, or *everyone*.
    binds = inside & {"their"} if agreement_of(tree, subject.head) == PLURAL else inside
    # The mirror image: *She is loved by Kim's mother* cannot mean Kim.
    has_possessor = any(tree.words[child].upos != "PRON" for child in tree.children(subject.head, "nmod:poss"))
    return bool(binds) or (has_possessor and clause.form(promoted.head) in ("him", "her", "them"))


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

    of_subject, of_object = quantifiers(clause.subject), quantifiers(clause.promoted)
    is_quantified = bool(of_object & (_EXISTENTIALS | _UNIVERSALS | _POLARITY_ITEMS | _NEGATIVE_QUANTIFIERS))
    if of_subject & _NEGATIVE_QUANTIFIERS or clause.form(clause.subject.span.start) == "not":
        head = clause.promoted.head
        is_bare = clause.tree.words[head].upos == "NOUN" and not clause.tree.children(head, "det", "nmod:poss")
        return is_quantified or is_bare or bool(clause.forms(clause.tree.subtree(clause.verb)) & _POLARITY_ITEMS)
    if clause.forms(clause.middle) & _NEGATIONS:
        is_praise = "enough" in clause.forms(clause.dependents("advmod"))  # "cannot thank you enough"
        return is_quantified or is_praise or bool(clause.forms(clause.promoted.span) & _POLARITY_ITEMS)
    return bool(of_subject & _UNIVERSALS and of_object & (_EXISTENTIALS | _NEGATIVE_QUANTIFIERS))
