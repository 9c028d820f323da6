"""What every benchmark shares: a fair race, peak memory, and a table. Memory is read from Linux's /proc."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from time import perf_counter
from typing import Any


@dataclass
class Result:
    seconds: float
    megabytes: float  # how far resident memory rose during the job
    value: Any


def resident_megabytes(kind: str = "VmHWM") -> float:
    """This process's peak, or with `VmRSS` its present size."""
    return int(re.findall(rf"{kind}:\s+(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def now() -> float:
    """The time once the accelerator, if there is one, has caught up."""
    import torch

    if torch.accelerator.is_available():
        torch.accelerator.synchronize()
    return perf_counter()


def measure(job: Callable[[], Any]) -> Result:
    Path("/proc/self/clear_refs").write_text("5")  # forget the earlier peak
    before, start = resident_megabytes("VmRSS"), now()
    value = job()
    return Result(now() - start, resident_megabytes() - before, value)


def race(jobs: Mapping[str, Callable[[], Any]], repeats: int) -> dict[str, Result]:
    """Each job's best time and highest peak. The jobs take turns, so that a slow spell of the machine hits all."""
    rounds = [{name: measure(job) for name, job in jobs.items()} for _ in range(repeats)]
    return {
        name: Result(
            min(r[name].seconds for r in rounds), max(r[name].megabytes for r in rounds), rounds[0][name].value
        )
        for name in jobs
    }


def in_new_process(job: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(job, *arguments).result()


def print_rows(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """A Markdown table, a row at a time."""
    print("\n|", " | ".join(header), "|\n|" + "---|" * len(header))
    for row in rows:
        print("|", " | ".join(f"{c:.2f}" if isinstance(c, float) else str(c) for c in row), "|", flush=True)


def print_against_sprl(results: Mapping[str, Result], tolerance: float) -> None:
    """For jobs that return an array with a row for each item."""
    ours = results["sprl"]

    def agreeing(result: Result) -> int:
        return sum(abs(gaps).max() < tolerance for gaps in result.value - ours.value)

    rows = [(name, r.seconds, r.seconds / ours.seconds, round(r.megabytes), agreeing(r)) for name, r in results.items()]
    print_rows(["Way", "Seconds", "Ratio", "Extra MiB", f"Items within {tolerance:g} of sprl"], rows)
