import csv
import io
import json
import sys
import tracemalloc

import openpyxl
import pytest
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

import sprl
from sprl.cli.main import main
from sprl.data import plain_text
from sprl.data.example import SHARED_PROPERTIES
from sprl.errors import SprlError
from sprl.studies import predictions

HEADER = ["id", "sentence", "predicate", "argument", "argument_start", "note"]
ROWS = [
    ["007", "Kim ran", "ran", "Kim", "", "NA"],
    ["8", "The dog bit the dog, and then " + "it ran and " * 20 + "slept.", "bit", "dog", "16", "null"],
    ["9", "Ωmega fell", "fell", "Ωmega", "", "a, b"],
    ["10", "The 🐕 saw <s> [SEP] <|arg|>", "saw", "The 🐕", "", "-1.5"],
    ["11", "None saw nan", "saw", "nan", "", ""],
]
CONLLU = """\
# sent_id = first
1	Kim	Kim	PROPN	NNP	_	4	nsubj	_	_
2-3	didn't	_	_	_	_	_	_	_	_
2	did	do	AUX	VBD	_	4	aux	_	_
3	n't	not	PART	RB	_	4	{neg}	_	_
4	type	type	VERB	VB	_	0	root	_	_
4.1	type	type	VERB	VB	_	_	_	4:conj	_
5	a	a	DET	DT	_	6	det	_	_
6	_	_	NOUN	NN	_	4	{obj}	_	SpaceAfter=No
7	.	.	PUNCT	.	_	4	punct	_	_

1	Lee	Lee	PROPN	NNP	_	3	{passive}	_	_
2	was	be	AUX	VBD	_	3	{aux}	_	_
3	seen	see	VERB	VBN	_	0	root	_	_
4	by	by	ADP	IN	_	5	case	_	_
5	Kim	Kim	PROPN	NNP	_	3	{agent}	_	_
"""


@pytest.fixture(scope="module")
def labeler(tiny_run):
    return sprl.load(tiny_run())


@pytest.fixture
def predict(tiny_run, capsys):
    def run(*arguments):
        main(["predict", str(tiny_run()), *map(str, arguments)])
        return list(csv.reader(io.StringIO(capsys.readouterr().out)))

    return run


def table(path, rows, **dialect):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, **dialect).writerows(rows)
    return path


@pytest.mark.parametrize(("architecture", "classes"), [("roberta", 2), ("gpt2", 3)])
def test_one_pair_gets_hugging_faces_probabilities(tiny_run, architecture, classes):
    folder = tiny_run(architecture, classes) / "model"
    tokenizer = AutoTokenizer.from_pretrained(folder)
    start = "<|endoftext|>" * (architecture == "gpt2")
    ids = tokenizer(f"{start}<|arg|>The dog<|arg|><|pred|> bit<|pred|> Kim.", return_tensors="pt")
    with torch.no_grad():
        logits = AutoModelForSequenceClassification.from_pretrained(folder)(**ids).logits[0]
    expected = logits.sigmoid() if classes == 2 else logits.view(-1, 3).softmax(1)[:, 2]
    found = sprl.load(folder.parent).predict("The dog bit Kim.", predicate="bit", argument="The dog")
    assert found == pytest.approx(dict(zip(SHARED_PROPERTIES, expected.tolist(), strict=True)), abs=1e-5)


def test_rows_order_and_cells_are_kept_and_each_row_is_labelled_as_if_alone(tmp_path, predict, labeler, monkeypatch):
    monkeypatch.setattr(predictions, "CHUNK", 3)
    header, *rows = predict(table(tmp_path / "pairs.csv", [HEADER, *ROWS]))
    assert header == [*HEADER, *SHARED_PROPERTIES]
    assert [row[:6] for row in rows] == ROWS
    for row in rows:
        alone = labeler.predict(*row[1:4], argument_start=row[4])
        assert list(map(float, row[6:])) == pytest.approx(list(alone.values()), abs=1e-5)
    assert len({row[6] for row in rows}) == len(rows)


def test_every_format_gives_the_clean_tables_result(tmp_path, labeler):
    clean = labeler.predict(table(tmp_path / "clean.csv", [HEADER, *ROWS]))
    untidy = [["My pairs"], [], [name.upper() for name in HEADER], *ROWS[:2], [], *ROWS[2:]]
    excel = table(tmp_path / "excel.csv", untidy, delimiter=";")
    excel.write_bytes(b"\xef\xbb\xbf" + excel.read_bytes())
    book = openpyxl.Workbook()
    for row in untidy:
        book.active.append(row)
    book.save(workbook := tmp_path / "pairs.xlsx")
    lines = tmp_path / "pairs.jsonl"
    lines.write_text("\n".join(json.dumps(dict(zip(HEADER, row, strict=True))) for row in ROWS))
    for path in (excel, workbook, lines, table(tmp_path / "tabs.txt", untidy, delimiter="\t")):
        assert labeler.predict(path).to_numpy().tolist() == clean.to_numpy().tolist()
    assert labeler.predict(table(tmp_path / "one.csv", [HEADER, ROWS[0]])).shape == (1, 16)


