"""The proto-role paper's Figure 2: each span's evidence for and against a property, by voice and position."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from sprl.data.example import ROLES, UNKNOWN
from sprl.report.findings import Findings
from sprl.report.span_plots import add_legend, draw_bars, finish_panel, spans_in
from sprl.report.spans import (
    GROUPS,
    UNGROUPED,
    by_group_then_name,
    cells_of,
    evidence_summary,
    pair_shares,
    runaway_notes,
    sample_note,
    share_summary,
    with_groups,
)
from sprl.report.style import COLUMN, NEGATIVE, PAGE, POSITIVE, SPAN_COLOURS, panels, styled

_SIGNS = {"negative": NEGATIVE, "positive": POSITIVE}
_INTERVALS = (
    "Lines are 95% intervals from resampling sentences, whose number is in brackets. "
    "CONTROL is one word outside all four roles."
)


def contribution_findings(table: pd.DataFrame, property_figures: bool = False) -> Findings:
    """Summarise and draw `span_contributions`. Figures by property are slow to draw, so they are asked for."""
    grouped = with_groups(table)
    by_group = evidence_summary(grouped, ["rule", "group", "voice", "position"], list(_SIGNS))
    by_property = evidence_summary(grouped, ["rule", "property", "voice", "position"], list(_SIGNS))
    shares = share_summary(grouped, pair_shares(grouped), ["rule", "group"])
    findings = Findings(
        "Span contributions",
        notes=[sample_note(table), *runaway_notes(table, by_group)],
        tables={"shares": shares, "by_group": by_group, "by_property": by_property, "contributions": table},
        captions={"shares": "Each role's mean share of the four roles' evidence per token, with its 95% interval."},
        scalars=_scalars(grouped),
        shown=("shares",),
    )
    for rule in table["rule"].unique():
        findings.figures[f"evidence_{rule}"] = _draw_groups(by_group[by_group["rule"] == rule])
        findings.captions[f"evidence_{rule}"] = f"Mean evidence per token under {rule}. {_INTERVALS}"
        if property_figures:
            findings.figures[f"properties_{rule}"] = _draw_properties(by_property[by_property["rule"] == rule])
            findings.captions[f"properties_{rule}"] = f"Evidence for each property under {rule}. {_INTERVALS}"
    return findings


def _scalars(table: pd.DataFrame) -> dict[str, float]:
    """Over all properties, so that any model has them. A bare number cannot be marked, so an unstable one is NaN."""
    shares = share_summary(table, pair_shares(table.assign(group=UNGROUPED)), ["rule"])
    stable = shares[~shares["unstable"]].set_index(["rule", "span"])["mean"]
    scalars: dict[str, float] = {}
    for rule, runaway in table.groupby("rule", observed=True)["runaway"].mean().items():
        scalars |= {f"{rule}/{span}_share": float(stable.get((rule, span), np.nan)) for span in ROLES}
        scalars[f"{rule}/runaway"] = float(runaway)
    return scalars


def _title(voice: str, position: str, rows: pd.DataFrame) -> str:
    cell = "no tree" if voice == position == UNKNOWN else f"{voice} {position}"
    return f"{cell} ({rows['sentences'].max()})"


@styled
def _draw_groups(summary: pd.DataFrame) -> Figure:
    cells, spans = cells_of(summary), spans_in(summary)
    groups = [group for group in GROUPS if group in set(summary["group"])]
    width = max(COLUMN, 0.4 + 1.4 * len(groups))
    figure, grid = panels(len(cells), len(groups), width=width, height=0.8 + len(cells), sharex="col")
    for (group, voice, position), rows in summary.groupby(["group", "voice", "position"], observed=True):
        axes = grid[cells.index((voice, position)), groups.index(group)]
        draw_bars(axes, rows, pd.Index(spans).get_indexer(rows["span"]), [_SIGNS[sign] for sign in rows["sign"]], 0.75)
        finish_panel(axes, rows, _title(voice, position, rows), spans)
        axes.tick_params(labelleft=group == groups[0])
    for axes, group in zip(grid[-1], groups, strict=True):
        axes.set_xlabel(f"Evidence per token,\n{group}")
    add_legend(figure, _SIGNS)
    return figure


@styled
def _draw_properties(summary: pd.DataFrame) -> Figure:
    cells, spans = cells_of(summary), spans_in(summary)
    properties = by_group_then_name(summary["property"])
    width, height = PAGE if len(cells) > 1 else COLUMN, 1 + 0.45 * len(properties)
    figure, grid = panels(1, len(cells), width=width, height=height, sharex=True, sharey=True)
    thickness = 0.8 / len(spans)
    for (voice, position), rows in summary.groupby(["voice", "position"], observed=True):
        axes = grid[0, cells.index((voice, position))]
        offsets = (pd.Index(spans).get_indexer(rows["span"]) - (len(spans) - 1) / 2) * thickness
        places = pd.Index(properties).get_indexer(rows["property"]) + offsets
        draw_bars(axes, rows, places, [SPAN_COLOURS[span] for span in rows["span"]], thickness)
        finish_panel(axes, rows, _title(voice, position, rows), properties)
    figure.supxlabel("Evidence per token: negative to the left, positive to the right")
    add_legend(figure, {span: SPAN_COLOURS[span] for span in spans})
    return figure
