"""A user's own table of rated pairs, as data to train on."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from sprl.data.downloads import sha256_of
from sprl.data.example import SHARED_PROPERTIES, SPLITS, Example, RatedData, Sentence
from sprl.data.phrases import OFFSET_COLUMNS, PAIR_COLUMNS, example_from_row
from sprl.data.tables import MISSING, Row, column_key, read_rows
from sprl.errors import SprlError

MAX_ROWS = 1_000_000
HELD_OUT = 0.1  # of the sentences, for each of validation and test

_RESERVED = (*PAIR_COLUMNS, *OFFSET_COLUMNS, "split")
_SPLIT_NAMES = {**{name: name for name in SPLITS}, "training": "train"} | dict.fromkeys(
    ("dev", "val", "valid", "development"), "validation"
)
# Such columns can hold nothing but 1 to 5, so only their names tell them from ratings.
_BOOKKEEPING = re.compile(
    r"(.*_)?(id|idx|index|no|nr|num|number|count|end)|#|x|n|unnamed.*"
    r"|(item|row|line|sent|rater|annotator|coder|judge|worker|participant|subject|subj|user|list|group|condition|cond"
    r"|block|batch|trial|order|session|round|fold|set|version|experiment|age|year|confidence)_?(id)?"
)
# A column of such a name holds ratings, and does not say of what.
_JUST_RATINGS = re.compile(r"(rating|response|score|value|answer|judge?ment|label)s?")
_RATING = re.compile(r"[1-5]([.,]0+)?([eE]\+0+)?")  # NumPy saves 4 as 4.000e+00
_NUMBER = re.compile(r"[+-]?[.,]?\d[\d.,]*([eE][+-]?\d+)?")
_NAME_THEM = "If that column is not a property, name those that are with --data.table_properties."


def load_rated_table(path: str | Path, properties: Sequence[str] | None = None, seed: int = 0) -> RatedData:
    """A row is one rater's 1 to 5 for each property, or in a long table for the property that the row names."""
    rows = list(islice(read_rows(path, PAIR_COLUMNS), MAX_ROWS + 1))
    path = rows[0].path
    if len(rows) > MAX_ROWS:
        raise SprlError(f"{path} has more than {MAX_ROWS:,} rows, which is the most that sprl trains on.")
    others = [name for name in rows[0].index if name not in _RESERVED]
    long = _long_columns(rows, others)
    names = _property_names(rows, others, long, properties)
    if not names or set(names) & set(_RESERVED):
        raise SprlError(f"{path} needs a column for each property, with ratings that are whole numbers from 1 to 5.")

    splits, unrated = _pairs(rows, names, long)
    for name in names:
        if max((max(e.ratings.get(name, [0])) for split in SPLITS for e in splits[split]), default=0) <= 3:
            raise SprlError(
                f"{path}: {name} is never rated 4 or 5, the ratings that count as yes. "
                f"Ratings run from 1 to 5, so write labels as 1 for no and 5 for yes. {_NAME_THEM}"
            )
    drawn = [split for split in ("validation", "test") if not splits[split]]
    _hold_out(splits, drawn, seed, path)
    if untaught := [name for name in names if not any(name in example.ratings for example in splits["train"])]:
        raise SprlError(f"{path}: no pair of the train split has a rating for {untaught[0]}.")

    counts = {split: len(examples) for split, examples in splits.items()}
    by_split = ", ".join(f"{count:,} {split}" for split, count in counts.items())
    notes = [f"{path.name}: {sum(counts.values()):,} pairs ({by_split}), rated for {', '.join(names)}."]
    if ignored := [name for name in others if name not in (long or names)]:
        notes.append(f"Columns not trained on: {', '.join(ignored)}.")
    if unrated:
        notes.append(f"Pairs left out for having no rating: {unrated:,}.")
    if drawn:
        notes.append(f"Sentences for {' and '.join(drawn)} were drawn at random, with seed {seed}.")
    trained = {example.sentence_id for example in splits["train"]}
    if leaks := sum(example.sentence_id in trained for example in splits["validation"] + splits["test"]):
        notes.append(f"Validation and test pairs whose sentence the split column also puts in train: {leaks:,}.")
    provenance = {"protocol": "your own table", "files": {path.name: sha256_of(path)}, "examples": counts}
    return RatedData(splits, names, {**provenance, "notes": notes})


def _long_columns(rows: list[Row], others: list[str]) -> tuple[str, str] | None:
    """The column that names each row's property and the column of ratings, if the table is a long one."""

    def names_properties(column: str) -> bool:
        return len({column_key(cell) for cell in {row[column] for row in rows}}.intersection(SHARED_PROPERTIES)) > 1

    naming = "property" if "property" in others else next(filter(names_properties, others), None)
    if naming is None:
        return None
    rated = [name for name in others if name != naming and _is_rated(name, rows)]
    if len(rated := list(filter(_JUST_RATINGS.fullmatch, rated)) or rated) != 1:
        raise SprlError(
            f"{rows[0].path}: the column {naming} names each row's property, so the table needs one column of ratings "
            f"from 1 to 5, and has {' and '.join(rated) or 'none'}. Name one column rating, or remove {naming}."
        )
    return naming, rated[0]


