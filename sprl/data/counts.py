"""How many pairs a data set has of each kind."""

from collections import Counter
from itertools import product

import pandas as pd

from sprl.data.example import SPLITS, RatedData

_CELL = ["source", "split", "voice", "position"]


def count_pairs(data: RatedData) -> pd.DataFrame:
    """A row for each source, split, voice and position, with its pairs, the generated ones, and their ratings."""
    sources = sorted({example.source for examples in data.splits.values() for example in examples})
    cells = product(sources, SPLITS, ("active", "passive"), ("subject", "object"))
    counts = {cell: Counter(pairs=0, generated=0, ratings=0) for cell in cells}
    for split, examples in data.splits.items():
        for example in examples:
            cell = counts[example.source, split, example.voice, example.position]
            cell.update(pairs=1, generated=int(example.generated), ratings=max(map(len, example.ratings.values())))
    return pd.DataFrame([dict(zip(_CELL, cell, strict=True), **count) for cell, count in counts.items()])


def table_4(counts: pd.DataFrame, unit: str) -> pd.DataFrame:
    """One column of `count_pairs`, with voice and position across as in the proto-role paper."""
    named = counts.assign(source=counts["source"].str.upper(), kind=counts["voice"] + " " + counts["position"])
    wide = named.pivot_table(unit, ["source", "split"], "kind", aggfunc="sum", sort=False)
    return wide.reset_index().rename_axis(columns=None)


def skipped_passives(data: RatedData) -> pd.DataFrame:
    """A row for each reason, and a column of predicates for each source."""
    accounts = data.provenance["sources"].items()
    skipped = {source.upper(): account["passives"]["skipped"] for source, account in accounts if account["passives"]}
    return pd.DataFrame(skipped).fillna(0).astype(int).reset_index(names="reason")
