"""Scores as findings."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from sprl.models.calibration import calibration, reliability
from sprl.report.findings import Findings
from sprl.report.style import BLUE, COLUMN, GREY, ORANGE, PAGE, panels, styled

SYSTEMS = {
    "model": "model",
    "human": "rating against rating",
    "majority": "majority answer",
    "tuned": "tuned thresholds",
    "yes": "always yes",
}
_DRAWN = {"model": BLUE, "human": ORANGE, "majority": GREY}
MEASURES = ("accuracy", "f1", "macro_f1", "kappa")


def score_findings(predictions: pd.DataFrame, scores: pd.DataFrame, protocol: str) -> Findings:
    scalars = {
        f"{row['source']}/{row['voice']}/{row['system']}/{row['property']}/{measure}": row[measure]
        for row in scores.to_dict("records")
        for measure in MEASURES
    }
    model = scores.query("voice == 'all' and property == 'all' and system == 'model'")
    scalars["accuracy"] = np.average(model["accuracy"], weights=model["ratings"])  # over all sources
    bins = reliability(predictions)
    errors = calibration(bins)
    tables = {"summary": summary(scores), "scores": scores, "predictions": predictions}
    return Findings(
        "Scores",
        notes=[f"Protocol: {protocol}", *failures(predictions)],
        tables={**tables, "calibration": errors, "reliability": bins},
        figures={"by-property": _by_property(scores), "reliability": _reliability(bins, errors)},
        captions={
            "summary": "Accuracy is against each rating, which the proto-role paper calls F1. F1 here is of the "
            "positive class. Intervals resample sentences. Tuned thresholds are chosen for F1 on validation data, "
            "and always saying yes is their baseline.",
            "reliability": "How often ratings are above 3, by the model's probability, over all properties.",
            "by-property": "Accuracy over all voices, with 95% intervals.",
        },
        scalars=scalars,
        shown=("summary",),
    )


def failures(predictions: pd.DataFrame) -> list[str]:
    """Say so if the scores, however respectable, come from a model that has learnt nothing."""
    answers = predictions.groupby("property")["predicted"]
    if answers.size().max() > 1 and answers.nunique().max() == 1:
        return ["The model is constant: it gives every pair the same answers. Train longer or lower the learning rate."]
    return []


def by_source_and_voice(table: pd.DataFrame) -> pd.DataFrame:
    """Sorted, with all the voices together first."""
    return table.sort_values(["source", "voice"], key=lambda column: column.replace("all", ""), kind="stable")


def summary(scores: pd.DataFrame) -> pd.DataFrame:
    pooled = scores.query("property == 'all' and (voice == 'all' or system not in ['tuned', 'yes'])")
    pooled = by_source_and_voice(pooled.sort_values("system", key=lambda column: column.map(list(SYSTEMS).index)))
    bounds = zip(pooled["accuracy_low"], pooled["accuracy_high"], strict=True)
    return pd.DataFrame(
        {
            "source": pooled["source"],
            "voice": pooled["voice"],
            "system": [SYSTEMS[system] for system in pooled["system"]],
            "accuracy": pooled["accuracy"],
            "95%": ["" if np.isnan(low) else f"{low:.1f}–{high:.1f}" for low, high in bounds],
            "micro F1": pooled["f1"],
            "macro F1": pooled["macro_f1"],
            "kappa": pooled["kappa"].round(3) + 0.0,  # the baseline's 0 comes out as -1e-8
        }
    )


@styled
def _by_property(scores: pd.DataFrame) -> Figure:
    rows = scores.query("voice == 'all' and property != 'all'")
    names = sorted(rows["property"].unique())
    figure, axes = panels(1, rows["source"].nunique(), width=PAGE, height=0.9 + 0.2 * len(names), sharey=True)
    for axis, (source, panel) in zip(axes[0], rows.groupby("source"), strict=True):
        for offset, (system, colour) in zip((-0.22, 0, 0.22), _DRAWN.items(), strict=True):
            if len(points := panel[panel["system"] == system]):
                y = points["property"].map(names.index) + offset
                axis.hlines(y, points["accuracy_low"], points["accuracy_high"], color=colour)
                axis.plot(points["accuracy"], y, "o", color=colour, label=SYSTEMS[system])
        axis.set(xlabel=f"accuracy on {source} (%)", ylim=(len(names) - 0.5, -0.5))
        axis.set_yticks(range(len(names)), names)
    figure.legend(*axes[0, -1].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    return figure


@styled
def _reliability(bins: pd.DataFrame, errors: pd.DataFrame) -> Figure:
    figure, [[axis]] = panels(width=COLUMN, height=2.4)
    axis.plot([0, 1], [0, 1], color=GREY, linewidth=0.6)
    for source, ece in errors.set_index("source")["ece"].items():
        own = bins[bins["source"] == source]
        axis.plot(own["probability"], own["observed"], marker="o", label=f"{source}: calibration error {ece:.3f}")
    axis.set(xlabel="probability", ylabel="share of ratings above 3")
    axis.legend()
    return figure
