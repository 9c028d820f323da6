"""A tidy table of predictions, and the scores that follow from it alone."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

import pandas as pd
import torch
from torch import Tensor
from torchmetrics.functional.classification import binary_accuracy, binary_cohen_kappa, binary_f1_score

from sprl.data.example import UNKNOWN, Example
from sprl.models.classifier import is_positive, probability
from sprl.models.loss import rating_counts

ALL = "all"
_GROUP = ["source", "voice", "system", "property"]


def majority_answers(train: Sequence[Example], properties: Sequence[str]) -> dict[str, bool]:
    """Whether most of each property's training ratings are above 3."""
    low, middle, high = rating_counts(train, properties).sum(0).T
    return dict(zip(properties, (high > low + middle).tolist(), strict=True))


def prediction_rows(examples: Sequence[Example], logits: Tensor, majority: dict[str, bool]) -> Iterator[dict[str, Any]]:
    """A row for each pair and rated property. `majority` lists the properties in the logits' order."""
    probabilities, decisions = probability(logits).tolist(), is_positive(logits).tolist()
    for example, its_probabilities, its_decisions in zip(examples, probabilities, decisions, strict=True):
        for name, chance, decision in zip(majority, its_probabilities, its_decisions, strict=True):
            if ratings := example.ratings.get(name):
                yield {
                    "id": example.id,
                    "sentence_id": example.sentence_id,
                    "source": example.source,
                    "voice": example.voice,
                    "position": example.position,
                    "generated": example.generated,
                    "property": name,
                    "probability": chance,
                    "predicted": decision,
                    "majority": majority[name],
                    "ratings": " ".join(map(str, ratings)),
                }


def prediction_table(rows: Sequence[dict[str, Any]]) -> pd.DataFrame:
    return pd.DataFrame(rows).sort_values(["id", "property"], ignore_index=True)


def truths_of(ratings: object) -> list[bool]:
    """Whether each rating in a prediction's cell is above 3."""
    return [int(rating) > 3 for rating in str(ratings).split()]


def comparisons(predictions: pd.DataFrame) -> pd.DataFrame:
    """A row for each `answer` that a system gave and each rating that it is held against, the `truth`.

    The systems are the model, the majority baseline and `human`, which is one of a pair's ratings against another.
    Predictions that have been given thresholds add `tuned`, and its baseline `yes`: tuned for F1, a model that knows
    nothing always says yes. Each row appears under its voice and again under `all`.
    """
    rows = []
    for row in predictions.itertuples():
        truths = truths_of(row.ratings)
        answers = [("model", row.predicted, truth) for truth in truths]
        if hasattr(row, "tuned"):
            answers += [("tuned", row.tuned, truth) for truth in truths] + [("yes", True, truth) for truth in truths]
        answers += [("human", first, second) for first, second in combinations(truths, 2)]
        answers += [("majority", row.majority, truth) for truth in truths]
        rows += [
            (row.sentence_id, row.source, voice, system, row.property, answer, truth)
            for voice in ([ALL] if row.voice == UNKNOWN else [ALL, row.voice])
            for system, answer, truth in answers
        ]
    return pd.DataFrame(rows, columns=["sentence_id", *_GROUP, "answer", "truth"])


def overall_accuracy(predictions: pd.DataFrame) -> float:
    """The model's accuracy in percent over every rating of every source and voice, which picks the best checkpoint."""
    return _measures(comparisons(predictions).query("system == 'model' and voice == @ALL"))["accuracy"]


def _measures(rows: pd.DataFrame) -> dict[str, float]:
    answer, truth = (torch.tensor(rows[column].to_numpy(int)) for column in ("answer", "truth"))
    any_positive = bool(answer.any() or truth.any())  # torchmetrics would report an undefined F1 as 0
    return {
        "accuracy": 100 * binary_accuracy(answer, truth).item(),
        "f1": 100 * binary_f1_score(answer, truth).item() if any_positive else float("nan"),
        "kappa": binary_cohen_kappa(answer, truth).item(),
        "ratings": len(rows),
    }


def scores(compared: pd.DataFrame) -> pd.DataFrame:
    """Accuracy, positive-class F1 (both in percent) and Cohen's kappa by source, voice, system and property.

    Under the property `all`, accuracy and `f1` pool every rating, which makes that the micro F1, while `macro_f1` and
    kappa average the properties for which they are defined. Pooled, kappa would reward knowing the base rates.
    """
    table = []
    for group, rows in compared.groupby(_GROUP[:-1]):
        each = pd.DataFrame({"property": name, **_measures(part)} for name, part in rows.groupby("property"))
        pooled = {"property": ALL, **_measures(rows), "macro_f1": each["f1"].mean(), "kappa": each["kappa"].mean()}
        table += [dict(zip(_GROUP, group, strict=False)) | row for row in [pooled, *each.to_dict("records")]]
    return pd.DataFrame(table)[[*_GROUP, "accuracy", "f1", "macro_f1", "kappa", "ratings"]]
