"""The comparison of runs as findings. Every model keeps one colour throughout."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from sprl.report.findings import Findings
from sprl.report.scores import by_source_and_voice
from sprl.report.style import GREY, PAGE, PALETTE, panels, styled
from sprl.studies.compare import BASELINES, HUMAN, MAJORITY

Looks = Mapping[str, dict[str, Any]]


def looks_of(models: Sequence[str]) -> Looks:
    colours = zip(dict.fromkeys(models), cycle(PALETTE[:-1]), cycle("os^Dv"))
    baselines = {HUMAN: {"color": "black", "marker": "*"}, MAJORITY: {"color": GREY, "marker": "x"}}
    return {model: {"color": colour, "marker": marker} for model, colour, marker in colours} | baselines


def score_comparison(tables: Mapping[str, pd.DataFrame], looks: Looks) -> Findings:
    scores, differences = tables["scores"], tables["differences"]
    cells = scores.assign(
        text=["{:.1f} [{:.1f}, {:.1f}]".format(*row) for row in scores[["mean", "low", "high"]].values]
    )
    summary = cells.groupby(["source", "voice", "model", "seeds", "measure"], sort=False)["text"].first()
    summary = by_source_and_voice(summary.unstack(sort=False).reset_index())
    pooled = differences[differences["voice"] == "all"]
    tests = pooled[["source", "measure", "first", "second"]].assign(
        difference=pooled["mean"], low=pooled["low"], high=pooled["high"], p=pooled["p_holm"]
    )
    notes = []
    if len(lone := scores["model"][(scores["seeds"] == 1) & ~scores["model"].isin(BASELINES.values())].unique()):
        notes.append(f"With one seed, intervals and tests are about that run, not its recipe: {'; '.join(lone)}.")
    return Findings(
        "Test scores",
        notes,
        tables={"summary": summary.rename_axis(columns=None), "tests": tests, **tables},
        figures={"by-property": _points(tables["by_property"], looks, "property", ["source"], "accuracy (%)")},
        captions={
            "summary": "Means over seeds, with 95% intervals from resampling sentences and seeds together.",
            "tests": "The first model minus the second, over all voices, with its 95% interval by a paired "
            "bootstrap. p is two-sided, with Holm's correction for the number of pairs of models.",
            "by-property": "Accuracy over all voices, with 95% intervals.",
        },
        shown=("summary", "tests") if len(tests) else ("summary",),
    )


def share_comparison(shares: pd.DataFrame, looks: Looks) -> Findings:
    return _per_run(
        "Span contributions",
        _means(shares, ["rule", "group", "span"], "mean"),
        shares,
        _points(shares, looks, "span", ["rule", "group"], "share of the evidence"),
        "Each run's shares of the evidence per token, with 95% intervals. Hollow points are unstable: spans ran away.",
    )


def layer_comparison(shares: pd.DataFrame, looks: Looks) -> Findings:
    drawn = shares[shares["span"].isin(["ARG", "PRED"])]
    drawn = drawn.assign(mean=drawn["mean"].mask(drawn["unstable"]), panel=drawn["group"] + ", " + drawn["span"])
    return _per_run(
        "Shares by partition layer",
        _means(shares, ["rule", "group", "span", "depth"], "mean"),
        shares,
        _lines(drawn, looks, "depth", "mean", "rule", "panel"),
        "Each run's share of the evidence against the partition layer, as a fraction of the model's depth. Unstable "
        "points are left out.",
    )


def scale_comparison(layers: pd.DataFrame, looks: Looks) -> Findings:
    return _per_run(
        "Semantic scales",
        _means(layers, ["scale", "depth"], "auc"),
        layers,
        _lines(layers.assign(measure="AUC"), looks, "depth", "auc", "measure", "scale"),
        "How well each run's scales separate held-out verbs, against the layer as a fraction of the model's depth.",
    )


def step_comparison(steps: pd.DataFrame, looks: Looks) -> Findings:
    means = steps[steps["layer"] > 0].groupby(["model", "run", "scale", "step"], sort=False)["auc"].mean().reset_index()
    return _per_run(
        "Semantic scales over training",
        _means(means, ["scale", "step"], "auc"),
        means,
        _lines(means.assign(measure="AUC"), looks, "step", "auc", "measure", "scale"),
        "The mean over layers at each checkpoint.",
    )


def faithfulness_comparison(summary: pd.DataFrame, looks: Looks) -> Findings:
    gains = summary.rename(columns={"gain": "mean", "gain_low": "low", "gain_high": "high"})
    gains = gains[gains["method"] != "random"]
    return _per_run(
        "Faithfulness",
        _means(gains, ["measure", "method"], "mean"),
        summary,
        _points(gains, looks, "method", ["measure"], "gain over a random order (logits)"),
        "Each run's quick check, with 95% intervals. A method whose interval reaches 0 is not shown to beat chance.",
    )


def _per_run(title: str, means: pd.DataFrame, rows: pd.DataFrame, figure: Figure, caption: str) -> Findings:
    return Findings(title, [], {"means_over_seeds": means, "by_run": rows}, {"runs": figure}, {"runs": caption})


def _means(table: pd.DataFrame, by: list[str], value: str) -> pd.DataFrame:
    flags = {"unstable": ("unstable", "any")} if "unstable" in table else {}
    groups = table.groupby(["model", *by], sort=False)
    return groups.agg(mean=(value, "mean"), seed_sd=(value, "std"), seeds=(value, "size"), **flags).reset_index()


@styled
def _points(table: pd.DataFrame, looks: Looks, label: str, panel: list[str], measure: str) -> Figure:
    """A row for each label, holding a point and an interval for each run, or for each model if there is no `run`."""
    labels, series = list(table[label].unique()), "run" if "run" in table else "model"
    names, groups = list(table[series].unique()), table.groupby(panel, sort=False)
    height = 1.3 + len(labels) * max(0.2, 0.06 * len(names))
    figure, [axes] = panels(1, groups.ngroups, width=PAGE, height=height, sharey=True, sharex=True)
    for axis, (title, rows) in zip(axes, groups, strict=True):
        for name, own in rows.groupby(series):
            look = looks[own["model"].iloc[0]]
            y = own[label].map(labels.index) + 0.7 * ((names.index(name) + 0.5) / len(names) - 0.5)
            hollow = own["unstable"].to_numpy(bool) if "unstable" in own else np.zeros(len(own), bool)
            axis.hlines(y, own["low"], own["high"], color=look["color"], linewidth=0.8)
            axis.plot(own["mean"][~hollow], y[~hollow], linestyle="", **look)
            axis.plot(own["mean"][hollow], y[hollow], linestyle="", markerfacecolor="white", **look)
        axis.set(title="\n".join(title), ylim=(len(labels) - 0.5, -0.5))
        axis.set_yticks(range(len(labels)), labels)
    figure.supxlabel(measure)
    _legend(figure, table, looks)
    return figure


@styled
def _lines(table: pd.DataFrame, looks: Looks, x: str, y: str, row: str, column: str) -> Figure:
    rows, columns = list(table[row].unique()), list(table[column].unique())
    figure, grid = panels(len(rows), len(columns), width=PAGE, height=0.9 + 1.4 * len(rows), sharex=True, sharey=True)
    for (in_row, in_column, model, _), line in table.groupby([row, column, "model", "run"], sort=False):
        axis: Axes = grid[rows.index(in_row), columns.index(in_column)]
        axis.plot(line[x], line[y], **looks[model])
        grid[rows.index(in_row), 0].set_ylabel(in_row)
        grid[0, columns.index(in_column)].set_title(in_column)
    figure.supxlabel(x)
    _legend(figure, table, looks)
    return figure


def _legend(figure: Figure, table: pd.DataFrame, looks: Looks) -> None:
    models = list(table["model"].unique())
    handles = [Line2D([], [], **looks[model]) for model in models]
    labels = [fill(model, 90) for model in models]  # a name can list many settings
    figure.legend(handles, labels, loc="outside upper center", ncols=max(1, 100 // (10 + max(map(len, models)))))


# By analysis: the table that each run saved, and how to compare them.
ANALYSES = {
    "contributions": ("shares", share_comparison),
    "layers": ("shares_by_layer", layer_comparison),
    "faithfulness": ("summary", faithfulness_comparison),
    "scales": ("layers", scale_comparison),
    "scales-over-training": ("training", step_comparison),
}
