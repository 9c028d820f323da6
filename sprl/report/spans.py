"""Summaries of a table of span contributions, which every figure and claim about spans is built on."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from sprl.data.example import PROTO_AGENT, PROTO_PATIENT, ROLES
from sprl.studies.bootstrap import mean_intervals

AGENT, PATIENT, UNGROUPED = GROUPS = ("proto-agent", "proto-patient", "ungrouped")
PLACES = ("agent", "patient")
UNSTABLE_ABOVE = 0.05  # the fraction of a panel's spans that may run away
UNSTABLE_NOTE = f"Where over {UNSTABLE_ABOVE:.0%} of spans ran away, results are marked unstable and support nothing."

_GROUP_OF = dict.fromkeys(PROTO_AGENT, AGENT) | dict.fromkeys(PROTO_PATIENT, PATIENT)
_PLACES = {
    ("active", "subject"): "agent",
    ("passive", "object"): "agent",
    ("active", "object"): "patient",
    ("passive", "subject"): "patient",
}


def group_of(property_: str) -> str:
    return _GROUP_OF.get(property_, UNGROUPED)


def by_group_then_name(properties: Iterable[str]) -> list[str]:
    return sorted(set(properties), key=lambda name: (GROUPS.index(group_of(name)), name))


def with_groups(table: pd.DataFrame) -> pd.DataFrame:
    """Add each property's `group`."""
    return table.assign(group=pd.Categorical(table["property"].map(group_of), categories=GROUPS))


def in_place(table: pd.DataFrame, place: str) -> pd.Series:
    """Which rows are in "agent" position (active subjects, passive objects) or in "patient" position (the others)."""
    cells = [cell for cell, its_place in _PLACES.items() if its_place == place]
    matches = [(table["voice"] == voice) & (table["position"] == position) for voice, position in cells]
    return matches[0] | matches[1]


def cells_of(table: pd.DataFrame) -> list[tuple[str, str]]:
    """The (voice, position) pairs that occur, with the two of each grammatical role side by side."""
    present = list(table[["voice", "position"]].drop_duplicates().itertuples(index=False, name=None))
    return [cell for cell in dict.fromkeys([*_PLACES, *present]) if cell in present]


def with_stability(summary: pd.DataFrame, table: pd.DataFrame, panel: Sequence[str]) -> pd.DataFrame:
    """Add the fraction of each panel's spans that ran away, and whether that makes it `unstable`."""
    runaway = table.groupby(list(panel), observed=True)["runaway"].mean().reset_index()
    marked = summary.rename(columns={"clusters": "sentences"}).merge(runaway, on=list(panel))
    return marked.assign(unstable=marked["runaway"] > UNSTABLE_ABOVE)


def with_panel_stability(table: pd.DataFrame, panel: Sequence[str] = ("rule", "voice", "position")) -> pd.DataFrame:
    """Mark the contributions themselves as `unstable` where their panel is, by default in Figure 2."""
    return table.assign(
        unstable=table.groupby(list(panel), observed=True)["runaway"].transform("mean") > UNSTABLE_ABOVE
    )


def evidence_summary(table: pd.DataFrame, panel: Sequence[str], signs: Sequence[str]) -> pd.DataFrame:
    """The mean and interval of each span's evidence of each sign, in each panel."""
    by_sign = [mean_intervals(table, sign, [*panel, "span"]).assign(sign=sign) for sign in signs]
    summary = pd.concat(by_sign, ignore_index=True)[[*panel, "span", "sign", "mean", "low", "high", "clusters"]]
    return with_stability(summary, table, panel)


def pair_shares(table: pd.DataFrame) -> pd.DataFrame:
    """Each role's `share` of the four roles' evidence, for each pair, rule, layer and group of properties.

    Shares are taken within one pair and property and then averaged, so no pair weighs more than another. An empty
    span has a share of 0. `table` has a `group` column.
    """
    roles = table[table["span"].isin(ROLES)]
    keys = ["id", "sentence_id", "rule", "layer", "group"]
    cases = roles.groupby([*keys, "property"], observed=True)
    sizes = np.zeros((cases.ngroups, len(ROLES)))
    # The bounds keep every pair: a span that overflowed takes the whole, and spans with no evidence share alike.
    size = (roles["positive"] + roles["negative"]).fillna(np.inf).clip(1e-30, 1e30)
    sizes[cases.ngroup(), pd.Index(ROLES).get_indexer(roles["span"])] = size
    shares = pd.DataFrame(sizes / sizes.sum(1, keepdims=True), cases.size().index, ROLES)
    long = shares.groupby(keys, observed=True).mean().reset_index().melt(keys, var_name="span", value_name="share")
    return long.assign(span=pd.Categorical(long["span"], categories=ROLES))


def share_summary(table: pd.DataFrame, shares: pd.DataFrame, panel: Sequence[str]) -> pd.DataFrame:
    """The mean and interval of each role's share in each panel. `shares` is `pair_shares(table)`."""
    summary = mean_intervals(shares, "share", [*panel, "span"])
    return with_stability(summary, table[table["span"].isin(ROLES)], panel)


def sample_note(table: pd.DataFrame) -> str:
    return f"Pairs: {table['id'].nunique():,}. Sentences: {table['sentence_id'].nunique():,}."


def runaway_notes(table: pd.DataFrame, summary: pd.DataFrame) -> list[str]:
    """How many spans ran away under each rule, and what follows for the summary."""
    fractions = table.groupby("rule", observed=True)["runaway"].mean()
    notes = [f"Under {rule}, {part:.2%} of spans ran away." for rule, part in fractions.items() if part]
    return [*notes, UNSTABLE_NOTE] if summary["unstable"].any() else notes
