"""The one page that compares runs, and the files beside it."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from sprl.files import write_text
from sprl.report.findings import Findings
from sprl.report.page import render, section
from sprl.studies.compare import Entrant


def write_comparison(
    page: Path, findings: Mapping[str, Findings], entrants: Sequence[Entrant], items: pd.DataFrame, notes: list[str]
) -> None:
    files, sections = page.with_name(f"{page.stem}-files"), []
    for name, found in findings.items():
        found.save(files / name)
        for table in found.shown:
            write_text(files / name / f"{table}.tex", _latex(found.tables[table]))
        # The page may travel alone, so it carries its short tables with it.
        carried = [f"{table}.{suffix}" for table in found.shown for suffix in ("csv", "tex")]
        downloads = {file: b64encode((files / name / file).read_bytes()).decode() for file in carried}
        sections.append({**section(files / name, page), "name": name, "downloads": downloads})
    runs = pd.DataFrame({"run": e.name, "model": e.model, "seed": e.seed, "data": e.protocol} for e in entrants)
    write_text(page, render("compare.html", runs=runs, notes=notes, sections=sections, **_examples(entrants, items)))


def _latex(table: pd.DataFrame) -> str:
    # Braces keep a cell that starts with [ from being read as the option of the previous row's line break.
    return table.to_latex(index=False, escape=True, float_format="%.3f").replace("[", "{[}").replace("]", "{]}")


def _examples(entrants: Sequence[Entrant], items: pd.DataFrame) -> dict[str, Any]:
    """Each pair's words, and by property its ratings and each model's mean probability and majority decision."""
    models = list(dict.fromkeys(entrant.model for entrant in entrants))
    stacked = pd.concat(entrant.predictions.merge(items).assign(model=entrant.model) for entrant in entrants)
    means = stacked.groupby(["id", "property", "model"])[["probability", "predicted"]].mean().unstack()
    chances, decisions = means["probability"][models].round(2), means["predicted"][models] > 0.5
    answers: dict[str, dict[str, Any]] = {}
    for (id, name), chance, decision in zip(means.index, chances.to_numpy(), decisions.to_numpy(), strict=True):
        answers.setdefault(id, {})[name] = [chance.tolist(), decision.tolist()]
    pairs = [
        {
            "words": [
                " " * space + word for word, space in zip(e.sentence.words, e.sentence.space_before, strict=True)
            ],
            "predicate": [e.predicate.start, e.predicate.stop],
            "argument": [e.argument.start, e.argument.stop],
            "voice": e.voice,
            "ratings": dict(e.ratings),
            "answers": answers[e.id],
        }
        for e in entrants[0].examples
        if e.id in answers
    ]
    return {"models": models, "properties": sorted(items["property"].unique()), "pairs": pairs}