def _property_names(
    rows: list[Row], others: list[str], long: tuple[str, str] | None, chosen: Sequence[str] | None
) -> tuple[str, ...]:
    """By default a wide table's columns of numbers, or all that a long one rates."""
    path = rows[0].path
    present = {column_key(row[long[0]]) for row in rows if row[long[1]] not in MISSING} if long else set(others)
    if chosen:
        names = tuple(dict.fromkeys(map(column_key, chosen)))
        if lacking := [name for name in names if name not in present]:
            raise SprlError(f"{path} has no {'property' if long else 'column of ratings'} named {lacking[0]}.")
        return names
    names = tuple(sorted(name for name in present if long or _is_rated(name, rows)))
    if not long and (unnamed := next(filter(_JUST_RATINGS.fullmatch, names), None)):
        raise SprlError(
            f"{path}: the column {unnamed} does not say which property it rates. If it is one property, name the "
            f"column after it. If another column gives each row's property, name that one property. {_NAME_THEM}"
        )
    return names


def _is_rated(name: str, rows: list[Row]) -> bool:
    """One number is enough, so that a column with a mistake in it is refused rather than passed over."""
    if name in SHARED_PROPERTIES:
        return any(row[name] not in MISSING for row in rows)
    return not _BOOKKEEPING.fullmatch(name) and any(_NUMBER.fullmatch(row[name]) for row in rows)


def _pairs(rows: list[Row], names: Sequence[str], long: tuple[str, str] | None) -> tuple[dict[str, list[Example]], int]:
    """Each pair once, with the ratings of all its rows, and the number of pairs that have none."""
    first: dict[tuple[Sentence, range, range], tuple[Example, str]] = {}
    ratings: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    sentence_ids: dict[str, str] = {}
    for row in rows:
        found, split = example_from_row(row), _split_of(row)
        sentence_id = sentence_ids.setdefault(_wording(found), f"sentence of row {row.number}")
        named = replace(found, id=f"row {row.number}", sentence_id=sentence_id)
        example, its_split = first.setdefault((found.sentence, found.predicate, found.argument), (named, split))
        if split != its_split:
            raise SprlError(f"{row.where}: this pair is in {split} here, but in {its_split} on {example.id}.")
        for name, rating in _ratings(row, names, long):
            ratings[example.id][name].append(rating)
    splits: dict[str, list[Example]] = {split: [] for split in SPLITS}
    for example, split in first.values():
        if given := ratings.get(example.id):
            splits[split].append(replace(example, ratings={name: tuple(given[name]) for name in given}))
    return splits, len(first) - len(ratings)


def _ratings(row: Row, names: Sequence[str], long: tuple[str, str] | None) -> Iterator[tuple[str, int]]:
    for name, column in [(column_key(row[long[0]]), long[1])] if long else zip(names, names, strict=True):
        if row[column] in MISSING:
            continue
        if not name:
            raise SprlError(f"{row.where}: there is a rating, but its property is blank.")
        if name in names:
            yield name, _rating(row, column)


def _rating(row: Row, name: str) -> int:
    if not _RATING.fullmatch(row[name]):
        raise SprlError(
            f"{row.where}: {name} is {row[name]!r}, and a rating is 1, 2, 3, 4, 5 or blank. Give each rater a row "
            f"rather than their mean, and write labels such as 0 and 1 as 1 for no and 5 for yes. {_NAME_THEM}"
        )
    return int(row[name][0])


def _split_of(row: Row) -> str:
    if "split" not in row:
        return "train"
    if (split := _SPLIT_NAMES.get(row["split"].lower())) is None:
        raise SprlError(f"{row.where}: the split is {row['split']!r}, and must be train, validation (or dev) or test.")
    return split


def _wording(example: Example) -> str:
    """What two sentences share if they differ only in capitals and punctuation."""
    return "".join(filter(str.isalnum, example.sentence.text.casefold()))


def _hold_out(splits: dict[str, list[Example]], wanted: list[str], seed: int, path: Path) -> None:
    """Move whole sentences out of train. They are ranked by a hash, so sorting the table changes nothing."""
    wordings = {example.sentence_id: _wording(example) for example in splits["train"]}
    ranked = sorted(wordings, key=lambda name: hashlib.sha256(f"{seed} {wordings[name]}".encode()).digest())
    if len(ranked) <= len(wanted):
        raise SprlError(f"{path} has too few rated sentences ({len(ranked)}) for {', '.join(['train', *wanted])}.")
    size = max(1, round(HELD_OUT * len(ranked)))
    moved = {name: split for n, split in enumerate(wanted) for name in ranked[n * size : (n + 1) * size]}
    examples, splits["train"] = splits["train"], []
    for example in examples:
        splits[moved.get(example.sentence_id, "train")].append(example)
