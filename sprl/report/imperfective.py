"""Findings of the imperfective paradox: for one model, and over the checkpoints of a run."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from sprl.report.findings import Findings, read_table
from sprl.report.scales_figures import layer_axis, name_points
from sprl.report.style import BLUE, COLUMN, GREY, ORANGE, PAGE, VERMILION, panels, styled

_COLOURS = {"atelic": BLUE, "telic": ORANGE}
_SHOWN_OUTLIERS = 12
_CAPTIONS = {
    "summary": "The layers, after the embeddings, at which a class is more similar across the tenses with p < 0.05 "
    "(Mann-Whitney U). The paradox predicts the atelic class. The paper tests pairs. Pairs of one verb are not "
    "independent, so rely on the test of verbs' means, corrected for the number of layers.",
    "extremes": "The outliers furthest from their class's mean cosine. outliers.csv has all, with their scales.",
    "similarity": "The paper's Figures 4 and 5: a verb's similarity to itself in the other tense, and below, the "
    "difference between the classes. Bands are 95% intervals from resampling verbs. Layer 0 is the embeddings, so a "
    "difference there lies in the word forms.",
    "places": "The paper's Figure 6: the progressives on the scales, where -1 and +1 are the means of the low and the "
    "high class. Outliers are red.",
    "training": "How often an atelic verb's mean similarity across the tenses is above a telic verb's, averaged over "
    "layers. 0.5 is no difference.",
}


def imperfective_findings(tables: Mapping[str, pd.DataFrame], title: str = "The imperfective paradox") -> Findings:
    """The scalars, each a mean over layers, are `METRIC/difference` (atelic minus telic) and `METRIC/auc_verbs`."""
    layers, places, outliers = tables["layers"].query("layer > 0"), tables["places"], tables["outliers"]
    means = layers.groupby("metric")[["difference", "auc_verbs"]].mean()
    scalars = {f"{metric}/{name}": value for (metric, name), value in means.stack().items()}
    sizes = [f"{len(rows)} {name} pairs of {rows['verb'].nunique()} verbs" for name, rows in places.groupby("class")]
    counts = [f"{rows['outlier'].sum()} {name}" for name, rows in places.groupby("class")]
    notes = [
        f"There are {' and '.join(sizes)}.",
        f"At layer {places['layer'].iloc[0]}, {' and '.join(counts)} pairs are over 2 standard deviations from their "
        "class's mean cosine.",
    ]
    if len(outliers):
        uneven, is_outlier = places["simple_tokens"] != places["progressive_tokens"], places["outlier"]
        notes.append(
            f"The verb's two forms split into different numbers of tokens in {uneven[is_outlier].sum()} of the "
            f"{len(outliers)} outliers, and in {uneven[~is_outlier].sum()} of the {(~is_outlier).sum()} other pairs."
        )
    if skipped := tables["skipped"]["clauses"].sum():
        notes.append(f"{skipped:,} simple pasts had no safe progressive; skipped.csv counts them by reason.")
    extremes = outliers.sort_values("z", key=abs, ascending=False).head(_SHOWN_OUTLIERS)
    short = {"summary": _summary(layers), "extremes": extremes[["verb", "class", "z", "progressive"]]}
    return Findings(
        title,
        notes,
        {**short, **tables},
        {"similarity": _similarity(tables["layers"]), "places": _places(places)},
        dict(_CAPTIONS),
        scalars,
        shown=("summary", "extremes") if len(extremes) else ("summary",),
        private=("extremes", "outliers", "pairs"),
    )


@styled
def imperfective_over_training(folders: Mapping[int, Path]) -> Findings:
    """From each step's saved `imperfective_findings`."""
    steps = [read_table(folder / "layers.csv").assign(step=step) for step, folder in sorted(folders.items())]
    columns = ["step", "metric", "layer", "depth", "difference", "auc_verbs", "p_verbs_corrected"]
    table = pd.concat(steps, ignore_index=True)[columns]
    figure, [[axes]] = panels(width=COLUMN, height=2.2)
    axes.axhline(0.5, color=GREY, linewidth=0.6)
    for metric, rows in table.query("layer > 0").groupby("metric"):
        axes.plot(rows.groupby("step")["auc_verbs"].mean(), "o-", label=metric)
    axes.set(xlabel="Step", ylabel="AUC, atelic over telic")
    axes.legend()
    title = "The imperfective paradox over training"
    return Findings(title, [], {"training": table}, {"training": figure}, dict(_CAPTIONS))


