"""Which folder `fit` writes to, and the guards that keep it from spoiling a run."""

import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import yaml

from sprl.errors import SprlError
from sprl.models.run import RunFolder, learning_settings

_FORBIDDEN = {
    "fast_dev_run": "Use --trainer.max_steps for a short run.",
    "overfit_batches": "Use --trainer.limit_train_batches.",
    "limit_val_batches": "Scores would cover only the shortest sentences.",
    "limit_test_batches": "Scores would cover only the shortest sentences.",
    "reload_dataloaders_every_n_epochs": "Every epoch would repeat the first one's order.",
}
_SHARDED = {"class_path": "sprl.models.sharding.FullySharded"}
_TAKE_CLASSES = ("accelerator", "strategy", "logger", "callbacks", "profiler", "plugins")
# The sections of the config, and the analyses whose results depend on each.
_ANALYSED = {
    "contributions": ["contributions"],
    "layers": ["layers"],
    "scales": ["scales"],
    "imperfective": ["imperfective"],
    "verbs": ["scales", "imperfective"],
}


def with_saved_config(arguments: list[str]) -> list[str]:
    """Put a resumed run's own config first, so that `--resume RUN` is a whole command."""
    parser = ArgumentParser("sprl fit", add_help=False, allow_abbrev=False)
    parser.add_argument("--resume")
    parser.add_argument("-c", "--config")
    given, _ = parser.parse_known_args(arguments)
    if given.resume is None or (given.config and not RunFolder(Path(given.resume).expanduser()).exists()):
        return arguments
    saved = RunFolder.open(given.resume).settings()
    for name in _imported(saved):
        del saved["trainer"][name]
    return ["--config", yaml.safe_dump(saved), *arguments]


def _imported(settings: dict[str, Any]) -> list[str]:
    """The trainer's settings that would import a class. A run's folder is not trusted to name those."""
    values = {name: settings["trainer"][name] for name in _TAKE_CLASSES}
    return [name for name, value in values.items() if value != _SHARDED and "." in json.dumps(value)]


def check_folder(run_dir: str | None, resume: str | None, settings: dict[str, Any]) -> Path | None:
    """The folder that the user named, if it is free or holds the very run that these settings describe."""
    for name, reason in _FORBIDDEN.items():
        if settings["trainer"][name] or (settings["trainer"][name] == 0 and name.startswith("limit")):
            raise SprlError(f"--trainer.{name} is not supported. {reason}")
    if run_dir and resume and Path(run_dir) != Path(resume):
        raise SprlError("--resume names the run's folder, so leave out --run_dir.")
    if not (named := resume or run_dir):
        return None
    run = RunFolder(Path(named).expanduser())
    if run.exists() and resume:
        _check_resumable(run, settings)
    elif run.exists():
        raise SprlError(f"{named} already holds a run. Carry it on with --resume {named}, or name another folder.")
    elif run.path.exists() and any(run.path.iterdir()) and not run.claim.exists():
        raise SprlError(f"{named} is not empty. A run needs a folder of its own.")
    return run.path


def _check_resumable(run: RunFolder, settings: dict[str, Any]) -> None:
    saved = run.settings()
    begun, wanted = learning_settings(saved), learning_settings(settings)
    changed = [name for name in begun | wanted if wanted.get(name) != begun.get(name)]
    for section, analyses in _ANALYSED.items():
        if any(run.analyses(name, split) for name in analyses for split in ("validation", "test")):
            differing = [
                key for key, value in saved[section].items() if key != "when" and settings[section][key] != value
            ]
            changed += [f"{section}.{key}" for key in differing]
    if (saved["trainer"]["strategy"] == _SHARDED) != (settings["trainer"]["strategy"] == _SHARDED):
        changed.append("FSDP")  # whose checkpoints number the optimizer's state differently
    if changed:
        raise SprlError(f"{run.path} began with other settings for {', '.join(changed)}, which cannot change in a run.")
    if missing := [name for name in _imported(saved) if name not in _imported(settings)]:
        raise SprlError(
            f"{run.path} used classes for trainer.{', trainer.'.join(missing)}, and sprl imports no code that a run "
            "names. Give those settings again, or the --config that has them."
        )
    # The first scores are written just before the first checkpoint.
    if not run.checkpoint.exists() and (
        run.analyses("scores", "test") or len(run.analyses("scores", "validation")) > 1
    ):
        raise SprlError(f"{run.checkpoint} is gone, so resuming would train again over this run's results.")
