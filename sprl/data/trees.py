"""Dependency trees, whatever they were read from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

ROOT = -1

_V2_NAMES = {
    "dobj": "obj",
    "nsubjpass": "nsubj:pass",
    "csubjpass": "csubj:pass",
    "auxpass": "aux:pass",
    "neg": "advmod",
    "name": "flat",
    "mwe": "fixed",
}


def v2_relation(relation: str) -> str:
    """UD v2's name for a relation. Attachments are left alone: a v1 verb keeps `nmod` where v2 has `obl`."""
    return _V2_NAMES.get(relation, relation)


@dataclass(frozen=True, slots=True)
class Word:
    form: str
    lemma: str
    upos: str
    xpos: str
    head: int  # counted from 0, or ROOT
    relation: str  # as `v2_relation` names it
    feats: Mapping[str, str] = field(default_factory=dict)
    space_after: bool | None = None  # None where the source does not record spacing

    @property
    def base_relation(self) -> str:
        """The relation without its subtype: `nsubj` for `nsubj:pass`."""
        return self.relation.partition(":")[0]


@dataclass(frozen=True)
class Tree:
    id: str
    words: tuple[Word, ...]

    @cached_property
    def _children(self) -> dict[int, list[int]]:
        children: dict[int, list[int]] = {}
        for index, word in enumerate(self.words):
            children.setdefault(word.head, []).append(index)
        return children

    def children(self, head: int, *relations: str) -> list[int]:
        """A word's dependents in sentence order. `nsubj` also selects `nsubj:pass`; no relation selects all."""
        return [
            child
            for child in self._children.get(head, [])
            if not relations or self.words[child].relation in relations or self.words[child].base_relation in relations
        ]

    def subtree(self, head: int) -> list[int]:
        """A word and all that it dominates, in sentence order."""
        found = [head]
        for index in found:
            found.extend(self._children.get(index, []))
        return sorted(found)
