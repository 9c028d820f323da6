"""Turn one active clause of a dependency tree into its passive, or say why that cannot be done safely."""

from sprl.data.passives.clause import NoPassive, read_clause
from sprl.data.passives.draft import Passive
from sprl.data.passives.meaning import check_meaning
from sprl.data.passives.modifiers import check_modifiers
from sprl.data.passives.reorder import reorder
from sprl.data.passives.senses import check_sense
from sprl.data.passives.structure import check_structure
from sprl.data.trees import Tree

__all__ = ["NoPassive", "Passive", "passivize"]


def passivize(tree: Tree, verb: int) -> Passive:
    """The whole sentence, with the clause of the word at index `verb` made passive. Raises NoPassive."""
    clause = read_clause(tree, verb)
    check_structure(clause)
    check_sense(clause)
    check_modifiers(clause)
    check_meaning(clause)
    return reorder(clause)
