"""The proto-role paper's Figure 3: the roles' shares of the evidence, by partition layer."""

import pandas as pd

from sprl.report.findings import Findings
from sprl.report.span_plots import draw_shares
from sprl.report.spans import pair_shares, runaway_notes, sample_note, share_summary, with_groups


def layer_findings(table: pd.DataFrame) -> Findings:
    """Summarise and draw `layer_contributions`. Its rows are too many to save, so each pair's shares are saved."""
    grouped = with_groups(table)
    shares = pair_shares(grouped)
    summary = share_summary(grouped, shares, ["rule", "layer", "group"])
    summary.insert(2, "depth", summary["layer"] / (summary["layer"].max() + 1))  # so that models share an axis
    last = summary[summary["layer"] == summary["layer"].max()]
    return Findings(
        "Shares by partition layer",
        notes=[sample_note(table), *runaway_notes(table, summary)],
        tables={"shares_by_layer": summary, "pair_shares": shares, "curves": _curves(summary)},
        figures={"shares_by_layer": draw_shares(summary, "layer", "Partition layer")},
        captions={
            "shares_by_layer": "Each role's mean share of the four roles' evidence per token, when the split is made "
            "at the input of each block. Ribbons are 95% intervals from resampling sentences."
        },
        scalars={
            f"{row.rule}/{row.group}/last_layer_{row.span}_share": float("nan") if row.unstable else row.mean
            for row in last[last["span"].isin(["ARG", "PRED"])].itertuples()
        },
    )


def _curves(summary: pd.DataFrame) -> pd.DataFrame:
    """ARG's and PRED's stable shares with one name for each line, as W&B's line charts need them."""
    rows = summary[summary["span"].isin(["ARG", "PRED"]) & ~summary["unstable"]]
    lines = [f"{row.span}, {row.group}, {row.rule}" for row in rows.itertuples()]
    return pd.DataFrame({"line": lines, "depth": rows["depth"], "share": rows["mean"]})
