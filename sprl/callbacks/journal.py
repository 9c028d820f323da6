"""The callback that opens the run folder, and through which all the others write to it and to W&B."""

import os
import platform
import secrets
from contextlib import nullcontext, suppress
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

import yaml
from filelock import FileLock, Timeout
from lightning import Callback, Trainer

from sprl.callbacks.tracking import Tracker, WandbSettings
from sprl.data.example import RatedData
from sprl.data.store import save_rated
from sprl.errors import SprlError
from sprl.files import clear_partial, unused_path, write_json, write_text
from sprl.models.distributed import on_first
from sprl.models.run import FORMAT_VERSION, RunFolder
from sprl.progress import say
from sprl.report.findings import Findings
from sprl.report.run_page import write_report

_PACKAGES = ("sprl", "torch", "lightning", "transformers", "tokenizers", "torchmetrics", "datasets", "numpy", "scipy")


class Journal(Callback):
    """Every process knows `run`. Only the first one calls the methods that write."""

    run: RunFolder

    def __init__(self, folder: Path | None, resume: bool, config: dict[str, Any], wandb: WandbSettings) -> None:
        self.folder, self.resume, self.config, self.wandb = folder, resume, config, wandb
        self.manifest: dict[str, Any] = {}
        self.is_open = False

    def on_fit_start(self, trainer: Trainer, pl_module: Any) -> None:
        # Only now, with the data and the model loaded, so that a misspelt name leaves no folder behind.
        self.run = on_first(lambda: self._open(pl_module.data.rated))

    def _open(self, rated: RatedData) -> RunFolder:
        config = self.config
        self.run = run = RunFolder(self.folder or _new_folder(config["model"]["name"]))
        run.path.mkdir(parents=True, exist_ok=True)
        self._lock = FileLock(run.claim)
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            raise SprlError(f"Another job is writing to {run.path}.") from None
        if run.exists() and not self.resume:
            raise SprlError(f"Another job has just made a run in {run.path}.")
        clear_partial(run.path)
        write_text(run.config, yaml.safe_dump(config, sort_keys=False))
        if run.exists():
            self.manifest = run.manifest()
        else:
            save_rated(rated, run.data)
            self.manifest = {
                "format_version": FORMAT_VERSION,
                "id": os.environ.get("WANDB_RUN_ID") or secrets.token_hex(6),  # a sweep's agent names its runs
                "started": datetime.now(UTC).isoformat(timespec="seconds"),
                "model": config["model"]["name"],
                "seed": config["seed_everything"],
                "versions": {"python": platform.python_version(), **{name: version(name) for name in _PACKAGES}},
                "data": rated.provenance,
                "problems": {},
            }
        self.update(status="running")
        self.tracker = Tracker(self.wandb, run, self.problem)
        self.tracker.start(self.manifest["id"], config)
        self.is_open = True
        say("\n".join([*rated.provenance["notes"], f"Run folder: {run.path}"]))
        return run

    def best_step(self) -> int:
        return (self.run.best() or {})["step"]

    def update(self, **entries: Any) -> None:
        self.manifest.update(entries)
        write_json(self.run.manifest_file, self.manifest)

    def record(self, name: str, split: str, step: int, findings: Findings) -> None:
        findings.save(self.run.analysis(name, split, step))
        if self.manifest["problems"].pop(f"{name} {split} {step}", None):
            self.update()
        self.tracker.log_findings(name, split, step, findings)
        write_report(self.run)

    def problem(self, about: str, message: str) -> None:
        """Say it now, and keep it for the end of the run and for the report."""
        if about not in self.manifest["problems"]:
            say(message)
        self.manifest["problems"][about] = message
        with suppress(OSError):  # the problem may be a full disk
            self.update()

    def close(self, status: str) -> list[str]:
        """Finish W&B and release the folder. Returns what the user should read last."""
        try:
            with suppress(OSError) if status == "failed" else nullcontext():  # let the first failure be the one told
                self.update(status=status)
                write_report(self.run)
        finally:
            where = self.tracker.finish(failed=status != "finished")
            self._lock.release()
        return [*self.manifest["problems"].values(), *filter(None, [where])]


def _new_folder(model: str) -> Path:
    while True:
        try:
            (folder := unused_path(Path("runs", Path(model).name))).mkdir(parents=True)
        except FileExistsError:  # a job that started at the same moment took the name
            continue
        return folder
