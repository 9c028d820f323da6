"""The tests of a scale. `grams` holds each layer's dot products of words."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from scipy import stats

from sprl.probes.scales import Draw, pick, project
from sprl.studies.bootstrap import resample

ALPHA = 0.05
MIN_RATED = 5  # verbs, for a correlation with people's durations
_EXACT_UP_TO = 8  # scipy's rule: the size of the smaller sample


def mann_whitney(high: np.ndarray, low: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Along the last axis, the AUC (U over the number of pairs: how often `high` is higher) and the two-sided p."""
    u, p = stats.mannwhitneyu(high, low, axis=-1)
    if high.ndim > 1 and min(high.shape[1], low.shape[1]) <= _EXACT_UP_TO:
        # A tie in any row has made scipy approximate them all.
        untied = np.diff(np.sort(np.c_[high, low])).all(1)
        if untied.any() and not untied.all():
            p[untied] = stats.mannwhitneyu(high[untied], low[untied], axis=1).pvalue
    return u / (high.shape[-1] * low.shape[-1]), p


def single_draw(grams: Sequence[np.ndarray], draw: Draw) -> pd.DataFrame:
    """The paper's test, by layer."""
    scores = np.concatenate([project(gram, draw) for gram in grams])
    high, low = scores[:, draw.high[0]], scores[:, draw.low[0]]
    auc, p = mann_whitney(high, low)
    u = auc * high.shape[1] * low.shape[1]
    return pd.DataFrame(
        {"layer": range(len(grams)), "difference": high.mean(1) - low.mean(1), "u": u, "auc": auc, "p": p}
    )


def many_draws(grams: Sequence[np.ndarray], real: Draw, shuffled: Draw, seed: int) -> pd.DataFrame:
    """By layer. For the interval each draw also resamples its held-out words, so it covers both kinds of luck."""
    draws = len(real.high)
    again = [_resampled(words, seed + offset) for offset, words in enumerate((real.high, real.low))]
    rows = []
    for layer, gram in enumerate(grams):
        scores, chance = project(gram, real), project(gram, shuffled)
        auc, p = mann_whitney(pick(scores, real.high), pick(scores, real.low))
        chance_auc, chance_p = mann_whitney(pick(chance, shuffled.high), pick(chance, shuffled.low))
        resampled_auc, _ = mann_whitney(*(pick(scores, words) for words in again))
        low, high = np.percentile(resampled_auc, [2.5, 97.5]) if draws > 1 else (np.nan, np.nan)
        rows.append(
            {
                "layer": layer,
                "auc": auc.mean(),
                "low": low,
                "high": high,
                "significant": np.mean(p < ALPHA),
                "separated": np.mean((p * len(grams) < ALPHA) & (auc > 0.5)),  # Bonferroni
                "shuffled_auc": chance_auc.mean(),
                "shuffled_significant": np.mean(chance_p < ALPHA),
                "draws": draws,
            }
        )
    return pd.DataFrame(rows)


def _resampled(words: np.ndarray, seed: int) -> np.ndarray:
    counts = resample(words.shape[1], len(words), seed)[1:].astype(int)
    return np.repeat(words.ravel(), counts.ravel()).reshape(words.shape)


def held_out_scores(scores: np.ndarray, draw: Draw) -> np.ndarray:
    """Each word's mean z-score over the draws in which it is no seed. The two classes' held-out words set the unit."""
    tested = pick(scores, np.c_[draw.high, draw.low])
    held_out = np.ones(scores.shape, bool)
    np.put_along_axis(held_out, np.c_[draw.high_seeds, draw.low_seeds], False, axis=1)
    with np.errstate(invalid="ignore", divide="ignore"):  # a word may be a seed in every draw
        z = (scores - tested.mean(1, keepdims=True)) / tested.std(1, keepdims=True)
        return z.sum(0, where=held_out) / held_out.sum(0)


def frequency_baseline(high: np.ndarray, low: np.ndarray) -> pd.DataFrame:
    """How well corpus frequency alone separates the classes, in whichever direction serves it better."""
    auc, p = mann_whitney(high, low)
    return pd.DataFrame({"auc": [max(auc, 1 - auc)], "p": [p], "commoner_end": ["high" if auc >= 0.5 else "low"]})


def duration_check(scores: pd.DataFrame, durations: Mapping[str, float]) -> pd.DataFrame:
    """By layer, Spearman's correlation of held-out durativity scores with how long people say the events last."""
    rated = scores[scores["scale"] == "durativity"].assign(human=lambda table: table["word"].map(durations))
    rows = [
        (layer, *stats.spearmanr(table["score"], table["human"]), len(table))
        for layer, table in rated.dropna(subset=["score", "human"]).groupby("layer")
        if len(table) >= MIN_RATED
    ]
    return pd.DataFrame(rows, columns=["layer", "spearman", "p", "verbs"])
