"""How far each attribution method beats chance, with intervals from resampling sentences."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from sprl.report.findings import Findings
from sprl.report.style import BLUE, COLUMN, GREY, ORANGE, PAGE, panels, styled
from sprl.studies.bootstrap import intervals, resampled_means
from sprl.studies.faithfulness_protocol import MEASURES, METHODS, PERTURBATIONS, RULES, reference_for

TITLE = "Faithfulness of the attributions"
FEWEST_SENTENCES = 10  # below this a bootstrap interval is too narrow to support a verdict
WEAK_SHARE = 0.5  # a rule fails only if its share of occlusion's gain is surely under this
BEATS, FAILS, UNKNOWN = "yes", "no", "cannot tell"

_TESTS = ["measure", "perturbation"]
_ORDER = {"measure": MEASURES, "perturbation": PERTURBATIONS, "method": METHODS}
_CAPTIONS = {
    "overview": "Fall: how far the margin of the model's decision drops when a method's top words are taken out "
    "(comprehensiveness) or alone are kept (sufficiency). Gain: how much better that is than for random words. "
    "Share: the gain over occlusion's gain on the same items. Brackets hold 95% intervals.",
    "cost": "The cost of explaining every word of an item, for all the properties: arithmetic in forward passes, "
    "on an item of median length, and mean wall-clock seconds.",
    "gains": "Gain over a random order, in logits, with 95% intervals. Higher is better under both measures. "
    "GCD-T's rules are blue. No method is judged by a perturbation that it uses itself.",
}


def faithfulness_findings(table: pd.DataFrame) -> Findings:
    """Findings from the table of `faithfulness` or of `quick_faithfulness`."""
    if table.empty:
        return Findings(TITLE, ["Faithfulness was not checked: no sentence has a suitable length."])
    summary = summarize(table)
    tables = {"overview": _overview(summary), "summary": summary, "falls": table}
    if "passes" in table:
        costs = table[table["method"] != "random"].drop_duplicates(["id", "method"])
        tables["cost"] = costs.groupby("method", sort=False)[["passes", "seconds"]].mean().reset_index()
    # The verdicts rest on the first test, so that trying six cannot make a lucky one.
    first = summary.merge(summary[_TESTS].head(1))
    rules = first[first["method"].isin(RULES)]
    scope = (
        f"Items: {table['id'].nunique()}; sentences: {table['sentence_id'].nunique()}; "
        f"properties: {', '.join(table['property'].unique())}; "
        f"top words: {', '.join(map(str, table['size'].unique()))}."
    )
    return Findings(
        TITLE,
        notes=[*map(_verdict, rules.to_dict("records")), scope],
        tables=tables,
        figures={"gains": _draw(summary)},
        captions=_CAPTIONS,
        scalars={
            f"{row['method']}_{name}": row[name] for row in rules.to_dict("records") for name in ("gain", "share")
        },
        shown=tuple(name for name in ("overview", "cost") if name in tables),
    )


def summarize(table: pd.DataFrame) -> pd.DataFrame:
    """A row for each measure, perturbation and method. Every comparison is paired, on that method's own items."""
    falls = table.pivot_table("fall", [*_TESTS, "sentence_id", "id"], "method")
    rows = [
        {"measure": measure, "perturbation": how, "method": method, **_compare(test, method, measure, how)}
        for (measure, how), test in falls.groupby(_TESTS)
        for method in test.dropna(axis="columns", how="all")
    ]
    return pd.DataFrame(rows).sort_values(
        list(_ORDER), key=lambda column: column.map(_ORDER[column.name].index), ignore_index=True
    )


