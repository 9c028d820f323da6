"""A sentence under construction, and the tree that it becomes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from sprl.data.trees import ROOT, Tree, Word


@dataclass(frozen=True)
class Passive:
    tree: Tree
    moved: Mapping[int, int]  # each surviving source word's new index


@dataclass(slots=True)
class Slot:
    word: Word  # its head is still an index into the source
    source: int | None = None  # None for a new word

    def change(self, **fields: object) -> None:
        self.word = replace(self.word, **fields)  # type: ignore[arg-type]


def finish(source: Tree, slots: Sequence[Slot]) -> Passive:
    """Renumber the heads, and keep the spacing only between words that were neighbours and are spelt as before."""
    moved = {slot.source: index for index, slot in enumerate(slots) if slot.source is not None}

    def new_head(head: int) -> int:
        while head != ROOT and head not in moved:
            head = source.words[head].head
        return moved.get(head, ROOT)

    def unchanged(slot: Slot) -> bool:
        return slot.source is not None and slot.word.form.lower() == source.words[slot.source].form.lower()

    words = []
    for slot, following in pairwise([*slots, Slot(slots[-1].word)]):
        together = unchanged(slot) and unchanged(following) and following.source == (slot.source or 0) + 1
        words.append(
            replace(slot.word, head=new_head(slot.word.head), space_after=slot.word.space_after if together else None)
        )
    return Passive(Tree(source.id, tuple(words)), moved)
