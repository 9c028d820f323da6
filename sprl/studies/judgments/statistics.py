"""From people's ratings or a model's contributions to z-scores, condition means and contrasts."""

import numpy as np
import pandas as pd

from sprl.studies.holm import holm
from sprl.studies.judgments.design import BASELINE, CELL, CONDITIONS, LEVELS, PANEL
from sprl.studies.judgments.mixed import fit_crossed


def standardized(table: pd.DataFrame, value: str) -> pd.DataFrame:
    """The table with `z`: `value` as a z-score within its position and property, or 0 where all values are equal."""
    table = table.astype({name: pd.CategoricalDtype(levels, ordered=True) for name, levels in LEVELS.items()})
    panels = table.groupby(PANEL, observed=True)[value]
    z = (table[value] - panels.transform("mean")) / panels.transform("std")
    return table.assign(z=z.mask(panels.transform("nunique") == 1, 0.0))


def condition_means(scores: pd.DataFrame, first: str, second: str) -> pd.DataFrame:
    """Each cell's mean `z`, with a 95% interval that allows for both of the crossed factors that were sampled."""
    rows = []
    for cell, group in scores.groupby(CELL, observed=True):
        fit = fit_crossed(group["z"], group[first], group[second])
        summary, mean = fit.summary(), group["z"].mean()
        bounds = {"low": summary["low"], "high": summary["high"], "fit": fit.status}
        mean = mean if np.isnan(fit.estimate) else fit.estimate
        rows.append({**dict(zip(CELL, cell, strict=True)), "mean": mean, **bounds, "n": len(group)})
    return pd.DataFrame(rows)


def contrasts(scores: pd.DataFrame) -> pd.DataFrame:
    """Each condition minus the baseline, by position and property, with `p_holm` adjusted over all of them.

    Each pair of conditions has its own model: pooled, one condition's variance would set the others' errors.
    """
    rows = []
    for panel, group in scores.groupby(PANEL, observed=True):
        for condition in (name for name in CONDITIONS if name != BASELINE):
            pair = group[group["condition"].isin([condition, BASELINE])]
            slope = np.where(pair["condition"] == condition, 0.5, -0.5)
            fit = fit_crossed(pair["z"], pair["participant"], pair["item"], slope)
            rows.append({**dict(zip(CELL, (*panel, condition), strict=True)), **fit.summary(), "n": len(pair)})
    table = pd.DataFrame(rows)
    table.insert(table.columns.get_loc("p") + 1, "p_holm", holm(table["p"]))
    return table


def correlations(paired: pd.DataFrame) -> pd.DataFrame:
    """Pearson's `r` between each source's `mean` and `people`, over the cells of each position and of both.

    Cells share their items and their standardization, so they support no test or interval.
    """
    rows = []
    for source, cells in paired.groupby("source", sort=False):
        parts = dict(list(cells.groupby("position", observed=True, sort=False)))
        for position, part in (parts | {"both": cells} if len(parts) > 1 else parts).items():
            unstable = part["unstable"].any()
            has_spread = len(part) > 2 and (part[["mean", "people"]].nunique() > 1).all()
            r = part["mean"].corr(part["people"]) if has_spread and not unstable else np.nan
            rows.append((source, position, r, len(part), unstable))
    return pd.DataFrame(rows, columns=["source", "position", "r", "cells", "unstable"])
