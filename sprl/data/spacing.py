"""From a treebank's words back to text as people write it, which is what pretrained models know."""

import re
from collections.abc import Sequence

from sprl.data.example import Sentence
from sprl.data.trees import Tree

_LEANS_LEFT = re.compile(r"[.,;:!?…]+|[)\]}%”’»]|''|n['’]t|(?-i:nt)|['’](s|m|d|ll|re|ve)", re.IGNORECASE)
_LEANS_RIGHT = re.compile(r"[(\[{“‘«#£€¥]|``?|[A-Z]{0,2}\$")
_ONE_WORD = {("can", "not"), ("gon", "na"), ("wan", "na"), ("got", "ta"), ("lem", "me"), ("gim", "me"), ("out", "ta")}
_BARE_CLITICS = {"s", "m", "d", "ll", "re", "ve"}  # as in "its" and "Im", which treebanks split too
_QUOTES = ('"', "'")

Lean = tuple[bool, bool]  # whether a word touches the one before it, and the one after it


def natural(words: Sequence[str], space_after: Sequence[bool | None] | None = None) -> Sentence:
    """Space words as recorded in `space_after`, and by the rules of English where that is None."""
    return _spaced(words, space_after or [None] * len(words), _leans(words))


def sentence_of(tree: Tree) -> Sentence:
    """As `natural`, with Penn tags settling what spelling cannot: a hyphen or a dash, an opening or closing quote."""
    forms = [word.form for word in tree.words]
    leans = _leans(forms)
    for index, word in enumerate(tree.words):
        if word.form == "-" and word.xpos in (",", ":", "NFP", "."):
            leans[index] = (False, False)
        elif word.form in _QUOTES and word.xpos in ("``", "''", "POS"):
            leans[index] = (word.xpos != "``", word.xpos == "``")
        elif word.form.lower() in _BARE_CLITICS and word.xpos.startswith(("VB", "MD", "POS")):
            leans[index] = (True, False)
    return _spaced(forms, [word.space_after for word in tree.words], leans)


def _spaced(words: Sequence[str], space_after: Sequence[bool | None], leans: list[Lean]) -> Sentence:
    space_before = [False]
    for recorded, before, after in zip(space_after, leans, leans[1:], strict=False):
        space_before.append(not (before[1] or after[0]) if recorded is None else recorded)
    return Sentence(tuple(words), tuple(space_before[: len(words)]))


def _leans(words: Sequence[str]) -> list[Lean]:
    leans = []
    open_quotes: set[str] = set()
    for index, word in enumerate(words):
        before = words[index - 1] if index else ""
        after = words[index + 1] if index + 1 < len(words) else ""
        if word in _QUOTES:
            is_possessive = word == "'" and before.lower().endswith("s") and word not in open_quotes
            opens = bool(after) and word not in open_quotes and not is_possessive
            (open_quotes.add if opens else open_quotes.discard)(word)
            leans.append((not opens, opens))
        elif word in ("-", "/"):
            joins = before[-1:].isalnum() and after[:1].isalnum()
            leans.append((joins, joins))
        else:
            leans_left = bool(_LEANS_LEFT.fullmatch(word)) or (before.lower(), word.lower()) in _ONE_WORD
            leans.append((leans_left, bool(_LEANS_RIGHT.fullmatch(word))))
    return leans
