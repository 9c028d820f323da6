"""Corpora of the `datasets` library: `hf:NAME[:CONFIG[:SPLIT[:COLUMN]]]`, or a folder that `save_to_disk` wrote."""

import io
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from sprl.data.corpora_text import Finder
from sprl.data.spacing import natural
from sprl.data.verbs_contexts import Context
from sprl.errors import SprlError

PREFIX = "hf:"

_TAGGED_COLUMNS = ("tokens", "lemmas", "upos")  # as Universal Dependencies has them on the hub
_TEXT_COLUMNS = ("text", "sentence")


def _parts(name: str) -> list[str]:
    return [*name.removeprefix(PREFIX).split(":"), "", "", ""][:4] if name.startswith(PREFIX) else [name, "", "", ""]


def location(name: str) -> Path:
    """Where the data set is if it is on this machine."""
    if not (source := _parts(name)[0]):
        raise SprlError(f"{name} names no data set. Write {PREFIX}NAME[:CONFIG[:SPLIT[:COLUMN]]].")
    return Path(source).expanduser()


def is_saved(folder: Path) -> bool:
    return (folder / "state.json").is_file() or (folder / "dataset_dict.json").is_file()


def occurrences(name: str, parts_of_speech: Mapping[str, str]) -> Iterator[Context]:
    column, finder = _parts(name)[3], Finder(parts_of_speech)
    for row, labels in _rows(name):
        if not column and all(key in row for key in _TAGGED_COLUMNS):
            tags = [labels[tag] for tag in row["upos"]] if labels else row["upos"]
            lemmas = [lemma.lower() for lemma in row["lemmas"]]
            if found := [i for i, lemma in enumerate(lemmas) if parts_of_speech.get(lemma) == tags[i]]:
                sentence = natural(row["tokens"])
                yield from (Context(lemmas[index], sentence, index) for index in found)
        else:
            yield from finder.in_lines(io.StringIO(_text(name, row, column), newline=None))


def _rows(name: str) -> Iterator[tuple[dict[str, Any], list[str] | None]]:
    """Each row, with the names of its tags where those are stored as numbers. A stream can fail at any row."""
    try:
        for split in _splits(name):
            labels = getattr(getattr((split.features or {}).get("upos"), "feature", None), "names", None)
            yield from ((row, labels) for row in split)
    except SprlError:
        raise
    except (OSError, ValueError, RuntimeError) as error:
        raise SprlError(f"Cannot read the corpus {name}: {error}") from error


def _splits(name: str) -> list[Any]:
    import datasets

    source, config, split, _ = _parts(name)
    folder = location(name)
    if is_saved(folder):
        loaded = datasets.load_from_disk(folder)
    else:
        loaded = datasets.load_dataset(str(folder) if folder.exists() else source, config or None, streaming=True)
    splits = loaded if isinstance(loaded, dict) else {split: loaded}
    if split and split not in splits:
        raise SprlError(f"{name} has no split {split!r}, only {', '.join(map(str, splits))}.")
    return [splits[split]] if split else list(splits.values())


def _text(name: str, row: Mapping[str, Any], column: str) -> str:
    column = column or next((key for key in _TEXT_COLUMNS if key in row), _TEXT_COLUMNS[0])
    if column not in row or not isinstance(row[column], str | None):
        raise SprlError(
            f"{name} has no column of text named {column!r}. Its columns are {', '.join(row)}; "
            f"name one as in {PREFIX}{_parts(name)[0]}:::COLUMN."
        )
    return row[column] or ""