def _compare(test: pd.DataFrame, method: str, measure: str, perturbation: str) -> dict[str, object]:
    """One method against chance, occlusion and the default rule. `test` has a row an item and a column a method."""
    falls = test.dropna(subset=method).dropna(axis="columns")
    sentences = falls.index.get_level_values("sentence_id").nunique()
    long = falls.stack().rename("fall").reset_index()
    draws = resampled_means(long, "fall", ["method"]).reindex(METHODS)  # a method that was not run is all NaN
    gains = (draws - draws.loc["random"]) * (1 if measure == "comprehensiveness" else -1)
    gain, reference = gains.loc[method], gains.loc[reference_for(perturbation)]
    estimates = intervals(
        pd.DataFrame(
            {
                "fall": draws.loc[method],
                "gain": gain,
                "share": gain / reference.replace(0, np.nan),
                "lead": gain - gains.loc[RULES[0]],
                "reference": reference,
            }
        ).T
    )
    if sentences < 2:
        estimates[["low", "high"]] = np.nan
    if not estimates.at["reference", "low"] > 0:  # a share of what may be nothing means nothing
        estimates.loc["share"] = np.nan
    row: dict[str, object] = {"items": len(falls), "sentences": sentences}
    for name, (mean, low, high) in estimates.drop("reference").iterrows():
        row |= {name: mean, f"{name}_low": low, f"{name}_high": high}
    return row | {"beats_chance": "" if method == "random" else _beats_chance(estimates, sentences)}


def _beats_chance(estimates: pd.DataFrame, sentences: int) -> str:
    """An interval that reaches 0 may only mean too few items, so a "no" needs evidence of its own."""
    if sentences < FEWEST_SENTENCES:
        return UNKNOWN
    if estimates.at["gain", "low"] > 0:
        return BEATS
    return FAILS if estimates.at["gain", "high"] < 0 or estimates.at["share", "high"] < WEAK_SHARE else UNKNOWN


def _interval(row: dict, name: str, style: str) -> str:
    mean, low, high = row[name], row[f"{name}_low"], row[f"{name}_high"]
    if np.isnan(mean):
        return ""
    return f"{mean:{style}}" if np.isnan(low) else f"{mean:{style}} [{low:{style}}, {high:{style}}]"


def _verdict(row: dict) -> str:
    evidence = f"its gain in {row['measure']} by {row['perturbation']} is {_interval(row, 'gain', '.2f')} logits"
    if share := _interval(row, "share", ".0%"):
        evidence += f", which is {share} of occlusion's"
    return {
        BEATS: f"The {row['method']} rule beats chance: {evidence}.",
        FAILS: f"The {row['method']} rule does not beat chance on this model, so do not rely on it here: {evidence}.",
        UNKNOWN: f"These items are too few to judge the {row['method']} rule: {evidence}. "
        "`sprl faithfulness` can use more, with occlusion as a yardstick.",
    }[row["beats_chance"]]


def _overview(summary: pd.DataFrame) -> pd.DataFrame:
    rows = summary.to_dict("records")
    return summary[[*_TESTS, "method", "items", "fall"]].assign(
        gain=["" if row["method"] == "random" else _interval(row, "gain", ".2f") for row in rows],
        share=["" if row["method"] == "random" else _interval(row, "share", ".0%") for row in rows],
        beats_chance=summary["beats_chance"],
    )


@styled
def _draw(summary: pd.DataFrame) -> Figure:
    judged = summary[summary["method"] != "random"]
    methods = [method for method in METHODS if method in set(judged["method"])]
    measures, perturbations = list(judged["measure"].unique()), list(judged["perturbation"].unique())
    figure, axes = panels(
        len(measures),
        len(perturbations),
        width=COLUMN if len(perturbations) == 1 else PAGE,
        height=len(measures) * (0.5 + 0.18 * len(methods)) + 0.3,
        sharex="row",
        sharey=True,
    )
    for (measure, perturbation), test in judged.groupby(_TESTS):
        axis = axes[measures.index(measure), perturbations.index(perturbation)]
        places = test["method"].map(methods.index)
        colours = [BLUE if method in RULES else ORANGE for method in test["method"]]
        axis.axvline(0, color=GREY, linewidth=0.8)
        axis.hlines(places, test["gain_low"], test["gain_high"], colors=colours)
        axis.scatter(test["gain"], places, color=colours, s=14)
        axis.set_title(f"{measure.capitalize()}, {perturbation}")
    axes[0, 0].set_yticks(range(len(methods)), [method.replace("_", " ") for method in methods])
    axes[0, 0].set_ylim(len(methods) - 0.5, -0.5)
    figure.supxlabel("Gain over chance (logits)")
    return figure
