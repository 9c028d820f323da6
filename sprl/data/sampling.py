"""A fixed sample of pairs."""

from collections.abc import Sequence
from hashlib import sha256

from sprl.data.example import Example


def sample(examples: Sequence[Example], size: int | None, seed: int = 0) -> list[Example]:
    """Up to `size` examples in their own order, chosen by id: every model and checkpoint gets the same ones."""
    shuffled = sorted(range(len(examples)), key=lambda index: sha256(f"{seed} {examples[index].id}".encode()).digest())
    return [examples[index] for index in sorted(shuffled[:size])]
