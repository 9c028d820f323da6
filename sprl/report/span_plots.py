"""The marks that figures about spans share: bars and curves with intervals, and the sign of an unstable panel."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter
from matplotlib.typing import LineStyleType

from sprl.data.example import ROLES
from sprl.report.spans import AGENT, PATIENT, UNGROUPED
from sprl.report.style import COLUMN, SPAN_COLOURS, UNSTABLE_SHADE, panels, styled

_DASHES: dict[str, LineStyleType] = {AGENT: "-", PATIENT: "--", UNGROUPED: ":"}


def spans_in(summary: pd.DataFrame) -> list[str]:
    present = set(summary["span"])
    return [span for span in SPAN_COLOURS if span in present]


def draw_bars(axes: Axes, rows: pd.DataFrame, places: np.ndarray, colour: str | list[str], height: float) -> None:
    """A horizontal bar and interval for each row. Negative evidence points left."""
    side = np.where(rows["sign"] == "negative", -1, 1)
    values = rows[["mean", "low", "high"]].to_numpy(float).T
    mean, low, high = side * np.where(np.isfinite(values), values, np.nan)
    axes.barh(places, np.nan_to_num(mean), height, color=colour)
    axes.hlines(places, low, high, color="black", linewidth=0.7)


def finish_panel(axes: Axes, rows: pd.DataFrame, title: str, labels: Sequence[str]) -> None:
    """Label a panel of horizontal bars, and mark it if any of its rows is unstable."""
    unstable = rows["unstable"].any()
    axes.set_title(f"{title}\nunstable" if unstable else title, pad=2)
    if unstable:
        axes.set_facecolor(UNSTABLE_SHADE)
    axes.axvline(0, color="black", linewidth=0.5)
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10], min_n_ticks=2))  # forcing a third can crowd in six
    axes.use_sticky_edges = False


def add_legend(figure: Figure, colours: dict[str, str]) -> None:
    handles = [Patch(color=colour, label=label) for label, colour in colours.items()]
    figure.legend(handles=handles, loc="outside upper center", ncols=len(handles), handlelength=1, columnspacing=1)


@styled
def draw_shares(summary: pd.DataFrame, along: str, label: str) -> Figure:
    """The roles' shares against the column `along`, in a panel for each rule and a line style for each group."""
    by_rule = summary.groupby("rule", observed=True, sort=False)
    figure, grid = panels(by_rule.ngroups, width=COLUMN, height=0.8 + 1.6 * by_rule.ngroups, sharex=True, sharey=True)
    for axes, (rule, rows) in zip(grid[:, 0], by_rule, strict=True):
        for (group, span), curve in rows.sort_values(along).groupby(["group", "span"], observed=True):
            colour = SPAN_COLOURS[span]
            axes.plot(curve[along], curve["mean"], linestyle=_DASHES[group], color=colour, marker="o", markersize=1.8)
            axes.fill_between(curve[along], curve["low"], curve["high"], color=colour, alpha=0.2, linewidth=0)
        unstable = rows.groupby(along)["unstable"].any()
        places = unstable.index.to_numpy(float)
        edges = np.concatenate([[places[0] - 0.5], (places[1:] + places[:-1]) / 2, [places[-1] + 0.5]])
        for index in np.flatnonzero(unstable):
            axes.axvspan(edges[index], edges[index + 1], color=UNSTABLE_SHADE, linewidth=0, zorder=0)
        axes.set_title(f"{rule} (shaded: unstable)" if unstable.any() else rule)
        axes.set_ylabel("Share of evidence")
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=True, min_n_ticks=1))
    grid[-1, 0].set(xlabel=label, ylim=(0, None))
    groups = [group for group in _DASHES if group in set(summary["group"])]
    handles = [Line2D([], [], color=SPAN_COLOURS[span], linewidth=3, label=span) for span in ROLES]
    handles += [Line2D([], [], color="black", linestyle=_DASHES[group], label=group) for group in groups]
    figure.legend(handles=handles, loc="outside upper center", ncols=3, columnspacing=1.2)
    return figure
