"""Prepared data, made once for each combination of settings, inputs and preparing code."""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from sprl.data.downloads import locked, sha256_of
from sprl.files import atomic, cache_folder, write_text
from sprl.progress import say

_SEAL = "SHA256"


def cached(kind: str, key: Any, prepare: Callable[[Path], None]) -> Path:
    """The folder that `prepare` filled for this key, which is any JSON. A damaged folder is filled again."""
    folder = cache_folder() / "prepared" / f"{kind}-{_digest(key)[:16]}"
    if _is_intact(folder):  # before locking, so that a read-only cache serves
        return folder
    with locked(folder):
        if not _is_intact(folder):  # another process may have made it while this one waited
            if folder.exists():
                say(f"{folder} is damaged, and is being prepared again.")
            with atomic(folder) as draft:
                draft.mkdir()
                prepare(draft)
                write_text(draft / _SEAL, _contents_digest(draft))
    return folder


def code_version(source: Path) -> str:
    """A digest of a source file or package. Unlike a number raised by hand, it cannot be forgotten."""
    return sha256_of(source) if source.is_file() else _contents_digest(source)


def _is_intact(folder: Path) -> bool:
    seal = folder / _SEAL
    return seal.is_file() and seal.read_bytes() == _contents_digest(folder).encode()


def _contents_digest(folder: Path) -> str:
    files = {path.relative_to(folder): path for path in folder.rglob("*") if path.is_file()}
    ignored = {_SEAL, "__pycache__"}
    return _digest({name.as_posix(): sha256_of(path) for name, path in files.items() if ignored.isdisjoint(name.parts)})


def _digest(content: Any) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
