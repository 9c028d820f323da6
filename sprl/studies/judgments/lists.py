"""The sentences that people see, and the counterbalanced lists in which they see them.

The `_parts` columns hold a text in pieces, of which every second is shown in bold.
"""

import random
import re
from collections.abc import Sequence
from itertools import pairwise, product

import pandas as pd

from sprl.data.inflection import present_participle
from sprl.errors import SprlError
from sprl.studies.judgments.design import CLAIMS, CONDITIONS, POSITIONS, PRACTICE, PROPERTIES, QUESTION
from sprl.studies.judgments.pseudowords import regular_forms
from sprl.studies.judgments.words import ItemSet

# Model-written: the sentence in three parts, the argument asked about, the event and the property.
_PRACTICE = (
    (("The tall chef ", "chopped", " an onion."), "the tall chef", "chopping", "volition"),
    (("A plumber ", "repaired", " the old sink."), "the old sink", "repairing", "awareness"),
    (("The heavy storm ", "flooded", " a village."), "the heavy storm", "flooding", "instigation"),
    (("A wug ", "daxed", " the small blicket."), "the small blicket", "daxing", "sentient"),
)


def _stimuli(sets: Sequence[ItemSet]) -> pd.DataFrame:
    """Every item set in its eight conditions, in each of which one word is real and the other two are not."""
    rows = []
    for (number, item), position, condition in product(enumerate(sets, 1), POSITIONS, CONDITIONS):
        real_verb = condition == "PRED"
        verb, event = (item.past, present_participle(item.verb)) if real_verb else regular_forms(item.pseudo_verb)
        adjective = item.adjective if condition == "MOD" else item.pseudo_adjective
        noun = {"ANIMATE-ARG": item.animate, "INANIMATE-ARG": item.inanimate}.get(condition, item.pseudo_noun)
        phrase = f"{adjective} {noun}"
        before, after = (f"The {phrase}", item.name) if position == "subject" else (item.name, f"the {phrase}")
        rows.append((number, position, condition, (f"{before} ", verb, f" {after}."), f"the {phrase}", event))
    return pd.DataFrame(rows, columns=["item", "position", "condition", "sentence_parts", "argument", "event"])


def trial_lists(sets: Sequence[ItemSet], seed: int) -> pd.DataFrame:
    """A Latin square for each position: a list has each item in one condition, with each question on its own."""
    if len(sets) % len(CONDITIONS):
        raise SprlError(f"Counterbalancing needs a multiple of {len(CONDITIONS)} item sets, and there are {len(sets)}.")
    trials = _worded(_stimuli(sets).merge(pd.Series(PROPERTIES, name="property"), how="cross"))
    rotation = (trials["condition"].map(CONDITIONS.index) - (trials["item"] - 1)) % len(CONDITIONS)
    trials.insert(0, "list", trials["position"].map(POSITIONS.index) * len(CONDITIONS) + rotation + 1)
    trials.insert(1, "trial", [trial_id(*row) for row in trials[["item", "position", "condition", "property"]].values])
    generator = random.Random(seed)
    trials = trials.loc[[row for _, rows in trials.groupby("list") for row in _spaced_order(rows["item"], generator)]]
    trials.insert(1, "order", trials.groupby("list").cumcount() + 1)
    return trials.reset_index(drop=True)


def practice_trials() -> pd.DataFrame:
    trials = _worded(pd.DataFrame(_PRACTICE, columns=["sentence_parts", "argument", "event", "property"]))
    trials.insert(0, "trial", [f"{PRACTICE}_{number}" for number in range(1, len(trials) + 1)])
    return trials


def trial_id(item: int, position: str, condition: str, name: str) -> str:
    """A name that says what the trial is, in characters that survey platforms allow in a question's id."""
    return f"{position}_{item}_{condition}_{name}".lower().replace("-", "_")


def _worded(trials: pd.DataFrame) -> pd.DataFrame:
    questions = [
        [part.format_map(trial) for part in re.split(r"(\{\w+\})", QUESTION.format(CLAIMS[trial["property"]]))]
        for trial in trials.to_dict("records")
    ]
    return trials.drop(columns=["argument", "event"]).assign(
        sentence=trials["sentence_parts"].map("".join), question=list(map("".join, questions)), question_parts=questions
    )


def _spaced_order(items: pd.Series, generator: random.Random) -> list[int]:
    """A random order of the rows in which no item comes twice running. About one shuffle in twenty is such."""
    rows = list(items.items())
    while True:
        generator.shuffle(rows)
        if all(before[1] != after[1] for before, after in pairwise(rows)):
            return [row for row, _ in rows]
