"""From a user's text and phrases to words and word indices. This is the only place that searches for a string."""

import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise, product
from typing import NamedTuple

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
# Where a treebank may split one of those words again: before closing punctuation (p.m|.), and in a contraction that
# lacks its apostrophe (that|s). The match ends at the seam.
_PUNCTUATION = regex.compile(r"\p{P}+")
_CONTRACTION = regex.compile(
    r"""i(?=(?:m|ve|d|ll)$) | (?:you|we|they)(?=(?:re|ve|d|ll)$) | (?:s?he|it|that|t?here|who|what)(?=(?:s|d|ll)$)
    | (?:do|does|did|is|are|was|were|has|have|had)(?=nt$) | let(?=s$) | (?:lem|gim)(?=me$)""",
    regex.VERBOSE | regex.IGNORECASE,
)
_ALSO_WORDS = ("id", "ill", "were", "wed", "well", "hell", "shed", "shell", "its", "lets")
_PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"")

Offset = int | str | None


class _Words(NamedTuple):
    sentence: Sentence
    starts: tuple[int, ...]  # of each word, in the text as it was given
    ends: tuple[int, ...]


def split_words(text: str) -> Sentence:
    """Text as words. Its spacing is kept, except that `did n't leave .` is closed up as people write it."""
    return _split(text).sentence


@lru_cache(maxsize=256)  # a table has a sentence once for each of its pairs
def _split(text: str, cuts: tuple[int, ...] = ()) -> _Words:
    """`cuts` are offsets, in order, at which to split a word in two."""
    words: list[str] = []
    starts, spaces, ends = [], [], [0]
    for match in _WORD.finditer(text):
        if len(words) >= MAX_WORDS:
            raise SprlError(f"a sentence may have at most {MAX_WORDS:,} words.")
        first, last = match.span()
        for start, end in pairwise([first, *(cut for cut in cuts if first < cut < last), last]):
            spaces.append(bool(words) and any(map(str.isspace, text[ends[-1] : start])))
            words.append(unicodedata.normalize("NFC", text[start:end]))
            starts.append(start)
            ends.append(end)
    alone = [(i == 0 or space) and (i + 1 == len(words) or spaces[i + 1]) for i, space in enumerate(spaces)]
    for index, word in enumerate(words):
        if alone[index] and not word.isalnum() and word not in "-/\"'":  # those four can lean either way
            _, before, after = natural(["x", word, "x"]).space_before
            spaces[index] &= before
            if index + 1 < len(words):
                spaces[index + 1] &= after
    return _Words(Sentence(tuple(words), tuple(spaces)), tuple(starts), tuple(ends[1:]))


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
    predicate_start: Offset = None,
    argument_start: Offset = None,
    *,
    where: str = "",
    beside: Iterable[tuple[str, Offset]] = (),
) -> Example:
    """Find a pair in its sentence. Offsets count characters from 0; `where` opens errors and is the example's id.

    An offset can split a word, so pairs that must share their word indices give each other's phrases as `beside`.
    """
    try:
        phrases = [(predicate, predicate_start), (argument, argument_start), *beside]
        cuts = sorted({cut for phrase, offset in phrases for cut in _cuts(sentence, phrase, offset)})
        words = _split(sentence, tuple(cuts)) if cuts else _split(sentence)
        if not words.starts:
            raise SprlError("the sentence is empty.")
        predicates = _places(sentence, words, "predicate", predicate, predicate_start)
        arguments = _places(sentence, words, "argument", argument, argument_start)
        # Only one `left` of "Those who left left" can be the predicate of "Those who left".
        pairs = [(p, a) for p, a in product(predicates, arguments) if p.stop <= a.start or a.stop <= p.start]
        if not pairs:
            raise SprlError(f"the argument {argument!r} overlaps the predicate {predicate!r}.")
        for name, phrase, spans in zip(PAIR_COLUMNS[1:], (predicate, argument), zip(*pairs, strict=True), strict=True):
            if len(places := sorted(set(spans), key=min)) > 1:
                raise SprlError(
                    f"the {name} {phrase!r} is in the sentence {len(places)} times: {_listed(words, places)}. "
                    f"Pick one by giving {name}_start, such as {words.starts[places[-1].start]}."
                )
    except SprlError as error:
        cause = str(error)
        raise SprlError(f"{where}: {cause}" if where else cause[0].upper() + cause[1:]) from None
    [(verb, phrase_words)] = pairs
    roles = {"ARG": tuple(phrase_words), "MOD": (), "PRED": tuple(verb), "OTHER": ()}
    return Example(words.sentence, verb, phrase_words, roles, id=where or "The input")


