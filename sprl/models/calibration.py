"""What a probability is worth: where to put a property's threshold, and how often such answers are right."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from sprl.models.metrics import truths_of

BINS = 10


def single_ratings(predictions: pd.DataFrame) -> pd.DataFrame:
    """A row for each rating, with its `truth`: whether it is above 3."""
    rows = predictions.assign(truth=predictions["ratings"].map(truths_of)).explode("truth", ignore_index=True)
    return rows.astype({"truth": bool})


def best_thresholds(predictions: pd.DataFrame) -> dict[str, float]:
    """For each property, the probability above which saying yes gives the highest F1. With no yes to find, 0.5."""
    thresholds = {}
    for name, rows in single_ratings(predictions).groupby("property"):
        levels = rows.groupby("probability")["truth"].agg(["sum", "size"]).iloc[::-1].cumsum()
        best = int((2 * levels["sum"] / (levels["size"] + rows["truth"].sum())).argmax())
        midpoints = (levels.index + np.append(levels.index[1:], 0)) / 2
        thresholds[str(name)] = float(midpoints[best]) if rows["truth"].any() else 0.5
    return thresholds


def with_thresholds(predictions: pd.DataFrame, thresholds: Mapping[str, float]) -> pd.DataFrame:
    """Add the answers at these thresholds, as `tuned`. A property that has none keeps its usual answers."""
    if not thresholds:
        return predictions
    threshold = predictions["property"].map(thresholds)
    tuned = (predictions["probability"] > threshold).where(threshold.notna(), predictions["predicted"])
    return predictions.assign(threshold=threshold, tuned=tuned.astype(bool))


def reliability(predictions: pd.DataFrame) -> pd.DataFrame:
    """By source and tenth of the probability scale: the mean `probability`, and the share of ratings `observed` yes."""
    rows = single_ratings(predictions)
    rows["bin"] = (rows["probability"] * BINS).clip(upper=BINS - 1).astype(int)
    rows["error"] = (rows["probability"] - rows["truth"]) ** 2
    means = {"probability": ("probability", "mean"), "observed": ("truth", "mean"), "brier": ("error", "mean")}
    return rows.groupby(["source", "bin"]).agg(ratings=("truth", "size"), **means).reset_index()


def calibration(bins: pd.DataFrame) -> pd.DataFrame:
    """Each source's expected calibration error and Brier score, from its `reliability`."""
    errors = pd.DataFrame({"ece": (bins["probability"] - bins["observed"]).abs(), "brier": bins["brier"]})
    weights = bins["ratings"] / bins.groupby("source")["ratings"].transform("sum")
    return errors.mul(weights, axis=0).groupby(bins["source"]).sum().reset_index()