@pytest.mark.parametrize(
    "labels",
    [
        {"neg": "neg", "obj": "dobj", "passive": "nsubjpass", "aux": "auxpass", "agent": "nmod"},
        {"neg": "advmod", "obj": "obj", "passive": "nsubj:pass", "aux": "aux:pass", "agent": "obl:agent"},
    ],
)
def test_a_treebanks_pairs_are_found_and_can_be_read_back_as_a_table(tmp_path, predict, labels):
    (trees := tmp_path / "trees.conllu").write_text(CONLLU.format(**labels))
    header, *rows = predict(trees)
    assert [row[:8] for row in rows] == [
        ["first", "Kim didn't type a _.", "type", "Kim", "11", "0", "active", "subject"],
        ["first", "Kim didn't type a _.", "type", "a _", "11", "16", "active", "object"],
        ["2", "Lee was seen by Kim", "seen", "Lee", "8", "0", "passive", "subject"],
        ["2", "Lee was seen by Kim", "seen", "Kim", "8", "16", "passive", "object"],
    ]
    again_header, *again = predict(table(tmp_path / "again.csv", [header, *rows]))
    assert again_header == [*header, *(f"predicted_{name}" for name in SHARED_PROPERTIES)]
    assert again == [row + row[8:] for row in rows]


def test_redirected_output_is_utf_8_in_any_locale(tmp_path, tiny_run, monkeypatch):
    monkeypatch.setattr(sys, "stdout", stdout := io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True))
    main(["predict", str(tiny_run()), str(table(tmp_path / "pairs.csv", [HEADER, *ROWS]))])
    assert "Ωmega fell" in stdout.buffer.getvalue().decode()


def test_a_formula_stays_text(tmp_path, predict):
    source = table(tmp_path / "pairs.csv", [HEADER, ["1", "=Kim ran", "ran", "Kim", "", "@a"]])
    assert predict(source, "--output", tmp_path / "new" / "out.tsv") == []
    assert (tmp_path / "new" / "out.tsv").read_text().splitlines()[1].startswith("1\t'=Kim ran\tran\tKim\t\t'@a\t0.")


@pytest.mark.parametrize(
    ("pair", "message"),
    [
        (["The dog bit the dog", "bit", "dog"], "at 4 .* at 16 .*argument_start"),
        (["The cattle ran", "ran", "cat"], "not in the sentence"),
        (["Kim ran", "ran", ""], "is empty"),
        (["Kim ran", "ran", "Kim ran"], "overlaps"),
        (["the " * 599 + "Kim saw" + " the" * 99, "saw", "Kim"], "reads at most 512"),
    ],
)
def test_a_bad_last_row_is_named_and_nothing_is_written(tmp_path, predict, capsys, monkeypatch, pair, message):
    monkeypatch.setattr(predictions, "CHUNK", 2)
    source = table(tmp_path / "pairs.csv", [HEADER, *ROWS, ["12", *pair]])
    (earlier := tmp_path / "out.csv").write_text("earlier")
    for options in ([], ["--output", earlier]):
        with pytest.raises(SystemExit, match=f"pairs.csv, row 7: .*{message}"):
            predict(source, *options)
    assert (capsys.readouterr().out, earlier.read_text()) == ("", "earlier")
    assert set(tmp_path.iterdir()) == {source, earlier}


def test_the_input_is_never_the_output(tmp_path, predict, labeler):
    source = table(tmp_path / "pairs.csv", [HEADER, *ROWS])
    before = source.read_bytes()
    (link := tmp_path / "link.csv").symlink_to(source)
    with pytest.raises(SystemExit, match="is the input file"):
        predict(link, "--output", source)
    with pytest.raises(SprlError, match="is the input file"):
        labeler.write_predictions(source, source)
    with pytest.raises(SystemExit, match=r"ends in \.csv or \.tsv"):
        predict(source, "--output", tmp_path / "out.xlsx")
    assert source.read_bytes() == before


def test_other_mistakes_are_named(tmp_path, predict, labeler, monkeypatch):
    with pytest.raises(SprlError, match="needs both"):
        labeler.predict("Kim ran. " * 100)
    with pytest.raises(SystemExit, match="no column named argument"):  # rather than being parsed as prose
        predict(table(tmp_path / "pairs.txt", [["sentence", "predicate", "arg"], ROWS[0][1:4]]))
    (empty := tmp_path / "empty.conllu").touch()
    with pytest.raises(SystemExit, match="no verb with a subject"):
        predict(empty)
    monkeypatch.setitem(sys.modules, "spacy", None)
    plain_text._pipeline.cache_clear()
    with pytest.raises(SystemExit, match=r"sprl\[text\]"):
        predict(table(tmp_path / "prose.txt", [["Kim ran."]]))


def test_memory_does_not_grow_with_the_file(tmp_path, labeler, monkeypatch):
    monkeypatch.setattr(predictions, "CHUNK", 100)

    def peak(size):
        rows = ([n, "Kim saw the dog", "saw", "Kim", "", f"{n:>2000}"] for n in range(size))
        source = table(tmp_path / "pairs.csv", [HEADER, *rows])
        tracemalloc.start()
        try:
            labeler.write_predictions(source, tmp_path / "out.csv")
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(300) * 1.5 > peak(1200)
