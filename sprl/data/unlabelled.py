"""The pairs in a user's file, each with the cells that stand before its predictions."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from sprl.data.conll import read_conllu
from sprl.data.example import Example
from sprl.data.pairs import examples_in
from sprl.data.phrases import OFFSET_COLUMNS, PAIR_COLUMNS, example_from_row, phrase_text
from sprl.data.plain_text import read_text
from sprl.data.tables import NotATable, read_rows
from sprl.data.trees import Tree
from sprl.errors import SprlError

TREE_COLUMNS = ("sentence_id", *PAIR_COLUMNS, *OFFSET_COLUMNS, "voice", "position")


class Unlabelled(NamedTuple):
    path: Path
    columns: tuple[str, ...]
    rows: Iterator[tuple[tuple[str | int, ...], Example]]  # read as they are asked for


def read_unlabelled(path: str | Path) -> Unlabelled:
    """A table's rows, or all the pairs in CoNLL-U or plain text. Excel saves tables as `.txt` too."""
    path = Path(path).expanduser()
    if path.name.lower().removesuffix(".gz").endswith((".conllu", ".conll")):
        return _from_trees(path, read_conllu(path))
    rows = read_rows(path, PAIR_COLUMNS)
    try:
        first = next(rows)
    except NotATable:
        if path.suffix.lower() != ".txt":
            raise
        return _from_trees(path, read_text(path))
    return Unlabelled(path, first.columns, ((row.cells, example_from_row(row)) for row in chain([first], rows)))


def _from_trees(path: Path, trees: Iterator[Tree]) -> Unlabelled:
    rows = ((cells_of(example), example) for tree in trees for example in examples_in(tree))
    if (first := next(rows, None)) is None:
        raise SprlError(f"{path} has no verb with a subject or an object. In CoNLL-U a verb has the UPOS tag VERB.")
    return Unlabelled(path, TREE_COLUMNS, chain([first], rows))


def cells_of(example: Example) -> tuple[str | int, ...]:
    """A pair under `TREE_COLUMNS`."""
    sentence, spans = example.sentence, (example.predicate, example.argument)
    starts = [sentence.start_of(span.start) for span in spans]
    phrases = [phrase_text(sentence, span) for span in spans]
    return example.sentence_id, sentence.text, *phrases, *starts, example.voice, example.position
