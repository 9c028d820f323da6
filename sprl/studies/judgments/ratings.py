"""People's ratings, from the survey page's downloads or a platform's export with a row for each answer."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from sprl.data.tables import Row, column_key, read_rows
from sprl.errors import SprlError
from sprl.studies.judgments.design import CONDITIONS, LEVELS, PRACTICE, SCALE

MAX_RATINGS = 1_000_000
MAX_ITEMS = 256

_SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl")
_FACTORS = ("item", *LEVELS)
_SPELLINGS = {factor: {column_key(level): level for level in levels} for factor, levels in LEVELS.items()}
_TRIAL = re.compile(
    rf"(?P<position>[a-z]+)_(?P<item>\d+)_(?P<condition>{'|'.join(map(column_key, CONDITIONS))})_(?P<property>[a-z]+)"
)


@dataclass(frozen=True)
class Ratings:
    table: pd.DataFrame  # participant, item, position, property, condition, rating
    left_out: Counter[str]  # how many rows, by cause


def rating_files(paths: Sequence[str | Path]) -> list[Path]:
    """The files named, and the tables in the folders named."""
    files = []
    for path in (Path(path).expanduser() for path in paths):
        if not path.is_dir():
            files.append(path)
            continue
        tables = [file for file in path.iterdir() if file.suffix.lower() in _SUFFIXES]
        if not (tables := sorted(file for file in tables if not file.name.startswith((".", "~$")))):  # Excel's locks
            raise SprlError(f"{path} holds no file that ends in {', '.join(_SUFFIXES)}.")
        files += tables
    return files


def read_ratings(
    files: Sequence[Path], participant: str = "participant", trial: str = "trial", rating: str = "rating"
) -> Ratings:
    """Read ratings under these column names. A row that repeats another, as a second download does, counts once."""
    answers: dict[tuple[str, ...], tuple[str, int, str]] = {}
    sentences: dict[tuple[str, ...], tuple[str, str]] = {}
    left_out: Counter[str] = Counter()
    for row in (row for file in files for row in read_rows(file, (participant, rating))):
        if column_key(row[trial]).startswith(PRACTICE):
            left_out["practice"] += 1
            continue
        if row[rating] in ("", "NA"):  # R writes NA
            left_out["unanswered"] += 1
            continue
        if not row[participant]:
            raise SprlError(f"{row.where}: the {participant} is missing.")
        item, position, name, condition = _factors(row, trial)
        if shown := " ".join(row["sentence"].split()):
            earlier, where = sentences.setdefault((item, position, condition), (shown, row.where))
            if earlier != shown:
                raise SprlError(
                    f"{row.where}: item {item} is {shown!r} here and {earlier!r} in {where}. "
                    "Ratings of different materials need separate analyses, or item numbers of their own."
                )
        key, answer = (row[participant], item, position, name), (condition, _rating(row, rating))
        if key not in answers:
            answers[key] = (*answer, row.where)
        elif answers[key][:2] == answer:
            left_out["repeated"] += 1
        else:
            raise SprlError(
                f"{row.where}: participant {row[participant]!r} has another answer on item {item} and {name} in "
                f"{answers[key][2]}. If these are two people, give them two ids. Of two sittings, keep one."
            )
        if len(answers) > MAX_RATINGS:
            raise SprlError(f"{row.where}: sprl analyzes at most {MAX_RATINGS:,} ratings.")
    if not answers:
        raise SprlError(f"There are no ratings in {', '.join(map(str, files))}, only practice or unanswered trials.")
    table = pd.DataFrame(
        [(*key, *answer[:2]) for key, answer in answers.items()], columns=["participant", *_FACTORS, "rating"]
    )
    if (items := table["item"].nunique()) > MAX_ITEMS:
        raise SprlError(f"The ratings have {items} items, and the limit is {MAX_ITEMS}. An item is a set of sentences.")
    return Ratings(table, left_out)


def _factors(row: Row, trial: str) -> tuple[str, ...]:
    if all(factor in row for factor in _FACTORS):
        written = {factor: row[factor] for factor in _FACTORS}
    elif trial not in row:
        raise SprlError(
            f"{row.path} needs a column named {trial} (--trial names another) with the ids from trials.csv, "
            f"or the columns {', '.join(_FACTORS)}."
        )
    elif parts := _TRIAL.fullmatch(column_key(row[trial])):
        written = parts.groupdict()
    else:
        raise SprlError(
            f"{row.where}: {row[trial]!r} is not a trial's id, such as subject_3_mod_volition. "
            "Remove the rows of other questions."
        )
    if not written["item"]:
        raise SprlError(f"{row.where}: the item is missing.")
    for factor, spellings in _SPELLINGS.items():
        if column_key(written[factor]) not in spellings:
            raise SprlError(f"{row.where}: the {factor} {written[factor]!r} is not one of {', '.join(LEVELS[factor])}.")
    item = re.sub(r"^0*(\d+)([.,]0+)?$", r"\1", written["item"])  # 03 and 3.0 are item 3
    return item, *(spellings[column_key(written[factor])] for factor, spellings in _SPELLINGS.items())


def _rating(row: Row, column: str) -> int:
    written = " ".join(row[column].lower().split())
    if written in SCALE:
        return SCALE.index(written) + 1
    if re.fullmatch(r"[1-5]([.,]0+)?", written):
        return int(written[0])
    raise SprlError(f"{row.where}: the rating {row[column]!r} is not 1, 2, 3, 4, 5 or one of: {', '.join(SCALE)}.")
