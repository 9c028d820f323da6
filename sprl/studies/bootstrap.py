"""The one bootstrap. It resamples clusters, such as sentences, because rows within one are not independent."""

import warnings
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pandas as pd
from scipy import sparse

DRAWS = 2000


@lru_cache(maxsize=1)  # a study asks for the same draws many times over
def resample(clusters: int, draws: int = DRAWS, seed: int = 0) -> np.ndarray:
    """(1 + draws, clusters): how often each draw takes each cluster. Row 0 is the data as they are."""
    counts = np.random.default_rng(seed).multinomial(clusters, np.full(clusters, 1 / clusters), size=draws)
    weights = np.vstack([np.ones(clusters), counts])
    weights.flags.writeable = False
    return weights


def resampled_means(
    table: pd.DataFrame, value: str, by: Sequence[str], cluster: str = "sentence_id", draws: int = DRAWS, seed: int = 0
) -> pd.DataFrame:
    """A row for each group and a column for each draw; column 0 is the observed mean.

    All groups share the draws, so differences and ratios of rows are paired. A draw that misses a group gives NaN.
    """
    groups = table.groupby(list(by), observed=True, dropna=False)
    cluster_of, clusters = pd.factorize(table[cluster], sort=True)
    cells, weights = (groups.ngroup().to_numpy(), cluster_of), resample(len(clusters), draws, seed).T

    def totals(values: np.ndarray) -> np.ndarray:
        return sparse.csr_array((values, cells), shape=(groups.ngroups, len(clusters))) @ weights

    with np.errstate(invalid="ignore"):
        means = totals(table[value].to_numpy(float)) / totals(np.ones(len(table)))
    return pd.DataFrame(means, index=groups.size().index)


def intervals(resampled: pd.DataFrame) -> pd.DataFrame:
    """The observed `mean` and 95% percentile bounds, `low` and `high`, of each row of draws."""
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):  # a row may be all NaN
        low, high = np.nanpercentile(resampled.to_numpy()[:, 1:], [2.5, 97.5], axis=1).reshape(2, -1)
    return pd.DataFrame({"mean": resampled[0], "low": low, "high": high})


def mean_intervals(table: pd.DataFrame, value: str, by: Sequence[str], cluster: str = "sentence_id") -> pd.DataFrame:
    """Each group's `mean`, `low`, `high` and number of `clusters`. One cluster gives no interval."""
    summary = intervals(resampled_means(table, value, by, cluster))
    summary["clusters"] = table.groupby(list(by), observed=True, dropna=False)[cluster].nunique()
    summary.loc[summary["clusters"] < 2, ["low", "high"]] = np.nan
    return summary.reset_index()
