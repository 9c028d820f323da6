"""W&B as a mirror of the run folder. Whatever goes wrong here, training goes on."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

import wandb

from sprl.files import read_json
from sprl.models.run import RunFolder, learning_settings
from sprl.report.findings import Findings
from sprl.report.keys import STEP, key


@dataclass(frozen=True)
class WandbSettings:
    """Where results go in W&B. Without a login, or with WANDB_MODE=offline, they wait in the run folder.

    Args:
        project: The W&B project.
        entity: The team or user, if not the login's default.
        group: The dashboard averages over a group. By default, runs share one if they differ only in their seed.
        sentences: Also send the tables and figures that quote sentences, which may be licensed or private.
    """

    project: str = "sprl"
    entity: str | None = None
    group: str | None = None
    sentences: bool = False


class Tracker:
    def __init__(self, settings: WandbSettings, run: RunFolder, on_problem: Callable[[str, str], None]) -> None:
        self.settings, self.run, self.on_problem = settings, run, on_problem
        self._wandb: Any = None

    def start(self, run_id: str, config: dict[str, Any]) -> None:
        def begin(mode: Any) -> None:
            self._wandb = wandb.init(
                project=self.settings.project,
                entity=self.settings.entity,
                group=self.settings.group or _recipe(config),
                name=self.run.path.resolve().name,
                id=run_id,
                resume="allow" if mode == "online" else None,
                dir=self.run.path,
                config=config,
                mode=mode,
                settings=wandb.Settings(
                    console="off",  # it and the working tree may hold sentences that are not ours to send
                    save_code=False,
                    disable_git=True,
                    silent=True,
                    finish_timeout=600,  # seconds; by default an outage would hold the job for ever
                    finish_timeout_raises=True,
                ),
            )
            self._wandb.define_metric("*", step_metric=STEP)

        with self._guarded():
            mode = os.environ.get("WANDB_MODE", "online")
            begin("offline" if mode == "online" and not wandb.login(prompt=False, verify=False) else mode)
        if self._wandb is None:
            with self._guarded():
                begin("offline")

    def log(self, step: int, values: dict[str, Any]) -> None:
        if self._wandb is not None:
            with self._guarded():
                self._wandb.log({STEP: step, **values})

    def log_findings(self, name: str, split: str, step: int, findings: Findings) -> None:
        """Send findings that are already saved in the run folder."""
        if self._wandb is None:
            return
        folder, withheld = self.run.analysis(name, split, step), () if self.settings.sentences else findings.private
        with self._guarded():
            values = {key(name, split, k): v for k, v in read_json(folder / "findings.json")["scalars"].items()}
            for title in findings.figures.keys() - withheld:
                values[key(name, split, "figures", title)] = wandb.Image(folder / f"{title}.png")
            for title in findings.tables.keys() - withheld:
                table = findings.tables[title]
                if len(table) > wandb.Table.MAX_ROWS:  # a panel would show its first rows as if they were all
                    self._wandb.save(folder / f"{title}.csv", base_path=self.run.path, policy="now", glob=False)
                else:
                    cells = table.astype(object).where(table.notna(), None).to_numpy().tolist()
                    values[key(name, split, "tables", title)] = wandb.Table(list(table.columns), cells)
            self.log(step, values)

    def finish(self, failed: bool) -> str | None:
        """Close the run, and say where to find it or how to send it."""
        if self._wandb is None or self._wandb.disabled:
            return None
        offline, url = self._wandb.offline, None if self._wandb.offline else self._wandb.url
        with self._guarded():
            self._wandb.finish(exit_code=int(failed))
        folders = self.run.path / "wandb" / "offline-run-*"
        return f"W&B was offline. To upload: wandb login && wandb sync {folders}" if offline else f"W&B: {url}"

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.on_problem("wandb", f"W&B failed, and may lack some results that the run folder has: {error}")


def _recipe(config: dict[str, Any]) -> str:
    settings = sorted({**learning_settings(config), "seed_everything": None}.items())
    return f"{Path(config['model']['name']).name}-{sha256(repr(settings).encode()).hexdigest()[:6]}"
