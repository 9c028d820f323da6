"""Refuse clauses whose shape rules out a passive."""

from sprl.data.passives.clause import Clause, NoPassive


def check_structure(clause: Clause) -> None:
    words = clause.tree.words
    if any(aux < clause.subject.head for aux in clause.dependents("aux")) or "?" in clause.forms(clause.dependents()):
        raise NoPassive("question or inversion")
    if words[clause.verb].relation == "acl:relcl" or words[clause.subject.head].xpos.startswith("W"):
        raise NoPassive("extraction")
    if any(not clause.tree.children(other, "nsubj", "csubj", "expl") for other in clause.dependents("conj")):
        raise NoPassive("shared subject")
