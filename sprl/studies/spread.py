"""How a study's heavy step is shared out. A study takes a `Spread`, and need not know about processes."""

from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar

T = TypeVar("T")
R = TypeVar("R")


class Spread(Protocol):
    def __call__(self, work: Callable[[Sequence[T]], Sequence[R]], items: Sequence[T]) -> list[R]:
        """One picklable result an item, in order. `work` may be given any part of the items, but never none."""


def here(work: Callable[[Sequence[T]], Sequence[R]], items: Sequence[T]) -> list[R]:
    """Do all the work in this process."""
    return list(work(items)) if items else []
