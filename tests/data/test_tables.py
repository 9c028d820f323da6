import csv
import json
import random

import openpyxl
import pytest

from sprl.data.phrases import PAIR_COLUMNS, example_from_row
from sprl.data.tables import read_rows
from sprl.errors import SprlError
from sprl.report.rows import write_rows

REQUIRED = ("word", "the_note")
CLEAN = [("null", "a, b"), ("NA", "007"), ("None", 'said "no"'), ("nan", ""), ("no", "Ωmega; 🐕")]


def read(path):
    return [(row["word"], row["the_note"]) for row in read_rows(path, REQUIRED)]


def saved(tmp_path, text, name="table.csv"):
    (path := tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_a_table_as_excel_saves_it(tmp_path, separator, ending, quoting):
    rows = [["My words, 2nd try"], [], [" WORD", "The Note ", ""], *CLEAN[:2], ["", ""], *CLEAN[2:], []]
    with (path := tmp_path / "table.txt").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=separator, lineterminator=ending, quoting=quoting).writerows(rows)
    assert read(path) == CLEAN
    assert [row.number for row in read_rows(path, REQUIRED)] == [4, 5, 7, 8, 9]


def test_a_workbook_is_read_from_the_sheet_that_has_the_table(tmp_path):
    rows = [["Title"], [], [None, "Word", "the note"], *([None, *row] for row in CLEAN), [None, 4.0, 2.5]]
    path = workbook(tmp_path / "t.XLSX", about=[["Read me"]], data=rows)
    assert read(path) == [*CLEAN, ("4", "2.5")]
    assert next(read_rows(path, REQUIRED)).where == f"{path}, row 4"
    with pytest.raises(SprlError, match="sheets one, two"):
        read(workbook(tmp_path / "two.xlsx", one=rows, two=rows))


def test_json_lines_have_the_keys_of_every_object(tmp_path):
    objects = [{"word": "null", "the_note": None}, {"the_note": 3, "word": "NA", "late": ["é", 1]}]
    rows = list(read_rows(saved(tmp_path, "\n\n".join(map(json.dumps, objects)), "t.jsonl"), REQUIRED))
    assert rows[0].columns == ("word", "the_note", "late")
    assert [(row.number, row.cells) for row in rows] == [(1, ("null", "", "")), (3, ("NA", "3", '["é", 1]'))]


@pytest.mark.parametrize("words", [['"Stop," she said', "b"], ['"Unclosed', "b", 'closed"']])
def test_an_opening_quote_in_an_unquoted_tsv_swallows_nothing(tmp_path, words):
    text = "word\tthe_note\n" + "".join(f"{word}\tx\n" for word in words)
    assert read(saved(tmp_path, text)) == [(word, "x") for word in words]


def test_spaces_after_separators_short_rows_and_a_repeated_header(tmp_path):
    text = 'word, the_note\na, "b, c"\nword, the_note\nd\n'
    assert read(saved(tmp_path, text)) == [("a", "b, c"), ("d", "")]


@pytest.mark.parametrize("separator", ",;\t")
def test_any_cells_survive(tmp_path, separator):
    rng = random.Random(0)
    rows = [tuple("x" + "".join(rng.choices("a ,;\"'\n|é", k=6)) for _ in REQUIRED) for _ in range(200)]
    with (path := tmp_path / "t.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([REQUIRED, *rows])
    assert [row.cells for row in read_rows(path, REQUIRED)] == rows


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", "", "no column named word or the_note"),
        ("t.csv", "word;note\na;b\n", "no column named the_note"),
        ("t.csv", "word,the_note\n\n", "no rows"),
        ("t.csv", "word,the_note,Word\na,b,c\n", "more than one column named 'word'"),
        ("t.csv", "word,the_note\na,b\nc,d,e\n", "row 3: there are more cells"),
        ("t.csv", 'word,the_note\na,b\n"c,d\ne,f\n', "row 3: .* quote"),
        ("t.csv", "word,the_note\ncafé,b\n".encode("cp1252"), "not UTF-8"),
        ("t.csv", "word,the_note\na,b\n".encode("utf-16"), "not UTF-8"),
        ("t.jsonl", '{"word": "a", "the_note": "b"}\n[1]\n', "row 2: JSON Lines"),
        ("t.jsonl", '{"word": "\\ud83d", "the_note": "b"}\n', "not UTF-8"),
        ("t.xlsx", "word,the_note\n", "not a whole xlsx"),
        ("t.xls", "", "Save the table as"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(tmp_path, name, content, message):
    with pytest.raises(SprlError, match=message):
        read(saved(tmp_path, content, name))


@pytest.mark.parametrize("start", ["- ", "=", "+", "@", " - ", "'", "'Tis ", "'- ", "''="])
def test_what_sprl_writes_is_read_back_without_the_apostrophe_that_guards_it(tmp_path, start):
    header, cells = (
        (*PAIR_COLUMNS, "argument_start", "=note"),
        (f"{start}Kim ran", "ran", "Kim", str(len(start)), "'-1"),
    )
    write_rows([header, cells], path := tmp_path / "pairs.csv")
    [row] = read_rows(path, PAIR_COLUMNS)
    assert (row.columns, row.cells) == (header, cells)
    assert example_from_row(row).sentence.text == cells[0].strip()
