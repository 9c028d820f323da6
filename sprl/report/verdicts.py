"""How an interval decides a claim. Every effect is a ratio, and a claim is the range in which the ratio should lie."""

from collections.abc import Sequence
from math import inf
from typing import Any

import numpy as np
import pandas as pd

from sprl.report.spans import UNSTABLE_ABOVE
from sprl.studies.bootstrap import intervals, resampled_means

Range = tuple[float, float]

MARGIN = 1.25  # two means within this factor of each other count as alike
ABOVE, BELOW, AT_LEAST, ALIKE = (1.0, inf), (0.0, 1.0), (1 / MARGIN, inf), (1 / MARGIN, MARGIN)
MIN_SENTENCES = 20  # with fewer, a percentile interval of skewed values is far too narrow
SUPPORTED, CONTRADICTED, INCONCLUSIVE = "supported", "contradicted", "inconclusive"
UNSTABLE, TOO_FEW, NO_DATA = NO_VERDICT = ("unstable", "too few sentences", "no such pairs")


def verdict(low: float, high: float, claimed: Range, sentences: int, unstable: bool) -> str:
    """Supported if the interval lies inside the claimed range, and contradicted if it lies wholly outside."""
    if unstable:
        return UNSTABLE
    if sentences < MIN_SENTENCES:
        return TOO_FEW if sentences else NO_DATA
    if (claimed[0] < low or claimed[0] == 0 <= low) and high < claimed[1]:
        return SUPPORTED
    return CONTRADICTED if high < claimed[0] or low > claimed[1] else INCONCLUSIVE


def range_text(claimed: Range) -> str:
    low, high = claimed
    return f"> {low:g}" if high == inf else f"< {high:g}" if low == 0 else f"{low:g} to {high:g}"


def ratio(above: Sequence[pd.DataFrame], below: Sequence[pd.DataFrame]) -> dict[str, Any]:
    """The product of the mean `value`s of the tables above, over that of the tables below, on shared draws.

    `sentences` is that of the smallest table. A row from an unstable panel makes the ratio `unstable`.
    """
    parts = [*above, *below]
    about = {
        "sentences": min(part["sentence_id"].nunique() for part in parts),
        "unstable": any(part["unstable"].any() or part["runaway"].mean() > UNSTABLE_ABOVE for part in parts),
    }
    if not about["sentences"]:
        return {"mean": np.nan, "low": np.nan, "high": np.nan, **about}
    stacked = pd.concat(part[["sentence_id", "value"]].assign(part=number) for number, part in enumerate(parts))
    means = resampled_means(stacked, "value", ["part"]).to_numpy()
    with np.errstate(all="ignore"):  # the cap keeps a ratio over zero in order among the draws
        draws = np.minimum(means[: len(above)].prod(0) / means[len(above) :].prod(0), np.finfo(np.float32).max)
    effect = intervals(pd.DataFrame([draws])).iloc[0].to_dict()
    return effect | about | ({"low": np.nan, "high": np.nan} if about["sentences"] < 2 else {})
