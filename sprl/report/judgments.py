"""Findings of the judgment experiment: a model's side alone, or people's with models beside them."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from sprl.errors import SprlError
from sprl.report.findings import Findings, read_table
from sprl.report.judgments_plots import draw_agreement, draw_means
from sprl.report.spans import runaway_notes, with_stability
from sprl.studies.judgments.design import BASELINE, CELL, FORMULA, POSITIONS
from sprl.studies.judgments.mixed import CONVERGED, SINGULAR
from sprl.studies.judgments.ratings import Ratings
from sprl.studies.judgments.statistics import condition_means, contrasts, correlations, standardized

LEVEL = 0.05
_FIGURE_5 = "Mean z-scores, taken within each position and property, with 95% intervals from mixed models over {}."


def model_findings(contributions: pd.DataFrame, model: str) -> Findings:
    """From `model_ratings`' table. `model` is the name that figures show."""
    by_rule = {rule: standardized(rows, "contribution") for rule, rows in contributions.groupby("rule", sort=False)}
    means = pd.concat(
        condition_means(scores, "verb_item", "argument_item").assign(rule=rule) for rule, scores in by_rule.items()
    )
    means = with_stability(means, contributions, ["rule", "position"])
    means.insert(0, "model", model)
    means.insert(1, "rule", means.pop("rule"))
    summary = means.pivot(index=["rule", "position", "property", "unstable"], columns="condition", values="mean")
    crossed = contributions.groupby(["verb_item", "argument_item"]).ngroups
    return Findings(
        title=f"The judgment experiment, simulated on {model}",
        notes=[
            f"The model read {crossed} crossed sets. A condition's score is its span's signed contribution per token.",
            *runaway_notes(contributions, means),
            *_unfitted_notes(means, "intervals"),
        ],
        tables={
            "summary": summary[list(dict.fromkeys(means["condition"]))].reset_index(),
            "model_means": means,
            "contributions": pd.concat(by_rule.values()),
        },
        figures={"figure5": draw_means(_with_sources(means))},
        captions={"summary": "Mean z-scores.", "figure5": _FIGURE_5.format("verbs and arguments")},
        shown=("summary",),
    )


def read_model_means(folders: Sequence[str | Path]) -> list[pd.DataFrame]:
    """What `model_findings` saved in each folder. Models that share a name are called by their folders."""
    tables = {}
    for folder in (Path(folder).expanduser() for folder in folders):
        if not (file := folder / "model_means.csv").is_file():
            raise SprlError(f"{folder} has no {file.name}. --models takes the --output of `sprl judgments simulate`.")
        try:
            tables[folder] = read_table(file)[["model", "rule", *CELL, "mean", "low", "high", "fit", "n", "unstable"]]
        except (KeyError, ValueError):
            raise SprlError(f"{file} is damaged. Run `sprl judgments simulate` again.") from None
    names = [name for table in tables.values() for name in set(table["model"])]
    is_clear = len(set(names)) == len(names)
    return [table if is_clear else table.assign(model=str(folder)) for folder, table in tables.items()]


def rating_findings(ratings: Ratings, models: Sequence[pd.DataFrame] = (), label: str = "People") -> Findings:
    """`models` are tables of `model_means`, and `label` is what the figures call the raters."""
    scores = standardized(ratings.table, "rating")
    people, tests = condition_means(scores, "participant", "item"), contrasts(scores)
    sources = [_with_sources(table) for table in models]
    means = pd.concat([people.assign(source=label, unstable=False), *sources], ignore_index=True)
    means = means[["source", *CELL, "mean", "low", "high", "fit", "n", "unstable"]]
    findings = Findings(
        title=f"The judgment experiment: {label}",
        notes=[*_sample_notes(ratings), *_test_notes(tests), *_unfitted_notes(people, "intervals of means")],
        tables={"contrasts": tests, "means": means, "scores": scores},
        figures={"figure5": draw_means(means)},
        captions={
            "contrasts": f"Each condition minus {BASELINE}, in z-scores. Intervals are 95%, and not adjusted.",
            "figure5": _FIGURE_5.format("participants and items" + " or verbs and arguments" * bool(models)),
        },
        shown=("contrasts",),
    )
    if models:
        paired = pd.concat(sources).merge(people[[*CELL, "mean"]].rename(columns={"mean": "people"}), on=CELL)
        if paired.empty:
            raise SprlError("The ratings and the models have no property in common.")
        findings.tables["correlations"] = correlations(paired)
        findings.figures["agreement"] = draw_agreement(paired, label)
        findings.captions["correlations"] = "Pearson's r with the raters' means. An unstable panel gives none."
        findings.captions["agreement"] = "A point for each position, property and condition."
        findings.shown += ("correlations",)
    return findings


def _with_sources(means: pd.DataFrame) -> pd.DataFrame:
    return means.assign(source=means["model"].astype(str) + ", " + means["rule"])


def _sample_notes(ratings: Ratings) -> list[str]:
    table = ratings.table
    answered = table.groupby(["position", "participant"]).size()
    counts = " and ".join(f"{len(answered[name])} on {name}s" for name in POSITIONS if name in answered)
    notes = [f"{len(table):,} ratings of {table['item'].nunique()} items. Participants: {counts}."]
    if ratings.left_out:
        notes.append(f"Rows left out: {', '.join(f'{count:,} {cause}' for cause, count in ratings.left_out.items())}.")
    if short := sorted(set(answered[answered < answered.max()].index.get_level_values("participant"))):
        listed = ", ".join(short[:10]) + f" and {len(short) - 10} more" * (len(short) > 10)
        notes.append(f"Kept, though they gave fewer than {answered.max()} ratings: {listed}.")
    return notes


def _test_notes(tests: pd.DataFrame) -> list[str]:
    fitted, singular = tests["fit"].isin([CONVERGED, SINGULAR]).sum(), (tests["fit"] == SINGULAR).sum()
    found = [
        f"On {row.position}s, {row.property} is {'higher' if row.estimate > 0 else 'lower'} in {row.condition} than in "
        f"{BASELINE}: {row.estimate:+.2f} ({row.low:+.2f} to {row.high:+.2f}), adjusted p = {row.p_holm:.2g}."
        for row in tests[tests["p_holm"] < LEVEL].itertuples()
    ]
    return [
        f"Each contrast is a model of its two conditions: {FORMULA}, by REML, with Satterthwaite's t-test.",
        f"{fitted} of {len(tests)} models converged, {singular} of them with a variance estimated at zero (singular).",
        *_unfitted_notes(tests, "contrasts"),
        *(
            [f"{len(found)} of {fitted} contrasts are significant at {LEVEL} after Holm's adjustment."]
            if fitted
            else []
        ),
        *found,
    ]


def _unfitted_notes(table: pd.DataFrame, what: str) -> list[str]:
    causes = table["fit"].value_counts().drop([CONVERGED, SINGULAR], errors="ignore")
    return [f"{count} of {len(table)} {what} are missing: {cause}." for cause, count in causes.items()]
