"""Messages and progress bars. They go to stderr, since stdout carries results."""

import os
import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

from tqdm.auto import tqdm

T = TypeVar("T")


def _is_first_process() -> bool:
    ranks = ("RANK", "LOCAL_RANK", "NODE_RANK", "SLURM_PROCID")
    return all(os.environ.get(name, "0") == "0" for name in ranks)


def say(message: str) -> None:
    """Tell the user something once, however many processes are running."""
    if _is_first_process():
        tqdm.write(message, file=sys.stderr)


def track(items: Iterable[T], description: str, total: int | None = None) -> Iterator[T]:
    """Iterate with a progress bar, which appears only if the work takes more than two seconds."""
    yield from tqdm(items, description, total, leave=False, delay=2, mininterval=1, disable=not _is_first_process())
