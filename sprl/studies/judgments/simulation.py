"""The model's side: real words throughout, with GCD-T in place of pseudo-words to set each one's part apart."""

from collections.abc import Sequence
from itertools import product

import pandas as pd

from sprl.data.example import Example
from sprl.data.spacing import natural
from sprl.errors import SprlError
from sprl.models.classifier import Classifier
from sprl.studies.contributions import RULES, span_contributions
from sprl.studies.judgments.design import CELL, POSITIONS, PROPERTIES
from sprl.studies.judgments.words import ItemSet
from sprl.studies.spread import Spread, here

_NOUNS = ("animate", "inanimate")


def crossed_examples(sets: Sequence[ItemSet]) -> tuple[list[Example], pd.DataFrame]:
    """Each set's verb and name with each set's adjective and nouns, and a table in which their ids are row numbers."""
    rows = pd.DataFrame(
        product(range(1, len(sets) + 1), range(1, len(sets) + 1), POSITIONS, _NOUNS),
        columns=["verb_item", "argument_item", "position", "noun"],
    )
    examples = [
        _example(sets[verb - 1], sets[argument - 1], position, noun, str(row))
        for row, verb, argument, position, noun in rows.itertuples()
    ]
    return examples, rows


def model_ratings(
    classifier: Classifier, sets: Sequence[ItemSet], rules: Sequence[str] = RULES, spread: Spread = here
) -> pd.DataFrame:
    """A signed per-token `contribution` for each rule, crossed set, position, property and condition."""
    if not set(PROPERTIES) & set(classifier.properties):
        raise SprlError(f"The experiment asks about {', '.join(PROPERTIES)}, and this model labels none of them.")
    examples, described = crossed_examples(sets)
    spans = span_contributions(classifier, examples, rules, spread=spread)
    spans = spans[spans["property"].isin(PROPERTIES) & spans["span"].isin(["ARG", "MOD", "PRED"])]
    spans = spans.astype({"id": int, "span": str, "property": str, "rule": str, "contribution": float})
    spans = spans.drop(columns="position").join(described, on="id")
    is_argument = spans["span"] == "ARG"
    spans["condition"] = spans["span"].mask(is_argument, spans["noun"].str.upper() + "-ARG")
    # The verbs want animate subjects, so "The wise book wanted Kim" says nothing of its verb or adjective.
    is_anomalous = (spans["position"] == "subject") & (spans["noun"] == "inanimate")
    cells = spans[is_argument | ~is_anomalous].groupby(["rule", *CELL, "verb_item", "argument_item"], sort=False)
    return cells.agg({"contribution": "mean", "growth": "max", "runaway": "any"}).reset_index()


def _example(of_verb: ItemSet, of_argument: ItemSet, position: str, noun: str, row: str) -> Example:
    phrases = {
        "article": "The" if position == "subject" else "the",
        "adjective": of_argument.adjective,
        "noun": getattr(of_argument, noun),
        "verb": of_verb.past,
        "name": of_verb.name,
    }
    order = list(phrases) if position == "subject" else ["name", "verb", "article", "adjective", "noun"]
    words: list[str] = []
    places = {}
    for part in order:
        places[part] = range(len(words), len(words) + len(phrases[part].split()))
        words += phrases[part].split()
    roles = {
        "ARG": (*places["article"], *places["noun"]),
        "MOD": tuple(places["adjective"]),
        "PRED": tuple(places["verb"]),
        "OTHER": (),  # the name is in no condition, and an empty span costs nothing
    }
    argument = range(places["article"].start, places["noun"].stop)
    return Example(natural([*words, "."]), places["verb"], argument, roles, id=row, voice="active", position=position)
