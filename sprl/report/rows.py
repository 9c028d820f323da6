"""Write rows as they arrive, for tables too long to hold in memory."""

import csv
import io
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TextIO

from sprl.errors import SprlError
from sprl.files import as_text, atomic

_SEPARATORS = {".csv": ",", ".tsv": "\t"}


def checked_target(output: str | Path | None, source: Path) -> Path | None:
    """The file to write, which is never the one being read. Call it before the work, to fail early."""
    if output is None:
        return None
    target = Path(output).expanduser()
    if target.exists() and target.samefile(source):
        raise SprlError(f"The output {output} is the input file. Name another.")
    if target.is_dir() or target.suffix.lower() not in _SEPARATORS:
        raise SprlError(f"The output {output} must be a file whose name ends in .csv or .tsv.")
    return target


def write_rows(rows: Iterable[Sequence[object]], target: Path | None) -> None:
    """Write a whole file or none. With no target, print CSV."""
    if target is None:
        if isinstance(sys.stdout, io.TextIOWrapper):  # Windows would redirect in a code page that lacks most letters
            sys.stdout.reconfigure(encoding="utf-8")
        _write(rows, sys.stdout, ",")
        return
    with atomic(target) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        _write(rows, file, _SEPARATORS[target.suffix.lower()])


def _write(rows: Iterable[Sequence[object]], file: TextIO, separator: str) -> None:
    csv.writer(file, delimiter=separator, lineterminator="\n").writerows(
        [f"{cell:.6g}" if isinstance(cell, float) else as_text(cell) for cell in row] for row in rows
    )
