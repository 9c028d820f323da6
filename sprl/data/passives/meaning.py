"""Refuse clauses whose passive would lose or change their meaning."""

from sprl.data.passives.clause import Clause, NoPassive


def check_meaning(clause: Clause) -> None:
    if clause.form(clause.promoted.head).endswith(("self", "selves")):
        raise NoPassive("reflexive")
