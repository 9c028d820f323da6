"""Simulated ratings. No person gave them."""

import numpy as np
import pandas as pd

from sprl.studies.judgments.design import CONDITIONS, POSITIONS, PROPERTIES


def simulated_ratings(
    seed, effects=None, participants=62, items=16, intercepts=0.5, slopes=0.0, centre=3.0, properties=PROPERTIES
):
    """Five-point ratings in the experiment's design, rounded from a latent score with unit residual variance.

    `effects` shifts that score by (position, property, condition). `intercepts` is the spread of participants' and
    items' own levels, and `slopes` that of their own response to each condition: one number, or one a condition.
    """
    generator = np.random.default_rng(seed)
    person, item, question = np.indices((participants, items, len(properties))).reshape(3, -1)
    position, condition = person % 2, (person // 2 + item) % 4
    table = pd.DataFrame(
        {
            "participant": [f"simulated-{number}" for number in person],
            "item": item + 1,
            "position": np.take(POSITIONS, position),
            "property": np.take(properties, question),
            "condition": np.take(CONDITIONS, condition),
        }
    )
    latent = centre + generator.normal(size=len(table))
    for level, count in ((person, participants), (item, items)):
        shape = (count, 2, len(properties), 4)
        own = intercepts * generator.normal(size=(*shape[:3], 1)) + np.asarray(slopes) * generator.normal(size=shape)
        latent += own[level, position, question, condition]
    for cell, shift in (effects or {}).items():
        latent += shift * (table[["position", "property", "condition"]] == list(cell)).all(axis=1).to_numpy()
    return table.assign(rating=latent.round().clip(1, 5).astype(int))


def pair(table, condition="MOD"):
    """One contrast's rows, with the condition coded as in the model."""
    rows = table[(table["position"] == "subject") & table["condition"].isin([condition, "ANIMATE-ARG"])]
    return rows.assign(x=np.where(rows["condition"] == condition, 0.5, -0.5))
