"""Rated data on disk: a `datasets` folder, with the provenance beside it."""

from pathlib import Path
from typing import Any

from sprl.data.example import ROLES, SPLITS, Example, RatedData, Sentence
from sprl.errors import SprlError
from sprl.files import read_json, write_json

_LABELS = ("id", "sentence_id", "source", "lemma", "voice", "position", "generated")


def save_rated(data: RatedData, folder: Path) -> None:
    import datasets

    records = [_record(example, split, data.properties) for split in SPLITS for example in data.splits[split]]
    had_bars = datasets.is_progress_bar_enabled()
    datasets.disable_progress_bars()
    datasets.Dataset.from_list(records).save_to_disk(str(folder / "examples"))
    if had_bars:
        datasets.enable_progress_bars()
    write_json(folder / "about.json", {"properties": data.properties, "provenance": data.provenance})


def load_rated(folder: Path) -> RatedData:
    import datasets

    splits: dict[str, list[Example]] = {split: [] for split in SPLITS}
    shared: dict[Any, Any] = {}
    try:
        table, about = datasets.load_from_disk(str(folder / "examples")).data, read_json(folder / "about.json")
    except (OSError, ValueError) as error:  # Arrow's and JSON's errors are ValueErrors
        raise SprlError(f"The examples in {folder} are missing or damaged: {error}") from None
    for batch in table.to_batches(max_chunksize=1000):
        for record in batch.to_pylist():
            splits[record["split"]].append(_example(record, shared))
    return RatedData(splits, tuple(about["properties"]), about["provenance"])


def _record(example: Example, split: str, properties: tuple[str, ...]) -> dict[str, Any]:
    return {
        "split": split,
        "words": example.sentence.words,
        "space_before": example.sentence.space_before,
        "predicate": [example.predicate.start, example.predicate.stop],
        "argument": [example.argument.start, example.argument.stop],
        "roles": {role: example.roles.get(role, ()) for role in ROLES},
        "ratings": {name: example.ratings.get(name, ()) for name in properties},
        **{name: getattr(example, name) for name in _LABELS},
    }


def _example(record: dict[str, Any], shared: dict[Any, Any]) -> Example:
    """Examples of one sentence get one copy of it from `shared`."""
    sentence = Sentence(tuple(record["words"]), tuple(record["space_before"]))
    return Example(
        shared.setdefault(sentence, sentence),
        range(*record["predicate"]),
        range(*record["argument"]),
        roles={role: tuple(record["roles"][role]) for role in ROLES},
        ratings={name: tuple(given) for name, given in record["ratings"].items() if given},
        **{name: record[name] for name in _LABELS},
    )
