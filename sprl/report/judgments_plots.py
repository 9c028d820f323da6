"""The proto-role paper's Figure 5, and people's means against each model's."""

import math
import textwrap

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from sprl.report.span_plots import add_legend
from sprl.report.style import COLUMN, GREEN, ORANGE, SPAN_COLOURS, UNSTABLE_SHADE, panels, styled
from sprl.studies.judgments.design import CONDITIONS, POSITIONS, PROPERTIES

_COLOURS = dict(zip(CONDITIONS, (SPAN_COLOURS["PRED"], SPAN_COLOURS["MOD"], GREEN, ORANGE), strict=True))
_LEGEND = dict(zip(("PRED", "MOD", "Animate ARG", "Inanimate ARG"), _COLOURS.values(), strict=True))
_TICKS = ("aware", "inst.", "sent.", "vol.")
_MARKERS = dict(zip(POSITIONS, "o^", strict=True))
_BAR = 0.2


@styled
def draw_means(means: pd.DataFrame) -> Figure:
    """A row of panels for each `source` and a column for each position."""
    sources = means.groupby("source", sort=False)
    positions = [position for position in POSITIONS if position in set(means["position"])]
    height = 0.6 + 1.1 * sources.ngroups
    # Each source has its own axis: people's ratings vary more within a condition, so their means lie nearer zero.
    figure, grid = panels(sources.ngroups, len(positions), width=COLUMN, height=height, sharex=True, sharey="row")
    for row, (source, of_source) in zip(grid, sources, strict=True):
        for axes, position in zip(row, positions, strict=True):
            cells = of_source[of_source["position"] == position]
            for index, (condition, colour) in enumerate(_COLOURS.items()):
                bars = cells[cells["condition"] == condition]
                places = np.array([PROPERTIES.index(name) for name in bars["property"]]) + (index - 1.5) * _BAR
                axes.bar(places, bars["mean"], _BAR, color=colour)
                axes.vlines(places, bars["low"], bars["high"], color="black", linewidth=0.6)
            axes.axhline(0, color="black", linewidth=0.5)
            axes.set_xticks(range(len(PROPERTIES)), _TICKS, fontsize=6.5)
            _label(axes, source, position, cells["unstable"].any())
    figure.supylabel("z-score")
    add_legend(figure, _LEGEND)
    return figure


@styled
def draw_agreement(paired: pd.DataFrame, people: str) -> Figure:
    """A panel for each `source`, with a point for each position, property and condition."""
    sources = paired.groupby("source", sort=False)
    rows, columns = math.ceil(sources.ngroups / 2), min(sources.ngroups, 2)
    figure, grid = panels(rows, columns, width=COLUMN, height=0.7 + 1.5 * rows, sharex=True, sharey=True)
    for axes, (source, cells) in zip(grid.flat, sources, strict=False):
        for (position, condition), points in cells.groupby(["position", "condition"], observed=True):
            style = {"color": _COLOURS[condition], "marker": _MARKERS[position], "linewidths": 0}
            axes.scatter(points["mean"], points["people"], 14, **style)

        _label(axes, source, "", cells["unstable"].any())
    for axes in grid.flat[sources.ngroups :]:
        axes.set_visible(False)
    figure.supxlabel("Model's z-score")
    figure.supylabel(f"{people}, z-score")
    handles = [Line2D([], [], color=colour, linewidth=4, label=label) for label, colour in _LEGEND.items()]
    handles += [Line2D([], [], color="black", marker=m, linestyle="", label=label) for label, m in _MARKERS.items()]
    figure.legend(handles=handles, loc="outside upper center", ncols=3, handlelength=1)
    return figure


def _label(axes: Axes, source: str, detail: str, unstable: bool) -> None:
    below = ", ".join(filter(None, [detail, "unstable" if unstable else ""]))
    axes.set_title(f"{textwrap.fill(source, 24)}\n{below}".strip(), fontsize=7, pad=2)
    if unstable:
        axes.set_facecolor(UNSTABLE_SHADE)
