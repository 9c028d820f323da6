"""The run folder: where each thing lives, and the version of that arrangement."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import yaml

from sprl.errors import SprlError
from sprl.files import read_json

FORMAT_VERSION = 1

_LEARNING = (
    "seed_everything", "model", "data", "trainer.max_epochs", "trainer.max_steps", "trainer.limit_train_batches",
    "trainer.accumulate_grad_batches", "trainer.gradient_clip_val", "trainer.val_check_interval",
    "trainer.check_val_every_n_epoch",
)  # fmt: skip
# A run's config may lack these settings, and then it was trained with these values.
_IF_ABSENT = {"model.marker_loss": 0, "model.output_rate": 1, "data.train_on_generated": True}


def learning_settings(settings: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """By dotted name, the settings that decide what a run learns and keeps. Devices and analyses do not."""
    found: dict[str, Any] = {}
    for key, value in settings.items():
        name = prefix + key
        if isinstance(value, dict):
            found |= learning_settings(value, f"{name}.")
        elif (name, value) in _IF_ABSENT.items():
            continue
        elif name in _LEARNING or name.partition(".")[0] in _LEARNING:
            found[name] = value
    return found


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @classmethod
    def open(cls, path: str | Path) -> Self:
        """An existing run, in a format that this release reads."""
        run = cls(Path(path).expanduser())
        if not run.exists():
            raise SprlError(f"{path} is not a run folder: it has no run.json. `sprl fit` makes one under runs/.")
        if (version := run.manifest()["format_version"]) > FORMAT_VERSION:
            raise SprlError(f"{path} has format {version}, and this sprl reads up to {FORMAT_VERSION}. Upgrade sprl.")
        return run

    def exists(self) -> bool:
        return self.manifest_file.is_file()

    def manifest(self) -> dict[str, Any]:
        return read_json(self.manifest_file)

    def settings(self) -> dict[str, Any]:
        try:
            settings = yaml.safe_load(self.config.read_bytes())
        except yaml.YAMLError as error:
            raise SprlError(f"{self.config} is damaged: {error}") from error
        # A section that is a string would be read as the name of another config.
        sections = [value for key, value in settings.items() if key != "seed_everything"] if settings else [None]
        if not all(isinstance(section, dict) for section in sections) or "class_path" in str(
            {**settings, "trainer": 0}
        ):
            raise SprlError(f"{self.config} is not as sprl wrote it.")
        return settings

    def finished_model(self) -> Path:
        if not self.model.is_dir():
            raise SprlError(f"{self.path} has no model yet: it stopped before its first checkpoint.")
        return self.model

    def best(self) -> dict[str, Any] | None:
        """The saved model's `step`, validation `accuracy` and `thresholds`. Saved with it, they cannot drift."""
        return read_json(self.model / "config.json").get("sprl_checkpoint") if self.model.is_dir() else None

    @property
    def manifest_file(self) -> Path:
        return self.path / "run.json"

    @property
    def claim(self) -> Path:
        """Locked by the job that is writing. It comes first, so it also marks a folder whose job died at the start."""
        return self.path / ".sprl"

    @property
    def config(self) -> Path:
        return self.path / "config.yaml"

    @property
    def checkpoint(self) -> Path:
        return self.path / "checkpoints" / "last.ckpt"

    @property
    def model(self) -> Path:
        return self.path / "model"

    @property
    def data(self) -> Path:
        return self.path / "data"

    @property
    def metrics(self) -> Path:
        return self.path / "metrics.json"

    @property
    def loss(self) -> Path:
        return self.path / "loss.csv"

    @property
    def report(self) -> Path:
        return self.path / "report.html"

    def analysis(self, name: str, split: str, step: int) -> Path:
        return self.path / "analyses" / name / f"{split}-{step:06d}"

    def analyses(self, name: str, split: str) -> dict[int, Path]:
        """The finished folders of one analysis, by step."""
        finished = (self.path / "analyses" / name).glob(f"{split}-*/findings.json")
        return dict(sorted((int(file.parent.name.rpartition("-")[2]), file.parent) for file in finished))
