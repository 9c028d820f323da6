"""The proto-role paper's footnote 9: how differently two properties use the spans."""

import numpy as np
import pandas as pd

from sprl.data.example import ROLES
from sprl.studies.bootstrap import resample

SMOOTHING = 1e-3  # of a property's mean evidence, so that the divergence does not depend on the logits' scale


def resampled_divergences(table: pd.DataFrame) -> pd.DataFrame:
    """KL(property ‖ other) in nats from one rule's `span_contributions`, with a column for each draw of sentences.

    A property is a distribution over (pair, role, sign). Column 0 is the observed divergence.
    """
    roles = table[table["span"].isin(ROLES)]
    wide = roles.pivot(index=["sentence_id", "id", "span"], columns="property", values=["positive", "negative"])
    cells = pd.concat([wide["positive"], wide["negative"]]).astype(float)
    cells += SMOOTHING * cells.mean() + np.finfo(np.float32).tiny
    weights = resample(table["sentence_id"].nunique())

    def totals(values: pd.DataFrame) -> np.ndarray:
        by_sentence = values.groupby(level="sentence_id", observed=True).sum()
        return weights @ by_sentence.to_numpy()

    # For unscaled p and q, KL = Σ p log(p / q) / Σ p − log(Σ p / Σ q). Each sum is a sum over sentences.
    with np.errstate(invalid="ignore"):  # a span that ran away may have overflowed
        mass, logs, divergences = totals(cells), np.log(cells), {}
        for column, name in enumerate(cells):
            own = mass[:, [column]]
            weighted = totals(logs.rsub(logs[name], axis=0).mul(cells[name], axis=0))
            divergences[name] = pd.DataFrame((weighted / own - np.log(own / mass)).T, index=list(cells))
    return pd.concat(divergences, names=["property", "other"]).clip(lower=0)  # rounding can leave −1e-16
