"""Finished runs side by side: which are seeds of one model, and how the models' test scores differ."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from sprl.data.example import Example
from sprl.errors import SprlError
from sprl.models.metrics import comparisons
from sprl.studies.bootstrap import intervals, resample, resampled_means
from sprl.studies.holm import holm

HUMAN, MAJORITY, YES = "rating against rating", "majority answer", "always yes"
BASELINES = {"human": HUMAN, "majority": MAJORITY, "yes": YES}
MEASURES = ("accuracy", "macro F1")
_SLICE = ["source", "voice", "measure"]


@dataclass(frozen=True)
class Entrant:
    name: str  # the run's
    model: str  # shared by the runs that differ only in their seed
    seed: int
    protocol: str
    examples: Sequence[Example]  # its test data
    predictions: pd.DataFrame


def common_test_data(entrants: Sequence[Entrant], shared: bool) -> pd.DataFrame:
    """The `id` and `property` of each test item. Runs must agree on all of them, unless the `shared` ones will do."""

    def items(entrant: Entrant) -> set[tuple]:
        return {
            (e.id, name, e.sentence.words, e.predicate, e.argument, tuple(sorted(ratings)))
            for e in entrant.examples
            for name, ratings in e.ratings.items()
        }

    sets = list(map(items, entrants))
    common = set.intersection(*sets)
    if not common or (not shared and any(found != common for found in sets)):
        listing = "".join(f"\n  {e.name}: {len(e.examples):,} pairs of {e.protocol}" for e in entrants)
        pairs = len({item[0] for item in common})
        advice = (
            f"Add --shared to compare them on the {pairs:,} pairs that all have." if common else "They share no pair."
        )
        raise SprlError(
            f"These runs were tested on different data, so their scores cannot be compared:{listing}\n{advice}"
        )
    return pd.DataFrame(sorted(item[:2] for item in common), columns=["id", "property"])


def compare_scores(entrants: Sequence[Entrant], items: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """`scores` by model, `by_property`, and paired `differences`. Draws resample sentences, and a model's seeds."""
    compared = [comparisons(entrant.predictions.merge(items)) for entrant in entrants]

    def resampled(system: str, floor: str) -> tuple[pd.DataFrame, pd.DataFrame]:
        runs = [rows[rows["system"] == system].assign(system=str(number)) for number, rows in enumerate(compared)]
        return _resampled_scores(pd.concat([*runs, compared[0].query("system in ['human', @floor]")]))

    overall, by_property = resampled("model", "majority")
    if all("tuned" in entrant.predictions for entrant in entrants):
        tuned = resampled("tuned", "yes")[0].rename("tuned {}".format, level="measure")
        overall = pd.concat([overall, tuned]).sort_index()

    members = defaultdict(list)
    for number, entrant in enumerate(entrants):
        members[entrant.model].append(str(number))
    models = list(members)
    members |= {label: [system] for system, label in BASELINES.items()}

    def summary(draws: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, pd.DataFrame]]:
        present = {model: runs for model, runs in members.items() if runs[0] in draws.index}
        means = {model: _over_seeds(draws, runs, seed) for seed, (model, runs) in enumerate(present.items(), 1)}
        spreads = {model: draws.loc[runs, 0].unstack(0).std(axis=1) for model, runs in present.items()}
        tables = {m: intervals(means[m]).assign(seeds=len(present[m]), seed_sd=spreads[m]) for m in present}
        return pd.concat(tables, names=["model"]).reset_index(), means

    scores, means = summary(overall)
    return {"scores": scores, "by_property": summary(by_property)[0], "differences": _differences(models, means)}


def _resampled_scores(compared: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each system's draws of accuracy and macro F1 by voice, and of accuracy by property."""
    answer, truth = compared["answer"].astype(int), compared["truth"].astype(int)
    rows = compared.assign(right=100 * (answer == truth), hits=200 * answer * truth, positives=answer + truth)
    by = ["system", "source", "voice"]
    hits, positives = (resampled_means(rows, value, [*by, "property"]) for value in ("hits", "positives"))
    measures = [resampled_means(rows, "right", by), (hits / positives).groupby(by).mean()]
    overall = pd.concat(dict(zip(MEASURES, measures, strict=True)), names=["measure"])
    by_property = resampled_means(rows[rows["voice"] == "all"], "right", ["system", "source", "property"])
    return overall.reorder_levels(["system", *_SLICE]).sort_index(), by_property


def _over_seeds(draws: pd.DataFrame, runs: list[str], seed: int) -> pd.DataFrame:
    weights = resample(len(runs), seed=seed) / len(runs)
    return sum(draws.loc[run] * weights[:, column] for column, run in enumerate(runs))


def _differences(models: list[str], means: dict[str, pd.DataFrame]) -> pd.DataFrame:
    tables = []
    for first, second in combinations(models, 2):
        gaps = means[first] - means[second]
        draws = gaps.iloc[:, 1:]
        tail = np.minimum((draws <= 1e-9).sum(axis=1), (draws >= -1e-9).sum(axis=1))
        p = (2 * (tail + 1) / (draws.count(axis=1) + 1)).clip(upper=1)
        tables.append(intervals(gaps).assign(first=first, second=second, p=p).reset_index())
    columns = [*_SLICE, "first", "second", "mean", "low", "high", "p", "p_holm"]
    if not tables:
        return pd.DataFrame(columns=columns)
    table = pd.concat(tables, ignore_index=True)
    return table.assign(p_holm=table.groupby(_SLICE)["p"].transform(holm))[columns]
