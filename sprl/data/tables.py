"""The one reader of users' tables: CSV, TSV, JSON Lines and xlsx, a row at a time, with every cell as text."""

import csv
import json
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from sprl.errors import SprlError
from sprl.files import as_text

MAX_ROWS_ABOVE_HEADER = 100
MAX_WORKBOOK_BYTES = 2**31  # unpacked
MISSING = ("", "NA", "NaN", "nan")  # in a column of numbers, as spreadsheets, R and NumPy write it

_SEPARATORS = ",\t;|"
_UNREAD = (".xls", ".xlsb", ".ods", ".numbers", ".parquet", ".gz", ".zip")

Record = tuple[int, Sequence[str]]  # a row's number in its file, and its cells


class NotATable(SprlError):
    """No line names even two of the required columns, so this is not just a misspelt header."""


@lru_cache(maxsize=1024)
def column_key(name: str) -> str:
    """The spelling under which a column is known: `Argument Start` is `argument_start`."""
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


@dataclass(frozen=True, slots=True)
class Row:
    path: Path
    number: int  # as a spreadsheet numbers the file's rows, blank ones and titles included
    columns: tuple[str, ...]  # as written, and the same in every row of a table
    cells: tuple[str, ...]  # as written but for a formula's apostrophe, one for each column
    index: Mapping[str, int]  # each named column's place, by `column_key`

    @property
    def where(self) -> str:
        return f"{self.path}, row {self.number}"

    def __contains__(self, column: str) -> bool:
        return column_key(column) in self.index

    def __getitem__(self, column: str) -> str:
        """A cell without the spaces around it. A column that the table lacks is blank."""
        return self.raw(column).strip()

    def raw(self, column: str) -> str:
        return self.cells[self.index[column_key(column)]] if column in self else ""


def read_rows(path: str | Path, required: Sequence[str]) -> Iterator[Row]:
    """The rows, blank ones aside, below the first row that names all the `required` columns. There is at least one."""
    path = Path(path).expanduser()
    if not path.is_file():  # some formats take two passes, which a pipe does not allow
        raise SprlError(f"{path} is not a file." if path.exists() else f"There is no file {path}.")
    suffix = path.suffix.lower()
    if suffix in _UNREAD:
        raise SprlError(f"{path}: sprl does not read {suffix} files. Save the table as CSV, TSV, JSON Lines or xlsx.")
    if suffix in (".xlsx", ".xlsm"):
        records = _workbook(path, required)
    elif suffix in (".jsonl", ".ndjson", ".json"):
        records = _json_lines(path, required)
    else:
        records = _separated(path, required)
    try:
        yield from _rows(path, records)
    except UnicodeError:
        raise SprlError(f"{path} is not UTF-8 text. Save it as UTF-8 (in Excel, as CSV UTF-8 or xlsx).") from None


def _rows(path: Path, records: Iterator[Record]) -> Iterator[Row]:
    """Rows from records, the first of which is the header."""
    _, header = next(records)
    width = max(place for place, name in enumerate(header) if name.strip()) + 1
    columns = tuple(map(_unguarded, header[:width]))
    keys = [column_key(name) for name in columns]
    if repeated := [key for key, count in Counter(keys).items() if key and count > 1]:
        raise SprlError(f"{path} has more than one column named {repeated[0]!r}. Rename or remove one.")
    index = {key: place for place, key in enumerate(keys) if key}
    is_empty = True
    for number, cells in records:
        if not any(map(str.strip, cells)) or (width > 1 and cells == header):  # joined files repeat their header
            continue
        if any(map(str.strip, cells[width:])):
            raise SprlError(
                f"{path}, row {number}: there are more cells than the {width} that the header names. "
                "Name every column, and put quotes around text that holds the separator."
            )
        is_empty = False
        yield Row(path, number, columns, (*map(_unguarded, cells[:width]), *[""] * (width - len(cells))), index)
    if is_empty:
        raise SprlError(f"{path} has no rows below its header.")


def _unguarded(cell: str) -> str:
    """Without the apostrophe that sprl's own tables put before text that looks like a formula."""
    return cell[1:] if cell.startswith("'") and as_text(cell[1:]) == cell else cell


def _lacking(cells: Iterable[str], required: Sequence[str]) -> list[str]:
    present = set(map(column_key, cells))
    return [name for name in required if column_key(name) not in present]


