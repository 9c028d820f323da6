"""The proto-role paper's Figure 4: positive evidence where VerbNet restricts or entails a property, and where not."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from sprl.report.findings import Findings
from sprl.report.span_plots import add_legend, draw_bars, finish_panel, spans_in
from sprl.report.spans import PLACES, in_place, runaway_notes, with_stability
from sprl.report.style import COLUMN, GREY, POSITIVE, panels, styled
from sprl.studies.bootstrap import mean_intervals
from sprl.studies.verbnet import ANIMACY, ANSWERS, NO, QUESTIONS, YES

PANEL = ["rule", "question", "place"]

_COLOURS = {YES: POSITIVE, NO: GREY}


def answered_rows(table: pd.DataFrame, answers: pd.DataFrame) -> pd.DataFrame:
    """The contributions on whose pair and property VerbNet is clear, with the `question`, `answer` and `place`."""
    bears_on = {name: question for question, names in QUESTIONS.items() for name in names}
    place = np.where(in_place(table, "agent"), "agent", "patient")
    asked = table.assign(question=table["property"].astype(str).map(bears_on).astype(object), place=place)
    return asked.merge(answers.loc[answers["answer"].isin([YES, NO]), ["id", "question", "answer"]])


def verbnet_findings(table: pd.DataFrame, answers: pd.DataFrame) -> Findings:
    """Split `span_contributions` by the `verbnet_answers` for the same examples."""
    counts = pd.crosstab(answers["question"], answers["answer"]).reindex(columns=ANSWERS, fill_value=0)
    clear = answers["answer"].isin([YES, NO])
    coverage = counts.assign(
        one_class=(clear & (answers["classes"] == 1)).groupby(answers["question"]).sum(),
        coverage=clear.groupby(answers["question"]).mean(),
    )
    findings = Findings(
        "Contributions by VerbNet's restrictions and entailments",
        tables={"coverage": coverage.rename_axis(columns=None).reset_index(), "answers": answers},
        captions={
            "coverage": "Pairs by VerbNet's answer. Only yes and no are used: `coverage` is their fraction of all "
            "pairs, and `one_class` counts those that fit a single class."
        },
        shown=("coverage",),
    )
    if (rows := answered_rows(table, answers)).empty:
        findings.notes.append("VerbNet is clear on none of these pairs and properties, so there is no figure.")
        return findings
    summary = with_stability(mean_intervals(rows, "positive", [*PANEL, "answer", "span"]), rows, PANEL)
    findings.tables["by_answer"] = summary
    findings.notes += runaway_notes(rows, summary)
    for rule, its_rows in summary.groupby("rule", observed=True):
        findings.figures[f"verbnet_{rule}"] = _draw(its_rows.assign(sign="positive"))
        findings.captions[f"verbnet_{rule}"] = (
            f"Mean positive evidence per token under {rule}, with 95% intervals from resampling sentences. Animacy "
            f"pools {', '.join(QUESTIONS[ANIMACY])}. n counts the sentences answered yes / no. Agent position is an "
            "active subject or a passive's object."
        )
    return findings


@styled
def _draw(summary: pd.DataFrame) -> Figure:
    questions, spans = [name for name in QUESTIONS if name in set(summary["question"])], spans_in(summary)
    figure, grid = panels(
        len(questions), 2, width=COLUMN, height=0.8 + 1.35 * len(questions), sharex="row", sharey=True
    )
    for (row, column), axes in np.ndenumerate(grid):
        rows = summary[(summary["question"] == questions[row]) & (summary["place"] == PLACES[column])]
        places = pd.Index(spans).get_indexer(rows["span"]) + np.where(rows["answer"] == YES, -0.2, 0.2)
        draw_bars(axes, rows, places, [_COLOURS[answer] for answer in rows["answer"]], 0.4)
        sizes = rows.groupby("answer")["sentences"].max()
        title = f"{questions[row].replace('_', ' ')}\nn = {sizes.get(YES, 0)} / {sizes.get(NO, 0)}"
        finish_panel(axes, rows, title, spans)
    for axes, place in zip(grid[-1], PLACES, strict=True):
        axes.set_xlabel(f"Evidence per token,\n{place} position")
    add_legend(figure, {"restricted or entailed": _COLOURS[YES], "not": _COLOURS[NO]})
    return figure
