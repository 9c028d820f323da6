"""A run's `metrics.json` and `report.html`, both made from what its folder holds."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from sprl.files import read_json, write_text
from sprl.models.run import RunFolder
from sprl.report.findings import Findings, read_table
from sprl.report.page import render, section
from sprl.report.style import BLUE, GREY, PAGE, panels, styled

_FIRST = (
    "scores",
    "learning",
    "contributions",
    "faithfulness",
    "contributions-over-training",
    "scales",
    "scales-over-training",
)


def metrics(run: RunFolder) -> dict[str, Any]:
    """The rows of each checkpoint's scores, by split and step. An undefined score is null."""

    def rows(folder: Path) -> Any:
        return json.loads(read_table(folder / "scores.csv").to_json(orient="records"))

    splits = ("validation", "test")
    return {split: {step: rows(folder) for step, folder in run.analyses("scores", split).items()} for split in splits}


def accuracies(run: RunFolder) -> pd.DataFrame:
    folders = run.analyses("scores", "validation")
    found = [read_json(folder / "findings.json")["scalars"]["accuracy"] for folder in folders.values()]
    return pd.DataFrame({"step": list(folders), "accuracy": found})


@styled
def learning_findings(run: RunFolder) -> Findings:
    loss, accuracy = read_table(run.loss), accuracies(run)
    figure, [[left, right]] = panels(1, 2, width=PAGE, height=2, sharex=True)
    left.plot(loss["step"], loss["loss"], color=GREY, marker=".")
    left.set(xlabel="step", ylabel="training loss")
    right.plot(accuracy["step"], accuracy["accuracy"], color=BLUE, marker="o")
    right.set(xlabel="step", ylabel="validation accuracy (%)")
    return Findings(
        "Learning",
        tables={"accuracy": accuracy},
        figures={"learning": figure},
        captions={"learning": "The loss, and the accuracy that picks the best checkpoint."},
    )


def write_report(run: RunFolder) -> None:
    """Each analysis shows its test result, or its latest one, with the other checkpoints folded away beneath."""
    present = sorted(folder.name for folder in run.path.glob("analyses/*"))
    analyses = []
    for name in dict.fromkeys([*_FIRST, *present]):
        results = [
            {"split": split, "step": step, **section(folder, run.report)}
            for split in ("test", "validation")
            for step, folder in reversed(run.analyses(name, split).items())
        ]
        if results:
            analyses.append({"name": name, "results": results})
    page = render(
        "run.html",
        name=run.path.resolve().name,
        manifest=run.manifest(),
        best=run.best(),
        config=run.config.read_text(encoding="utf-8"),
        analyses=analyses,
    )
    write_text(run.report, page)
