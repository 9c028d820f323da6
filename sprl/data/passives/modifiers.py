"""Refuse clauses with a modifier that would attach to another phrase in the passive."""

from sprl.data.inflection import word_set
from sprl.data.passives import lexicon
from sprl.data.passives.clause import Clause, NoPassive

_PREPOSITIONAL_PARTICIPLES = word_set("""
    according based including following excluding regarding concerning depending pending
""")
_SUBJECT_ORIENTED = word_set("after before while when upon without despite though although since once if besides")
_CONTINUATIONS = (
    "including ", "such as ", "instead of ", "rather than ", "as well as ", "as much as ", "along with ", "except ",
    "besides ",
)  # fmt: skip


def check_modifiers(clause: Clause) -> None:
    for reason, applies in (
        ("modifier would dangle", _has_subjectless_clause),
        ("modifier would dangle", _describes_subject),
        ("split phrase", _continues_object),
        ("second by-phrase", _has_by_phrase),
    ):
        if applies(clause):
            raise NoPassive(reason)


def _has_subjectless_clause(clause: Clause) -> bool:
    """It would describe the new subject: *Smiling, Kim shut the door*."""
    for child in clause.dependents("advcl", "acl"):
        if clause.has_subject(child) or clause.form(child) in _PREPOSITIONAL_PARTICIPLES:
            continue
        marks = clause.forms_under(child, "mark", "case")
        is_elliptical = clause.tree.words[child].upos == "ADJ" and "if" in marks  # "if necessary"
        is_fronted = child < clause.verb and marks & {"in", "on", "by"}
        if (not marks or marks & _SUBJECT_ORIENTED or is_fronted) and not is_elliptical:
            return True
    return False


def _describes_subject(clause: Clause) -> bool:
    """*As a child*, *fresh out of college*, *with a smile on her face*, and *plays it like me*."""
    subject = clause.subject
    determiners = clause.tree.children(subject.head, "det")
    if any(index > subject.span.start and clause.form(index - 1) == "," for index in determiners):
        return True  # "Fond of figs, the cook"
    own = lexicon.POSSESSIVES.get(clause.form(subject.head))
    possessives = {own} if own else {"his", "her", "their"}
    for child in clause.dependents("obl", "nmod"):
        marks = clause.forms_under(child, "mark", "case")
        if child > clause.verb:
            describes = marks == {"like"} and clause.is_pronoun(child)
        else:
            describes = (
                (marks in ({"as"}, {"like"}, {"unlike"}) and clause.form(child) not in lexicon.LINKS)
                or (marks == {"with"} and bool(possessives & clause.forms(clause.tree.subtree(child))))
                or (clause.form(child) in lexicon.STAGES_OF_LIFE and not clause.tree.children(child, "det"))
            )
        if describes:
            return True
    return False


def _continues_object(clause: Clause) -> bool:
    """Words that the tree gives to the verb, but that would now go with the agent: *ate figs instead of plums*."""
    following = clause.form(clause.end)
    if following == "of":
        return clause.lemma not in lexicon.TAKES_OF and clause.form(clause.end + 1) != "course"
    if following == "like" and clause.is_object_relative:
        return True
    if following in lexicon.PLACES and clause.lemma in lexicon.STATES:
        return True
    spans = [clause.tree.subtree(child) for child in clause.dependents("obl", "nmod", "parataxis", "dep")]
    starts = [clause.end, *(span[0] + (clause.form(span[0]) == ",") for span in spans if span[0] >= clause.end)]
    return any(" ".join(map(clause.form, range(start, start + 4))).startswith(_CONTINUATIONS) for start in starts)


def _has_by_phrase(clause: Clause) -> bool:
    """*By singing* would be the new subject's doing, and *by hand* a rival to the agent. Amounts and dates are safe."""
    for child in clause.dependents("advcl", "obl", "nmod"):
        if child > clause.verb and "by" in clause.forms_under(child, "mark", "case"):
            is_verb = clause.tree.words[child].upos == "VERB"
            is_date = bool(clause.forms(clause.tree.subtree(child)) & lexicon.TIMES)
            if is_verb or not (is_date or clause.lemma in lexicon.CHANGES_AMOUNT):
                return True
    return False
