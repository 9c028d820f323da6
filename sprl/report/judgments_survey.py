"""The experiment's materials: tables for survey platforms, and the page that participants use."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import pandas as pd

from sprl.report.findings import Findings
from sprl.report.page import render
from sprl.studies.judgments.design import SCALE
from sprl.studies.judgments.words import ItemSet

_PARTS = ["sentence_parts", "question_parts"]


def materials(
    sets: Sequence[ItemSet], trials: pd.DataFrame, practice: pd.DataFrame, doubts: pd.DataFrame, notes: Sequence[str]
) -> Findings:
    stimuli = trials[["item", "position", "condition", "sentence"]].drop_duplicates()
    lists = trials["list"].nunique()
    return Findings(
        title="Materials for the judgment experiment",
        notes=[
            f"{len(sets)} item sets make {len(stimuli)} sentences and {lists} lists of {len(trials) // lists} trials.",
            *notes,
            *(f"Set {row.item}: {row.word} {row.doubt}." for row in doubts.itertuples()),
            "Read the pseudo-words aloud before you run anyone: the screen knows neither slang nor accents. "
            "To change a word, edit sets.csv and pass it as --words.",
        ],
        tables={
            "sets": pd.DataFrame(map(asdict, sets)),
            "stimuli": stimuli.sort_values(["item", "position", "condition"]),
            "trials": trials.drop(columns=_PARTS),
            "practice": practice.drop(columns=_PARTS),
        },
        captions={"sets": "One item set a row, numbered from 1."},
        shown=("sets",),
    )


def survey_page(trials: pd.DataFrame, practice: pd.DataFrame) -> str:
    """One file that holds every list. It draws each participant's order of trials itself."""
    experiment: dict[str, Any] = {
        "practice": practice.to_dict("records"),
        "lists": {
            int(number): rows.drop(columns=["list", "order"]).sort_values("trial").to_dict("records")
            for number, rows in trials.groupby("list")
        },
    }
    # Browsers give all local files one store, so each experiment's answers go under a name of their own.
    experiment["id"] = hashlib.sha256(json.dumps(experiment).encode()).hexdigest()[:12]
    return render("survey.html", experiment=experiment, scale=SCALE)