def _no_header(path: Path, candidates: Iterable[Sequence[str]], required: Sequence[str]) -> SprlError:
    lacking = min((_lacking(cells, required) for cells in candidates), key=len, default=list(required))
    return (NotATable if len(required) - len(lacking) < 2 else SprlError)(
        f"{path} has no column named {' or '.join(lacking)}. It needs a header row with: {', '.join(required)}."
    )


def _separated(path: Path, required: Sequence[str]) -> Iterator[Record]:
    """The separator is the one that makes a header of the earliest line."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        candidates = []
        for above, line in enumerate(islice(file, MAX_ROWS_ABOVE_HEADER + 1)):
            for separator in _SEPARATORS:
                dialect: dict[str, Any] = {
                    "delimiter": separator,
                    "skipinitialspace": separator != "\t" and f"{separator} " in line,
                }
                candidates.append(next(csv.reader([line[: csv.field_size_limit()]], **dialect)))
                if _lacking(candidates[-1], required):
                    continue
                if separator == "\t" and not _is_quoted(file):
                    dialect["quoting"] = csv.QUOTE_NONE
                yield (number := above + 1), candidates[-1]
                file.seek(0)
                try:
                    for cells in csv.reader(islice(file, number, None), strict=True, **dialect):
                        yield (number := number + 1), cells
                except csv.Error as error:
                    raise SprlError(
                        f"{path}, row {number + 1}: {error}. A cell that starts with a quote must end with one, "
                        'and a quote inside it is written twice ("").'
                    ) from None
                return
    raise _no_header(path, candidates, required)


def _is_quoted(lines: Iterable[str]) -> bool:
    """Spreadsheets quote the cells of a TSV. Scripts do not, and there a sentence's opening quote is just text."""
    try:
        rows = csv.reader(lines, delimiter="\t", strict=True)
        return not any("\t" in cell and ("\n" in cell or "\r" in cell) for cells in rows for cell in cells)
    except csv.Error:
        return False


def _json_lines(path: Path, required: Sequence[str]) -> Iterator[Record]:
    """The columns are the keys of all the objects, which takes a pass of its own."""

    def objects() -> Iterator[tuple[int, dict[str, Any]]]:
        with path.open(encoding="utf-8-sig") as file:
            for number, line in enumerate(file, 1):
                if not line.strip():
                    continue
                try:
                    content = json.loads(line)
                except (ValueError, RecursionError):
                    content = None
                if not isinstance(content, dict):
                    raise SprlError(f"{path}, row {number}: JSON Lines has one whole JSON object on each line.")
                yield number, content

    columns = list(dict.fromkeys(key for _, content in objects() for key in content))
    if _lacking(columns, required):
        raise _no_header(path, [columns], required)
    yield 0, columns
    for number, content in objects():
        cells = [_text(content.get(name)) for name in columns]
        "".join(cells).encode()  # JSON can spell half of a surrogate pair, which is not text
        yield number, cells


def _workbook(path: Path, required: Sequence[str]) -> Iterator[Record]:
    """The table is on whichever sheet has the header."""
    import openpyxl

    def records(sheet: Any) -> Iterator[Record]:
        sheet.reset_dimensions()  # some writers state a size that would cut the sheet short
        return enumerate(([_text(value) for value in row] for row in sheet.iter_rows(values_only=True)), 1)

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_WORKBOOK_BYTES:
                raise SprlError(f"{path} unpacks to over {MAX_WORKBOOK_BYTES // 2**30} GiB. Save it as CSV.")
        with closing(openpyxl.load_workbook(path, read_only=True, data_only=True)) as book:
            candidates, found = [], {}
            for sheet in book.worksheets:
                for number, cells in islice(records(sheet), MAX_ROWS_ABOVE_HEADER + 1):
                    candidates.append(cells)
                    if not _lacking(cells, required):
                        found[sheet.title] = number
                        break
            if not found:
                raise _no_header(path, candidates, required)
            if len(found) > 1:
                raise SprlError(f"{path} has such a table on the sheets {', '.join(found)}. Save one by itself.")
            [(title, number)] = found.items()
            yield from islice(records(book[title]), number - 1, None)
    except (zipfile.BadZipFile, KeyError, SyntaxError) as error:  # XML's parse errors are SyntaxErrors
        raise SprlError(f"{path} is not a whole xlsx workbook, or has a password: {error}") from None


def _text(value: Any) -> str:
    """A typed cell, as a spreadsheet would save it in CSV."""
    if value is None or value != value:  # scripts write NaN for a missing number
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
