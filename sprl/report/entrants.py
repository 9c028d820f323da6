"""Read finished runs for a comparison, and name the models that they are seeds of."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from sprl.data.store import load_rated
from sprl.errors import SprlError
from sprl.models.run import RunFolder, learning_settings
from sprl.report.findings import read_table
from sprl.studies.compare import Entrant

_PLACES = ("data.decomp.folder", "data.decomp.treebank", "data.table")  # checksums say what they hold


def read_entrants(runs: Sequence[RunFolder]) -> list[Entrant]:
    names = _shortest_names([run.path.resolve() for run in runs])
    entrants = []
    seen: dict[tuple[str, int], Path] = {}
    for run, name, model in zip(runs, names, _model_names(runs), strict=True):
        manifest, folder = run.manifest(), _final(run, "scores")
        if folder is None:
            raise SprlError(f"{run.path} has no test scores. Finish it with: sprl fit --resume {run.path}")
        if (model, manifest["seed"]) in seen:
            raise SprlError(
                f"{seen[model, manifest['seed']]} and {run.path} have the same settings and seed, so one run would "
                "count twice. Leave one out."
            )
        seen[model, manifest["seed"]] = run.path
        predictions = read_table(folder / "predictions.csv", text=("id", "sentence_id", "property", "ratings"))
        examples = load_rated(run.data).splits["test"]
        entrants.append(Entrant(name, model, manifest["seed"], manifest["data"]["protocol"], examples, predictions))
    return entrants


def caveats(runs: Sequence[RunFolder], entrants: Sequence[Entrant], items: pd.DataFrame) -> list[str]:
    """What went wrong in each run, and where the runs' analyses do not rest on the same material."""
    named = zip(runs, entrants, strict=True)
    notes = [f"{e.name}: {problem}" for run, e in named for problem in run.manifest()["problems"].values()]
    if any(len(entrant.predictions) != len(items) for entrant in entrants):
        notes.append(
            f"The runs' test data differ. Scores are on the {items['id'].nunique():,} pairs and "
            f"{items['property'].nunique()} properties that all have; each run's analyses are on its own data."
        )
    sizes = [run.settings()["contributions"]["pairs"] for run in runs if _final(run, "contributions")]
    if len(set(sizes)) > 1:
        notes.append("The runs' contributions are from samples of different sizes.")
    verbs = [
        (run.manifest()["verbs"], run.settings()["scales"]["standardize"]) for run in runs if _final(run, "scales")
    ]
    if any(other != verbs[0] for other in verbs):
        notes.append("The runs' scales differ in their verbs, contexts or settings, so they are not comparable.")
    return notes


def _final(run: RunFolder, analysis: str) -> Path | None:
    """An analysis of the best model, or one that sums up all of training."""
    if analysis.endswith("-over-training"):
        return max(run.analyses(analysis, "validation").values(), default=None)
    return run.analyses(analysis, "test").get((run.best() or {}).get("step", -1))


def saved_tables(runs: Sequence[RunFolder], entrants: Sequence[Entrant], analysis: str, name: str) -> pd.DataFrame:
    """One analysis's table on each run's best model, stacked, with `model` and `run`. Runs without it are left out."""
    found = [(entrant, _final(run, analysis)) for run, entrant in zip(runs, entrants, strict=True)]
    files = [(entrant, folder / f"{name}.csv") for entrant, folder in found if folder]
    tables = [read_table(file).assign(model=e.model, run=e.name) for e, file in files if file.exists()]
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()


def _shortest_names(paths: Sequence[Path]) -> list[str]:
    counts = Counter(path.name for path in paths)
    return [path.name if counts[path.name] == 1 else str(path) for path in paths]


def _model_names(runs: Sequence[RunFolder]) -> list[str]:
    """The pretrained model's name, with the settings that tell apart the runs that share it."""
    settings: list[dict[str, Any]] = []
    for run in runs:
        found = learning_settings(run.settings())
        found = {key: value for key, value in found.items() if key not in ("seed_everything", *_PLACES)}
        checksums = "".join(digest[:3] for _, digest in sorted(run.manifest()["data"]["files"].items()))
        settings.append({**found, "files": checksums})
    names = []
    for own in settings:
        short = Path(own["model.name"]).name
        kin = [other for other in settings if Path(other["model.name"]).name == short]
        differing = [key for key in own if any(other.get(key) != own[key] for other in kin)]
        details = ", ".join(f"{key.rpartition('.')[2]} {own[key]}" for key in differing)
        names.append(f"{short} ({details})" if details else short)
    return names
