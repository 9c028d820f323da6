"""Measure how often the contrasts find an effect in noise: `python -m tests.judgments.false_positives`."""

import pandas as pd

from sprl.studies.judgments.statistics import contrasts, standardized
from tests.judgments.simulated import simulated_ratings

# What participants and items differ in, the seeds of the experiments, and their settings.
NOISE = [
    ("level", range(100), {}),
    ("response to each condition", range(100, 130), {"slopes": 0.6}),
    ("response to the baseline alone", range(200, 230), {"slopes": (0, 0, 1, 0)}),
    ("each condition, 16 raters near the ceiling", range(300, 330), {"slopes": 0.6, "participants": 16, "centre": 4.5}),
]

if __name__ == "__main__":
    for name, seeds, settings in NOISE:
        tests = pd.concat({s: contrasts(standardized(simulated_ratings(s, **settings), "rating")) for s in seeds})
        with_finding = (tests["p_holm"] < 0.05).groupby(level=0).any().sum()
        print(
            f"{name}: p < 0.05 in {(tests['p'] < 0.05).mean():.1%} of {len(tests)} contrasts; "
            f"p_holm < 0.05 in {with_finding} of {len(seeds)} experiments; {tests['p'].isna().sum()} not fitted",
            flush=True,
        )
