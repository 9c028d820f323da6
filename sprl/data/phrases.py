"""From a user's text and phrases to words and word indices. This is the only place that searches for a string."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import product

import regex

from sprl.data.conll import MAX_WORDS
from sprl.data.example import Example, Sentence
from sprl.data.spacing import natural
from sprl.data.tables import MISSING, Row
from sprl.errors import SprlError

PAIR_COLUMNS = ("sentence", "predicate", "argument")
OFFSET_COLUMNS = ("predicate_start", "argument_start")

# Words as the English treebanks split them, so that `I` is a word of `I'm`, as it was in training.
_LETTER = r"[[\p{L}\p{N}\p{M}]--[\p{Han}\p{Hiragana}\p{Katakana}]]"  # those scripts have no spaces
_CLITIC = rf"(?:n['’]t|['’](?:s|m|d|ll|re|ve))(?!{_LETTER})"
_WORD = regex.compile(
    rf"""{_CLITIC}
    | (?:can(?=not\b)|gon(?=na\b)|wan(?=na\b)|got(?=ta\b))
    | (?:\p{{L}}\.){{2,}} | (?:Mrs?|Ms|Dr|Prof)\.(?=\s)
    | (?:(?!{_CLITIC})(?:{_LETTER}|(?<=\p{{L}})['’](?=\p{{L}})|(?<=\d)[.,:](?=\d)))+
    | [.!?]+ | -+ | _+ | `` | ''
    | (?![\s\u200b\ufeff])\X""",
    regex.VERBOSE | regex.IGNORECASE | regex.VERSION1,
)
_PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"")


def split_words(text: str) -> Sentence:
    """Text as words. Its spacing is kept, except that `did n't leave .` is closed up as people write it."""
    return _split(text)[0]


@lru_cache(maxsize=256)  # a table has a sentence once for each of its pairs
def _split(text: str) -> tuple[Sentence, tuple[int, ...]]:
    """The words, and the offset of each in `text`."""
    words: list[str] = []
    starts, spaces, end = [], [], 0
    for match in _WORD.finditer(text):
        if len(words) == MAX_WORDS:
            raise SprlError(f"a sentence may have at most {MAX_WORDS:,} words.")
        spaces.append(bool(words) and any(map(str.isspace, text[end : match.start()])))
        words.append(unicodedata.normalize("NFC", match[0]))
        starts.append(match.start())
        end = match.end()
    alone = [(i == 0 or space) and (i + 1 == len(words) or spaces[i + 1]) for i, space in enumerate(spaces)]
    for index, word in enumerate(words):
        if alone[index] and not word.isalnum() and word not in "-/\"'":  # those four can lean either way
            _, before, after = natural(["x", word, "x"]).space_before
            spaces[index] &= before
            if index + 1 < len(words):
                spaces[index + 1] &= after
    return Sentence(tuple(words), tuple(spaces)), tuple(starts)


def phrase_text(sentence: Sentence, words: Sequence[int]) -> str:
    """Some of a sentence's words as they are written, with a space for each gap."""
    spaced = (" " * (sentence.space_before[i] or i - 1 not in words) + sentence.words[i] for i in words)
    return "".join(spaced).lstrip()


def find_phrase(words: Sequence[str], phrase: str) -> list[range]:
    """Every place where a phrase stands as whole words. Letter case is ignored only if it matches nowhere."""
    wanted = [word.translate(_PLAIN_QUOTES) for word in split_words(phrase).words]
    plain = [word.translate(_PLAIN_QUOTES) for word in words]
    for spell in (str, str.casefold):
        target, spelled = list(map(spell, wanted)), list(map(spell, plain))
        starts = [
            i for i, word in enumerate(spelled) if [word] == target[:1] and spelled[i : i + len(target)] == target
        ]
        if starts:
            return [range(start, start + len(target)) for start in starts]
    return []


def example_from_phrases(
    sentence: str,
    predicate: str,
    argument: str,
    predicate_start: int | str | None = None,
    argument_start: int | str | None = None,
    *,
    where: str = "",
) -> Example:
    """Find a pair in its sentence. Offsets count characters from 0; `where` opens errors and is the example's id."""
    try:
        words, starts = _split(sentence)
        if not words.words:
            raise SprlError("the sentence is empty.")
        predicates = _places(sentence, "predicate", predicate, predicate_start)
        arguments = _places(sentence, "argument", argument, argument_start)
        # Only one `left` of "Those who left left" can be the predicate of "Those who left".
        pairs = [(p, a) for p, a in product(predicates, arguments) if p.stop <= a.start or a.stop <= p.start]
        if not pairs:
            raise SprlError(f"the argument {argument!r} overlaps the predicate {predicate!r}.")
        for name, phrase, spans in zip(PAIR_COLUMNS[1:], (predicate, argument), zip(*pairs, strict=True), strict=True):
            if len(places := sorted(set(spans), key=min)) > 1:
                raise SprlError(
                    f"the {name} {phrase!r} is in the sentence {len(places)} times: {_listed(sentence, places)}. "
                    f"Pick one by giving {name}_start, such as {starts[places[-1].start]}."
                )
    except SprlError as error:
        cause = str(error)
        raise SprlError(f"{where}: {cause}" if where else cause[0].upper() + cause[1:]) from None
    [(verb, phrase_words)] = pairs
    roles = {"ARG": tuple(phrase_words), "MOD": (), "PRED": tuple(verb), "OTHER": ()}
    return Example(words, verb, phrase_words, roles, id=where or "The input")


def example_from_row(row: Row) -> Example:
    """The pair in a row of a table that has `PAIR_COLUMNS`, and perhaps `OFFSET_COLUMNS`."""
    offsets = (row[name] for name in OFFSET_COLUMNS)
    return example_from_phrases(row.raw("sentence"), row["predicate"], row["argument"], *offsets, where=row.where)


def _places(text: str, name: str, phrase: str, offset: int | str | None) -> list[range]:
    sentence, starts = _split(text)
    if not split_words(phrase).words:
        raise SprlError(f"the {name} is empty.")
    if not (places := find_phrase(sentence.words, phrase)):
        raise SprlError(f"the {name} {phrase!r} is not in the sentence as whole words, side by side.")
    if offset is None or str(offset) in MISSING:
        return places
    # An offset says which place is meant, so there letter case need not.
    places = find_phrase([word.casefold() for word in sentence.words], phrase.casefold()) or places
    written = str(offset).removesuffix(".0")  # pandas writes 4.0 in a column that has blanks
    if chosen := [place for place in places if str(starts[place.start]) == written]:
        return chosen
    raise SprlError(
        f"{name}_start is {offset}, but counting characters from 0, {phrase!r} starts {_listed(text, places)}."
    )


def _listed(text: str, places: list[range]) -> str:
    sentence, starts = _split(text)

    def described(place: range) -> str:
        before, after = sentence.words[: place.start][-2:], sentence.words[place.stop :][:2]
        marked = f"[{' '.join(sentence.words[place.start : place.stop])}]"
        return f"at {starts[place.start]} ({' '.join([*before, marked, *after])})"

    return ", ".join(map(described, places[:10])) + ", ..." * (len(places) > 10)
