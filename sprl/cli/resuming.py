"""Which folder `fit` writes to, and the guards that keep it from spoiling a run."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from sprl.errors import SprlError
from sprl.models.run import RunFolder, learning_settings

_FORBIDDEN = {
    "fast_dev_run": "Use --trainer.max_steps for a short run.",
    "overfit_batches": "Use --trainer.limit_train_batches.",
    "limit_val_batches": "Scores would cover only the shortest sentences.",
    "limit_test_batches": "Scores would cover only the shortest sentences.",
    "reload_dataloaders_every_n_epochs": "Every epoch would repeat the first one's order.",
}


def with_saved_config(arguments: list[str]) -> list[str]:
    """Put a resumed run's own config first, so that `--resume RUN` is a whole command."""
    parser = ArgumentParser("sprl fit", add_help=False, allow_abbrev=False)
    parser.add_argument("--resume")
    parser.add_argument("-c", "--config")
    given, _ = parser.parse_known_args(arguments)
    if given.resume is None or (given.config and not RunFolder(Path(given.resume).expanduser()).exists()):
        return arguments
    return ["--config", str(RunFolder.open(given.resume).config), *arguments]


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
        saved, wanted = learning_settings(run.settings()), learning_settings(settings)
        if changed := [name for name, value in saved.items() if wanted.get(name) != value]:
            raise SprlError(
                f"{named} began with other settings for {', '.join(changed)}, which cannot change in a run."
            )
    elif run.exists():
        raise SprlError(f"{named} already holds a run. Carry it on with --resume {named}, or name another folder.")
    elif run.path.exists() and any(run.path.iterdir()) and not run.claim.exists():
        raise SprlError(f"{named} is not empty. A run needs a folder of its own.")
    return run.path
