"""A fixed sample of pairs."""

from collections.abc import Sequence
from hashlib import sha256

from sprl.data.example import PASSIVE_SUFFIX, Example


def sample(examples: Sequence[Example], size: int | None, seed: int = 0) -> list[Example]:
    """Up to `size` examples in their own order, chosen by id: every model and checkpoint gets the same ones."""

    def lot(index: int) -> bytes:  # a passive draws its source's, so that the voices are compared on the same pairs
        return sha256(f"{seed} {examples[index].id.removesuffix(PASSIVE_SUFFIX)}".encode()).digest()

    shuffled = sorted(range(len(examples)), key=lot)
    return [examples[index] for index in sorted(shuffled[:size])]
