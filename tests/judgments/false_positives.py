"""Measure how often the contrasts find an effect in noise: `python -m tests.judgments.false_positives`."""

import pandas as pd

from sprl.studies.judgments.statistics import contrasts, standardized
from tests.judgments.simulated import simulated_ratings

EXPERIMENTS = 100
NOISE = {
    "participants and items differ in level": {},
    "and in their response to each condition": {"slopes": 0.6},
    "and in their response to MOD alone": {"slopes": (0, 1, 0, 0)},
    "each condition, 16 participants, ratings near the ceiling": {"slopes": 0.6, "participants": 16, "centre": 4.5},
}

if __name__ == "__main__":
    for index, (name, settings) in enumerate(NOISE.items()):
        seeds = range(index * EXPERIMENTS, (index + 1) * EXPERIMENTS)
        tests = pd.concat({s: contrasts(standardized(simulated_ratings(s, **settings), "rating")) for s in seeds})
        with_finding = (tests["p_holm"] < 0.05).groupby(level=0).any().sum()
        print(
            f"{name}: p < 0.05 in {(tests['p'] < 0.05).mean():.1%} of {len(tests)} contrasts; "
            f"p_holm < 0.05 in {with_finding} of {EXPERIMENTS} experiments; {tests['p'].isna().sum()} not fitted",
            flush=True,
        )