def example_from_row(row: Row) -> Example:
    """The pair in a row of a table that has `PAIR_COLUMNS`, and perhaps `OFFSET_COLUMNS`."""
    offsets = (row[name] for name in OFFSET_COLUMNS)
    return example_from_phrases(row.raw("sentence"), row["predicate"], row["argument"], *offsets, where=row.where)


def _number(offset: Offset) -> int | None:
    written = str(offset).removesuffix(".0")  # pandas writes 4.0 in a column that has blanks
    return int(written) if written.isdecimal() and len(written) < 10 else None


def _edges(text: str, phrase: str, offset: Offset) -> tuple[int, ...]:
    """Where the phrase starts and ends, if the text at its offset is exactly that."""
    start = _number(offset)
    return (start, start + len(phrase)) if start is not None and text.startswith(phrase, start) else ()


def _cuts(text: str, phrase: str, offset: Offset) -> Iterator[int]:
    """The phrase's edges that fall on a seam inside a word. `cat` is not in *cattle*, whatever its offset."""
    sentence, starts, ends = _split(text)
    for edge in _edges(text, phrase, offset):
        if (index := bisect_left(starts, edge) - 1) < 0 or edge >= ends[index]:
            continue
        word, within = text[starts[index] : ends[index]], edge - starts[index]
        is_contraction = (host := _CONTRACTION.match(word)) and host.end() == within
        # A script that searches for `we` finds it in *were* first.
        is_doubtful = word.lower() in _ALSO_WORDS and find_phrase(sentence.words, phrase)
        if _PUNCTUATION.fullmatch(word[within:]) or (is_contraction and not is_doubtful):
            yield edge


def _places(text: str, words: _Words, name: str, phrase: str, offset: Offset) -> list[range]:
    sentence, starts, ends = words
    if not split_words(phrase).words:
        raise SprlError(f"the {name} is empty.")
    if (edges := _edges(text, phrase, offset)) and edges[0] in starts and edges[1] in ends:
        return [range(starts.index(edges[0]), ends.index(edges[1]) + 1)]
    if not (places := find_phrase(sentence.words, phrase)):
        raise SprlError(f"the {name} {phrase!r} is not in the sentence as whole words, side by side.")
    if offset is None or str(offset) in MISSING:
        return places
    # An offset says which place is meant, so there letter case need not.
    places = find_phrase([word.casefold() for word in sentence.words], phrase.casefold()) or places
    if chosen := [place for place in places if starts[place.start] == _number(offset)]:
        return chosen
    raise SprlError(
        f"{name}_start is {offset}, but counting characters from 0, {phrase!r} starts {_listed(words, places)}."
    )


def _listed(words: _Words, places: list[range]) -> str:
    sentence, starts, _ = words

    def described(place: range) -> str:
        before, after = sentence.words[: place.start][-2:], sentence.words[place.stop :][:2]
        marked = f"[{' '.join(sentence.words[place.start : place.stop])}]"
        return f"at {starts[place.start]} ({' '.join([*before, marked, *after])})"

    return ", ".join(map(described, places[:10])) + ", ..." * (len(places) > 10)
