"""The item sets' words. Those in `words.csv`, which users can replace, are model-written."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from sprl.data.inflection import verb_forms
from sprl.data.tables import Row, read_rows
from sprl.errors import SprlError
from sprl.studies.judgments.pseudowords import pseudo_words

PACKAGED = Path(__file__).with_name("words.csv")
REAL = ("name", "verb", "adjective", "animate", "inanimate")
PSEUDO = ("pseudo_verb", "pseudo_adjective", "pseudo_noun")
MAX_SETS = 64  # a model reads every verb with every argument
MAX_CHARACTERS = 40


@dataclass(frozen=True)
class ItemSet:
    name: str
    verb: str  # the base form
    past: str
    adjective: str
    animate: str
    inanimate: str
    pseudo_verb: str
    pseudo_adjective: str
    pseudo_noun: str


def read_sets(path: str | Path | None = None) -> list[ItemSet]:
    """One item set a row. Pseudo-words that the table does not give are blank."""
    sets: list[ItemSet] = []
    first_row: dict[tuple[str, str], int] = {}
    for row in read_rows(path or PACKAGED, REAL):
        if len(sets) == MAX_SETS:
            raise SprlError(f"{row.where}: an experiment has at most {MAX_SETS} item sets.")
        words = {column: _word(row, column) for column in (*REAL, "past", *PSEUDO)}
        for column in (*REAL, *PSEUDO):
            key = ("pseudo" if column in PSEUDO else column, words[column].casefold())
            if words[column] and key in first_row:
                raise SprlError(f"{row.where}: {words[column]!r} is in row {first_row[key]} already. Use a word once.")
            first_row[key] = row.number
        sets.append(ItemSet(**{**words, "past": words["past"] or _past(row, words["verb"])}))
    return sets


def with_pseudo_words(sets: Sequence[ItemSet], seed: int) -> list[ItemSet]:
    """Fill the blank pseudo-words."""
    fresh = pseudo_words(seed, taken=[word for item in sets for word in asdict(item).values()])
    return [replace(item, **{column: getattr(item, column) or next(fresh) for column in PSEUDO}) for item in sets]


def _word(row: Row, column: str) -> str:
    word = " ".join(row[column].split())
    if not word and column in REAL:
        raise SprlError(f"{row.where}: the {column} is missing. Every row needs all of: {', '.join(REAL)}.")
    if not word.isprintable():
        raise SprlError(f"{row.where}: the {column} {word!r} holds an invisible character. Type it again.")
    if len(word) > MAX_CHARACTERS:
        raise SprlError(f"{row.where}: the {column} is longer than {MAX_CHARACTERS} characters.")
    # Spreadsheets capitalize what is typed in a cell, and a capital would change a model's tokens.
    return word[:1].upper() + word[1:] if column == "name" else word.lower()


def _past(row: Row, verb: str) -> str:
    lemma, space, particle = verb.partition(" ")
    if not (forms := verb_forms(lemma)):
        raise SprlError(
            f"{row.where}: the dictionary has no verb {lemma!r}. Give the base form (want, not wanted), "
            "and the past tense of a rare verb in a column named past."
        )
    return forms["VBD"][0] + space + particle
