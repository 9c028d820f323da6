"""Users' own word lists and tense pairs."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from sprl.data.inflection import past_participle, present_participle, verb_forms
from sprl.data.phrases import split_words
from sprl.data.tables import Row, read_rows
from sprl.data.verbs import ASPECT_SCALES, Pole, Scale, WordList
from sprl.data.verbs_contexts import Context
from sprl.data.verbs_pairs import ATELIC, TELIC, TensePair, TensePairs
from sprl.errors import SprlError

MAX_WORD_ROWS, MAX_SCALES, MAX_PAIRS = 5_000, 20, 20_000

_UPOS = ("VERB", "NOUN", "ADJ", "ADV", "PROPN", "ADP", "AUX", "CCONJ", "DET", "INTJ", "NUM", "PART", "PRON", "SCONJ")
_POS_NAMES = {"V": "VERB", "N": "NOUN", "ADJECTIVE": "ADJ", "ADVERB": "ADV", "PREPOSITION": "ADP"}
_GROUPS = {TELIC: TELIC, "accomplishment": TELIC, ATELIC: ATELIC, "activity": ATELIC}
# The classes at the high end and at the low end. Studies read these scales by name, so a table's order must not count.
_ENDS = {
    "stativity": (("stative", "state"), ("dynamic", "event", "activity", "accomplishment", "achievement")),
    "telicity": ((TELIC, "accomplishment", "achievement"), (ATELIC, "activity", "state")),
    "durativity": (("durative", "state", "activity", "accomplishment"), ("punctual", "achievement", "semelfactive")),
}
_ANY_ENDS = (("high", "yes", "true", "1", "+"), ("low", "no", "false", "0", "-"))
# On a scale of another name, these classes keep their usual ends.
_HIGH_THEN_LOW = {
    *ASPECT_SCALES.values(),
    *((high[0], low[0]) for high, low in (*_ENDS.values(), _ANY_ENDS)),
}


def read_word_list(path: str) -> WordList:
    """A table with the columns `word` and `class`, and perhaps `scale` and `pos`."""
    classes: dict[str, dict[str, str]] = defaultdict(dict)  # by scale, then by word
    parts_of_speech: dict[str, str] = {}
    for row in _rows(path, ("word", "class"), MAX_WORD_ROWS):
        word, name = _cell(row, "word"), _cell(row, "class")
        scale = _cell(row, "scale") if "scale" in row else ""
        if " " in word:
            raise SprlError(f"{row.where}: {word!r} is more than one word.")
        if classes[scale].setdefault(word, name) != name:
            raise SprlError(f"{row.where}: {word!r} is already of class {classes[scale][word]}.")
        if parts_of_speech.setdefault(word, pos := _part_of_speech(row)) != pos:
            raise SprlError(f"{row.where}: {word!r} is already listed as {parts_of_speech[word]}.")
    if len(classes) > MAX_SCALES:
        raise SprlError(f"{path} has {len(classes)} scales, and a list may have at most {MAX_SCALES}.")
    scales = [scale for name, words in classes.items() for scale in _scales(path, name, words)]
    return WordList(tuple(scales), parts_of_speech)


def _scales(path: str, name: str, classes: dict[str, str]) -> list[Scale]:
    poles = {c: Pole(c, tuple(word for word in classes if classes[word] == c)) for c in dict.fromkeys(classes.values())}
    aspect = {scale: ends for scale, ends in ASPECT_SCALES.items() if set(ends) <= set(poles)}
    if not name and {end for ends in aspect.values() for end in ends} == set(poles):
        return [Scale(scale, poles[high], poles[low]) for scale, (high, low) in aspect.items()]
    if len(poles) != 2:
        subject = f"the scale {name}" if name else "with no column named scale, the list is one scale. It"
        raise SprlError(f"{path}: {subject} needs two classes, and has {len(poles)}: {', '.join(list(poles)[:10])}.")
    high, low = _high_then_low(path, name, *poles)
    return [Scale(name or ("telicity" if (high, low) == (TELIC, ATELIC) else f"{high}-{low}"), poles[high], poles[low])]


def _high_then_low(path: str, scale: str, first: str, second: str) -> tuple[str, str]:
    if scale not in _ENDS:
        return (second, first) if (second, first) in _HIGH_THEN_LOW else (first, second)
    highs, lows = ((*own, *general) for own, general in zip(_ENDS[scale], _ANY_ENDS, strict=True))
    for high, low in ((first, second), (second, first)):
        if _singular(high) in map(_singular, highs) and _singular(low) in map(_singular, lows):
            return high, low
    raise SprlError(
        f"{path}: the classes {first} and {second} do not say which end of {scale} is which. Name the high one "
        f"{' or '.join(_ENDS[scale][0])} and the low one {' or '.join(_ENDS[scale][1])}, or rename the scale."
    )


def _singular(name: str) -> str:
    return re.sub("ies$", "y", name).removesuffix("s")


def _part_of_speech(row: Row) -> str:
    written = _cell(row, "pos").upper() if "pos" in row else "VERB"
    if (pos := _POS_NAMES.get(written, written)) not in _UPOS:
        raise SprlError(f"{row.where}: pos is {row['pos']!r}, not one of {', '.join(_UPOS)}.")
    return pos


def read_pairs(path: str) -> TensePairs:
    """A table with the columns `verb`, `class`, `simple` and `progressive`. A repeated row counts once."""
    pairs = []
    for row in _rows(path, ("verb", "class", "simple", "progressive"), MAX_PAIRS):
        verb, name = _cell(row, "verb"), _cell(row, "class")
        if name not in _GROUPS:
            raise SprlError(f"{row.where}: the class is {row['class']!r}, not one of {', '.join(_GROUPS)}.")
        head = verb.split()[0]  # of "pick up"
        forms, participle = verb_forms(head), past_participle(head)
        pasts = {*forms.get("VBD", [participle]), *(form for form in forms.get("VBN", ()) if form.endswith("ed"))}
        try:
            simple = context_in(row["simple"], verb, pasts)
            progressive = context_in(row["progressive"], verb, {*forms.get("VBG", ()), present_participle(head)})
        except SprlError as error:
            raise SprlError(f"{row.where}: {error}") from None
        pairs.append(TensePair(_GROUPS[name], simple, progressive))
    return TensePairs(list(dict.fromkeys(pairs))).checked(path)


def context_in(text: str, word: str, forms: Collection[str]) -> Context:
    """The place of one of a word's lower-case `forms` in a sentence: the only one, or the one in square brackets."""
    marks = list(re.finditer(rf"\[({'|'.join(map(re.escape, forms))})\]", text, re.IGNORECASE))
    if len(marks) == 1:
        before, after = text[: marks[0].start()], text[marks[0].end() :]
        sentence, places = split_words(before + marks[0][1] + after), [len(split_words(before).words)]
    else:
        sentence = split_words(text)
        places = list(range(len(sentence.words)))
    found = [Context(word, sentence, i) for i in places if "".join(sentence.words[i : i + 1]).lower() in forms]
    if not found:
        raise SprlError(f"{' or '.join(map(repr, sorted(forms)))} is not a word of {text!r}.")
    if len(found) > 1:
        choices = " or ".join(repr(context.marked) for context in found[:3])
        raise SprlError(f"{word!r} is in the sentence {len(found)} times. Put one in square brackets: {choices}.")
    return found[0]


def _rows(path: str, columns: Sequence[str], limit: int) -> Iterator[Row]:
    rows = read_rows(path, columns)
    yield from islice(rows, limit)
    if next(rows, None):
        raise SprlError(f"{path} has over {limit:,} rows, the most that this table may have.")


def _cell(row: Row, column: str) -> str:
    if not row[column]:
        raise SprlError(f"{row.where}: {column} is empty.")
    return unicodedata.normalize("NFC", " ".join(row[column].lower().split()))
