"""CoNLL-U files, read one sentence at a time. Format: https://universaldependencies.org/format.html"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from pathlib import Path

from sprl.data.trees import ROOT, Tree, Word, v2_relation
from sprl.errors import SprlError
from sprl.files import open_text

MAX_WORDS = 10_000  # in one sentence

_ID = re.compile(r"(?P<word>[0-9]{1,9})(?:-(?P<range_end>[0-9]{1,9})|(?P<empty_node>\.[0-9]+))?")
_SENTENCE_ID = re.compile(r"#\s*sent_id\s*=\s*(\S.*)")

Line = tuple[int, str]  # with its number


def read_conllu(path: str | Path) -> Iterator[Tree]:
    """The trees of a plain or gzipped file. A tree's id is its `sent_id`, or else its number from 1."""
    with open_text(Path(path)) as lines:
        yield from parse_conllu(lines, str(path))


def parse_conllu(lines: Iterable[str], name: str = "CoNLL-U") -> Iterator[Tree]:
    """The trees in some lines of CoNLL-U. A block of comments alone is no sentence, and is not counted."""
    number, records_spacing = 0, False
    for is_blank, block in groupby(enumerate(map(str.strip, lines), 1), key=lambda line: not line[1]):
        if is_blank:
            continue
        sentence_id, rows = "", []
        for line in block:
            if not line[1].startswith("#"):
                rows.append(line)
            elif match := _SENTENCE_ID.match(line[1]):
                sentence_id = match[1]
            if len(rows) > MAX_WORDS:
                raise SprlError(f"{name}, line {rows[0][0]}: a sentence may have at most {MAX_WORDS:,} words.")
        if rows:
            number += 1
            # The lack of SpaceAfter=No means a space only in a file that is known to use it.
            records_spacing = records_spacing or any("SpaceAfter=No" in text for _, text in rows)
            yield _tree(sentence_id or str(number), rows, records_spacing, name)


def _tree(sentence_id: str, rows: list[Line], records_spacing: bool, name: str) -> Tree:
    def fault(line_number: int, cause: str) -> SprlError:
        return SprlError(f"{name}, line {line_number}: {cause}")

    words: list[Word] = []
    line_numbers, ranges = [], []
    for line_number, text in rows:
        columns = text.split("\t")
        if len(columns) != 10:
            raise fault(line_number, f"CoNLL-U has 10 columns with tabs between them, and this has {len(columns)}.")
        id_, form, lemma, upos, xpos, feats, head, relation, _, misc = map(str.strip, columns)
        if not (match := _ID.fullmatch(id_)):
            raise fault(line_number, f"the ID is {id_!r}, not a number such as 2, 2-3 or 2.1.")
        if match["empty_node"]:
            continue
        if int(match["word"]) != len(words) + 1:
            raise fault(line_number, f"the ID is {id_} where {len(words) + 1} is due. Is a word or blank line missing?")
        space_after = "SpaceAfter=No" not in misc.split("|") if records_spacing else None
        if match["range_end"]:
            ranges.append((line_number, len(words), int(match["range_end"]), form, space_after))
            continue
        if not form:
            raise fault(line_number, "the word's FORM is empty.")
        if not (head.isdecimal() and len(head) < 10):
            raise fault(line_number, f"the HEAD is {head!r}, not a word's number. The sentences must be parsed.")
        lemma = form.lower() if lemma == "_" else lemma
        words.append(Word(form, lemma, upos, xpos, int(head) - 1, v2_relation(relation), _features(feats), space_after))
        line_numbers.append(line_number)

    for line_number, start, stop, form, space_after in ranges:
        if not start < stop <= len(words):
            raise fault(line_number, f"the range {start + 1}-{stop} does not fit the sentence's {len(words)} words.")
        joined = "".join(word.form for word in words[start:stop]) == form  # true of didn't, not of French du
        for index in range(start, stop):
            words[index] = replace(words[index], space_after=space_after if index == stop - 1 else not joined)
    if not words:
        raise fault(rows[0][0], "the sentence has no words.")

    tree = Tree(sentence_id, tuple(words))
    rooted = set(tree.subtree(ROOT))
    for index in sorted(set(range(len(words))) - rooted, key=lambda index: words[index].head < len(words)):
        cause = "is past the end of the sentence" if words[index].head >= len(words) else "leads into a cycle"
        raise fault(line_numbers[index], f"the HEAD, {words[index].head + 1}, {cause}.")
    return tree


@lru_cache(maxsize=4096)  # a treebank has a few hundred bundles, which its words can share
def _features(column: str) -> dict[str, str]:
    return dict(feature.split("=", 1) for feature in column.split("|") if "=" in feature)
