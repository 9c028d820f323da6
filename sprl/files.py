"""Where downloads live, reading text, and writing that never leaves half a file."""

import gzip
import json
import os
import re
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, count
from pathlib import Path
from typing import IO, Any

from sprl.errors import SprlError

_NUMBER = re.compile(r"\s*[+-]?[\d.,]*(e[+-]?\d+)?\s*", re.IGNORECASE)


def cache_folder() -> Path:
    """The folder of downloads and prepared data, which `SPRL_CACHE` moves."""
    return Path(os.environ.get("SPRL_CACHE") or "~/.cache/sprl").expanduser()


@contextmanager
def atomic(target: Path) -> Iterator[Path]:
    """Yield a path at which to write a file or folder. It takes `target`'s place only if the block finishes."""
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = Path(tempfile.mkdtemp(prefix=".partial-", dir=target.parent))
    try:
        yield (draft := scratch / target.name)
        if draft.is_dir() and target.is_dir():  # a rename cannot replace a folder that has files in it
            target.rename(scratch / f"{target.name}.old")
        draft.replace(target)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def clear_partial(folder: Path) -> None:
    """Remove what a killed `atomic` left under a folder, and put back a folder that it was about to replace."""
    for scratch in list(folder.rglob(".partial-*")):
        for old in scratch.glob("*.old"):
            if not (target := scratch.with_name(old.stem)).exists():
                old.rename(target)
        shutil.rmtree(scratch, ignore_errors=True)


def write_text(target: Path, text: str) -> None:
    with atomic(target) as draft:
        draft.write_text(text, encoding="utf-8")


def write_json(target: Path, content: Any) -> None:
    write_text(target, json.dumps(content, indent=2, ensure_ascii=False, allow_nan=False) + "\n")


@contextmanager
def open_text(path: Path) -> Iterator[IO[str]]:
    """A UTF-8 file, plain or gzipped."""
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rt", encoding="utf-8-sig") as file:
            yield file
    except UnicodeDecodeError:
        raise SprlError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise SprlError(f"{path} is not a whole gzip file: {error}") from None


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        raise SprlError(f"{path} is damaged: {error}") from error


def as_text(cell: Any) -> Any:
    """Put an apostrophe before text that a spreadsheet would run as a formula. Numbers are left alone."""
    text = cell.lstrip("'") if isinstance(cell, str) else ""  # so that a reader can always take one apostrophe off
    is_formula = text.lstrip().startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(text)
    return f"'{cell}" if is_formula else cell


def unused_path(wanted: Path) -> Path:
    """`wanted`, or the first of `wanted-2`, `wanted-3`, ... that does not exist."""
    numbered = (wanted.with_name(f"{wanted.name}-{number}") for number in count(2))
    return next(path for path in chain([wanted], numbered) if not path.exists())
