"""Figures of the semantic scales."""

from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from sprl.report.style import BLUE, COLUMN, GREEN, GREY, NEGATIVE, ORANGE, PAGE, PALETTE, POSITIVE, panels, styled

_COLOURS = (BLUE, GREEN, ORANGE, *PALETTE[3:])  # the first three are the paper's


def _by_scale(table: pd.DataFrame) -> list[tuple[Any, pd.DataFrame, str]]:
    groups = table.groupby("scale", sort=False)
    return [(scale, rows, colour) for (scale, rows), colour in zip(groups, cycle(_COLOURS))]


def layer_axis(axes: Any) -> None:
    axes.set_xlabel("Layer")
    axes.xaxis.set_major_locator(MaxNLocator(7, integer=True))


@styled
def auc_by_layer(layers: pd.DataFrame, frequency: pd.DataFrame) -> Figure:
    scales, baseline = _by_scale(layers), frequency.set_index("scale")["auc"]
    width = max(COLUMN, PAGE / 3 * len(scales))
    figure, axes = panels(2, len(scales), width=width, height=3.2, sharex=True, sharey="row", height_ratios=(3, 1))
    for (scale, rows, colour), (top, bottom) in zip(scales, axes.T, strict=True):
        top.fill_between(rows["layer"], rows["low"], rows["high"], color=colour, alpha=0.18, linewidth=0)
        top.plot(rows["layer"], rows["auc"], color=colour)
        top.axhline(baseline[scale], color="black", linestyle="--", linewidth=0.8, label="frequency alone")
        top.plot(rows["layer"], rows["shuffled_auc"], color=GREY, linestyle=":", label="shuffled classes")
        top.set_title(scale)
        bottom.bar(rows["layer"], rows["separated"], color=colour)
        layer_axis(bottom)
    axes[0, 0].set(ylabel="AUC", ylim=(None, 1.01))
    axes[1, 0].set(ylabel="Significant\ndraws", ylim=(0, 1))
    figure.legend(*axes[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure


@styled
def single_draw(table: pd.DataFrame) -> Figure:
    figure, [[axes]] = panels(width=COLUMN, height=2.4)
    axes.axhline(0, color=GREY, linewidth=0.6)
    for scale, rows, colour in _by_scale(table):
        significant = (rows["p"] < 0.05).tolist()
        axes.plot(rows["layer"], rows["difference"], "o-", color=colour, markevery=significant, label=scale)
    axes.set_ylabel("Difference in mean projection")
    layer_axis(axes)
    figure.legend(loc="outside lower center", ncols=3)
    return figure


@styled
def word_map(table: pd.DataFrame) -> Figure:
    figure, [[axes]] = panels(width=PAGE, height=3.6)
    for (name, rows), colour in zip(table.groupby("class", sort=False), (POSITIVE, NEGATIVE), strict=True):
        axes.scatter("projection", "across", data=rows[~rows["seed"]], s=9, color=colour, label=name)
        axes.scatter("projection", "across", data=rows[rows["seed"]], s=60, color=colour, marker="*", label="_seed")
    low, high = table[table["seed"]].groupby("class", sort=False)[["projection", "across"]].mean().to_numpy()[::-1]
    level = table["across"].median()
    axes.annotate("", (high[0], level), (low[0], level), arrowprops={"arrowstyle": "->", "color": GREY}, zorder=0)
    name_points(axes, table.sort_values("seed", ascending=False, kind="stable"), "projection", "across")
    axes.set(xlabel=f"Projection on {table['scale'].iloc[0]}", ylabel="Main direction across the scale")
    figure.legend(loc="outside lower center", ncols=2)
    return figure


def name_points(axes: Any, table: pd.DataFrame, x: str, y: str, line: float = 0.035, letter: float = 0.009) -> None:
    """Write each row's word above its point unless an earlier word is there. Sizes are fractions of the axes."""
    spans = np.ptp(axes.get_xlim()), np.ptp(axes.get_ylim())
    written: list[tuple[float, float, int]] = []
    for word, at_x, at_y in zip(table["word"], table[x], table[y], strict=True):
        left, up = at_x / spans[0], at_y / spans[1]
        if all(abs(up - v) > line or abs(left - u) > letter * (len(word) + n) / 2 for u, v, n in written):
            written.append((left, up, len(word)))
            axes.annotate(word, (at_x, at_y), (0, 3), textcoords="offset points", ha="center", fontsize=6)


@styled
def over_training(table: pd.DataFrame) -> Figure:
    scales, steps = _by_scale(table), sorted(set(table["step"]))
    width = PAGE / 4 * (1 + len(scales)) + 0.5
    figure, [[curves, *maps]] = panels(1, 1 + len(scales), width=width, height=2.3)
    for (scale, rows, colour), axes in zip(scales, maps, strict=True):
        grid = rows.pivot(index="layer", columns="step", values="auc")
        curves.plot(grid.columns, grid.iloc[1:].mean(), "o-", color=colour)
        image = axes.imshow(grid, origin="lower", aspect="auto", vmin=0.5, vmax=1, cmap="viridis")
        ticks = range(0, len(steps), -(-len(steps) // 3))
        axes.set_xticks(ticks, [steps[tick] for tick in ticks])
        axes.set_title(scale, color=colour)
        axes.set_xlabel("Step")
        axes.yaxis.set_major_locator(MaxNLocator(7, integer=True))
    curves.set(xlabel="Step", ylabel="Mean AUC")
    curves.xaxis.set_major_locator(MaxNLocator(3, integer=True))
    maps[0].set_ylabel("Layer")
    figure.colorbar(image, ax=maps, label="AUC", extend="min")
    return figure
