"""Exchanges between processes. Each is a no-op in a single one, and none leaves a process waiting on a failure."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from torch import distributed

from sprl.errors import SprlError

T = TypeVar("T")
R = TypeVar("R")


def _place() -> tuple[int, int]:
    running = distributed.is_available() and distributed.is_initialized()
    return (distributed.get_rank(), distributed.get_world_size()) if running else (0, 1)


def from_everyone(value: T) -> list[T]:
    """Every process's value, by rank."""
    values = [value] * _place()[1]
    if len(values) > 1:
        distributed.all_gather_object(values, value)
    return values


def together(work: Callable[[], R]) -> list[R]:
    """Every process's result. If the work fails on one, it fails on all."""
    result: Any = None
    try:
        result = work()
    except Exception as error:
        from_everyone((None, str(error) or repr(error)))
        raise
    results, failures = zip(*from_everyone((result, None)), strict=True)
    for failure in filter(None, failures):
        raise SprlError(failure)
    return list(results)


def on_first(work: Callable[[], R]) -> R:
    """Do the work on the first process, and give its result or failure to all."""
    result: Any = together(lambda: work() if _place()[0] == 0 else None)[0]
    return result


def over_processes(work: Callable[[Sequence[T]], Sequence[R]], items: Sequence[T]) -> list[R]:
    """A `Spread` that deals the items out to the processes in turn, and gives each of them all the results."""
    rank, processes = _place()
    mine = items[rank::processes]
    parts = together(lambda: list(work(mine)) if mine else [])
    return [parts[index % processes][index // processes] for index in range(len(items))]
