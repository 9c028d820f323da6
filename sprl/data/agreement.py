"""NounPP (Lakretz et al., 2019) and the verbs over which contributions are normalised."""

import csv
import io
import random
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from sprl.data.inflection import verb_forms
from sprl.data.originals import GITHUB, Published, read_published
from sprl.errors import SprlError

NUMBERS = ("singular", "plural")
CONDITIONS = ("singular_plural", "plural_singular")  # the subject's number, then the distractor's
SLOTS = ("determiner", "subject", "preposition", "second determiner", "distractor")

NOUNPP = Published(
    "nounpp.txt",
    "11fa7a669575c9e6006297314e74f0689f84047819fea127a4e1231ee965aa92",
    f"{GITHUB}/FAIRNS/Number_and_syntax_units_in_LSTM_LMs/3a6b54cd7b56256b50219fd1a5e31eddf2a4de00"
    "/datasets/NA_tasks/nounpp.txt",
)
VERB_LIST = Published(
    "all_VERBs.csv",
    "4bd2566d10e5d994cf7bbd437d87dd744cead87c304607646b2890eddd3133df",
    f"{GITHUB}/lucas-y-li/decomposing_transformers/c61f1c3056fe261afc590324616c5a3d33635451"
    "/transformers/decompose/number_agreement/all_VERBs.csv",
)
_ROW = (
    "a row has a six-word sentence that ends in its verb, a condition such as singular_plural, `correct` or `wrong`, "
    "and an id, in that order."
)

Verb = tuple[str, str]  # its forms, in the order of NUMBERS


@dataclass(frozen=True, slots=True)
class Item:
    id: str
    condition: str
    prefix: tuple[str, ...]  # a word for each of SLOTS
    verb: Verb


@dataclass(frozen=True)
class AgreementData:
    items: list[Item]
    verbs: list[Verb]  # the items' own are among them


def load_agreement(folder: str | None = None, per_condition: int | None = None, seed: int = 0) -> AgreementData:
    """The mismatched conditions, or a sample of each, from `folder` or else from the publishers."""
    if per_condition is not None and per_condition < 1:
        raise SprlError("--sample must be at least 1.")
    everything, items = read_nounpp(read_published(NOUNPP, folder)), []
    for condition in CONDITIONS:
        if not (found := [item for item in everything if item.condition == condition]):
            raise SprlError(f"{NOUNPP.name} has no sentences in the condition {condition}.")
        items += found if per_condition is None else random.Random(seed).sample(found, min(per_condition, len(found)))
    if not (verbs := present_tenses(read_verb_list(read_published(VERB_LIST, folder)))):
        raise SprlError(f"The WORD column of {VERB_LIST.name} has no English verb in its base form.")
    return AgreementData(items, sorted({*verbs, *(item.verb for item in everything)}))


def _rows(text: str, name: str) -> list[tuple[int, list[str]]]:
    """Numbered rows that are not blank. No cell of either file holds a comma, a semicolon or a tab."""
    lines = csv.reader(io.StringIO(text.replace("\t", ",").replace(";", ","), newline=None), skipinitialspace=True)
    try:
        rows = [(lines.line_num, [cell.strip() for cell in row]) for row in lines]
    except csv.Error as error:
        raise SprlError(f"{name}, line {lines.line_num}: {error}. Use the file as it was published.") from None
    return [(line, cells) for line, cells in rows if any(cells)]


def read_nounpp(text: str) -> list[Item]:
    """Minimal pairs, from rows of sentence, condition, `correct` or `wrong`, and id. A header is optional."""
    conditions = {f"{subject}_{distractor}" for subject in NUMBERS for distractor in NUMBERS}
    pairs = defaultdict(list)
    for line, cells in _rows(text, NOUNPP.name):
        sentence, condition, verdict, name = [*cells, "", "", ""][:4]
        words, condition, verdict = tuple(sentence.split()), condition.lower(), verdict.lower()
        if condition in conditions and verdict in ("correct", "wrong") and name and len(words) == len(SLOTS) + 1:
            pairs[name.lower()].append((verdict, condition, words[:-1], words[-1]))
        elif pairs or condition in conditions or verdict in ("correct", "wrong"):  # otherwise a title or a header
            raise SprlError(f"{NOUNPP.name}, line {line}: {_ROW}")
    if not pairs:
        raise SprlError(f"{NOUNPP.name} has no sentences: {_ROW}")
    items = []
    for name, rows in pairs.items():
        right, wrong = min(rows), max(rows)
        if len(rows) != 2 or right[0] == wrong[0] or right[1:3] != wrong[1:3] or right[3] == wrong[3]:
            raise SprlError(f"{NOUNPP.name}: {name} needs one correct and one wrong row, alike but for the verb.")
        verb = (right[3], wrong[3]) if right[1].startswith("singular") else (wrong[3], right[3])
        items.append(Item(name, right[1], right[2], verb))
    return items


def read_verb_list(text: str) -> list[str]:
    rows = [[cell.lower() for cell in cells] for _, cells in _rows(text, VERB_LIST.name)]
    header = next((index for index, cells in enumerate(rows) if "word" in cells), None)
    if header is None:
        raise SprlError(f"{VERB_LIST.name} has no column named WORD. Use the file as it was published.")
    column = rows[header].index("word")
    return [cells[column] for cells in rows[header + 1 :] if len(cells) > column]


def present_tenses(words: Iterable[str]) -> list[Verb]:
    """Both present forms of every base form. The published list has almost no -s forms, so its mean is a plural's."""
    forms = ((word, verb_forms(word).get("VBZ", (word,))[0]) for word in words)
    return [(singular, "are" if word == "be" else word) for word, singular in forms if singular != word]