def _summary(layers: pd.DataFrame) -> pd.DataFrame:
    tests = {
        "pairs": ("auc", "p"),
        "verbs": ("auc_verbs", "p_verbs"),
        "verbs, corrected": ("auc_verbs", "p_verbs_corrected"),
    }
    rows = []
    for metric, table in layers.groupby("metric"):
        for test, (auc, p) in tests.items():
            found = table[table[p] < 0.05]
            higher = [_ranges(found.loc[side, "layer"]) for side in (found[auc] > 0.5, found[auc] < 0.5)]
            rows.append((metric, test, table[auc].mean(), *higher))
    return pd.DataFrame(rows, columns=["metric", "test", "auc", "atelic_more_similar", "telic_more_similar"])


def _ranges(layers: pd.Series) -> str:
    """As "layers 1 to 4, 12", which a spreadsheet cannot take for a date."""
    runs = layers.groupby(layers.diff().ne(1).cumsum()).agg(["min", "max"]).to_numpy()
    listed = ", ".join(str(first) if first == last else f"{first} to {last}" for first, last in runs)
    return f"layer{'s' * (len(layers) > 1)} {listed}" if listed else "none"


@styled
def _similarity(layers: pd.DataFrame) -> Figure:
    figure, axes = panels(2, 2, width=PAGE, height=3.9, sharex=True, height_ratios=(3, 2))
    for (metric, rows), (top, bottom) in zip(layers.groupby("metric"), axes.T, strict=True):
        for name, colour, panel in [*((*item, top) for item in _COLOURS.items()), ("difference", GREY, bottom)]:
            low, high = rows[f"{name}_low"], rows[f"{name}_high"]
            panel.fill_between(rows["layer"], low, high, color=colour, alpha=0.18, linewidth=0)
            panel.plot(rows["layer"], rows[name], color=colour, label=name)
        bottom.axhline(0, color="black", linewidth=0.6)
        marks = []
        for p, face, label in (("p", "white", "pairs"), ("p_verbs_corrected", "black", "verbs, corrected")):
            points = rows.loc[rows[p] < 0.05, ["layer", "difference"]].to_numpy().T
            marks += bottom.plot(*points, "ko", markerfacecolor=face, markersize=4, label=f"p < 0.05 by {label}")
        top.set_title(metric.capitalize())
        layer_axis(bottom)
    axes[0, 0].set_ylabel("Similarity")
    axes[1, 0].set_ylabel("Atelic − telic")
    figure.legend(handles=[*axes[0, 0].lines, *marks], loc="outside lower center", ncols=4)
    return figure


@styled
def _places(places: pd.DataFrame) -> Figure:
    """The first three scales, two at a time. A lone scale is drawn against the cosine."""
    scales = [name for name in places if name.endswith("_progressive")][:3]
    views = [(x, y) for n, x in enumerate(scales) for y in scales[n + 1 :]] or [(scales[0], "cosine")]
    figure, [row] = panels(1, len(views), width=max(COLUMN, PAGE / 3 * len(views)), height=2.5)
    for (x, y), axes in zip(views, row, strict=True):
        for (name, colour), marker in zip(_COLOURS.items(), "o^", strict=True):
            rows = places[places["class"] == name]
            usual, unusual = rows[~rows["outlier"]], rows[rows["outlier"]]
            axes.scatter(usual[x], usual[y], s=8, marker=marker, color=colour, alpha=0.5, linewidth=0, label=name)
            axes.scatter(
                unusual[x], unusual[y], s=16, marker=marker, color=VERMILION, edgecolor="black", lw=0.5, zorder=3
            )
        name_points(axes, places[places["outlier"]].rename(columns={"verb": "word"}), x, y, line=0.06, letter=0.03)
        axes.set(xlabel=x.removesuffix("_progressive"), ylabel=y.removesuffix("_progressive"))
    figure.legend(*row[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure
