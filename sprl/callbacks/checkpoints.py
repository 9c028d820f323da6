"""One checkpoint from which to resume, refreshed at every validation, every few minutes, and on a signal."""

import os
import pickle
import signal
import threading
import time
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from lightning import Callback, Trainer
from lightning.pytorch.plugins.io import TorchCheckpointIO

from sprl.callbacks.journal import Journal
from sprl.callbacks.scoring import Diverged
from sprl.errors import SprlError
from sprl.files import atomic
from sprl.models.distributed import from_everyone


class Stopped(SystemExit):
    """A signal came, and every process has stopped after the same saved step."""


class Checkpoints(Callback):
    """When to save the state of training."""

    def __init__(self, minutes: float = 15) -> None:
        """
        Args:
            minutes: The longest time between saves, and so the most training that a killed job can lose.
        """
        self.minutes = minutes
        self.journal: Journal
        self._signal = 0
        self._between_steps = True  # as opposed to partway through accumulating gradients

    def on_train_start(self, trainer: Trainer, pl_module: Any) -> None:
        self._saved_step, self._saved_time = trainer.global_step, time.monotonic()

        def on_signal(number: int, _: Any) -> None:
            # Stopping here could catch the optimizer halfway, so the step finishes first.
            if self._signal == number == signal.SIGINT:
                raise KeyboardInterrupt
            if trainer.global_step == self._saved_step and trainer.world_size == 1:
                _leave(number, None)
            self._signal = number
            os.write(2, b"\nSaving before stopping. Ctrl-C again stops at once.\n")

        _handle_signals(on_signal)

    def on_validation_start(self, trainer: Trainer, pl_module: Any) -> None:
        if trainer.state.fn != "fit":  # training is over and saved, so there is nothing to wait for
            _handle_signals(_leave)

    on_test_start = on_validation_start

    def on_train_batch_end(self, trainer: Trainer, pl_module: Any, outputs: Any, batch: Any, batch_idx: int) -> None:
        self._between_steps = (batch_idx + 1) % trainer.accumulate_grad_batches == 0 or trainer.is_last_batch
        # A run resumed from here would skip a validation that is due now. That validation saves instead.
        batches = batch.number if trainer.check_val_every_n_epoch is None else batch_idx
        if not trainer.is_last_batch and (batches + 1) % (trainer.val_check_batch or float("inf")):
            self._save(trainer, pl_module, is_due=time.monotonic() - self._saved_time > 60 * self.minutes)

    def on_validation_end(self, trainer: Trainer, pl_module: Any) -> None:
        if trainer.state.fn == "fit" and not trainer.sanity_checking:
            self._save(trainer, pl_module, is_due=True)

    def on_train_end(self, trainer: Trainer, pl_module: Any) -> None:
        self._save(trainer, pl_module, is_due=trainer.global_step != self._saved_step)

    def _save(self, trainer: Trainer, module: Any, is_due: bool) -> None:
        if not self._between_steps:
            return
        signals, dues = zip(*from_everyone((self._signal, is_due)), strict=True)
        if any(signals) or any(dues):
            if not all(from_everyone(all(bool(weight.isfinite().all()) for weight in module.parameters()))):
                raise Diverged(trainer.global_step)
            trainer.save_checkpoint(self.journal.run.checkpoint, weights_only=False)
            self._saved_step, self._saved_time = trainer.global_step, time.monotonic()
        if any(signals):
            raise Stopped(128 + max(signals))


def _leave(number: int, _: Any) -> None:
    raise SystemExit(128 + number)


def _handle_signals(handler: Callable[[int, Any], None]) -> None:
    """Take over from Lightning, which on SIGUSR1 would save outside the run. It puts the old handlers back itself."""
    if threading.current_thread() is threading.main_thread():
        for name in {"SIGINT", "SIGTERM", "SIGUSR1"} & signal.Signals.__members__.keys():
            signal.signal(signal.Signals[name], handler)


class AtomicIO(TorchCheckpointIO):
    """Replaces a checkpoint only with a whole one."""

    def save_checkpoint(self, checkpoint: dict[str, Any], path: Any, storage_options: Any = None) -> None:
        try:
            with atomic(Path(path)) as draft, draft.open("wb") as file:
                torch.save(checkpoint, file)
                file.flush()
                os.fsync(file.fileno())
        except (OSError, RuntimeError) as error:
            raise SprlError(f"Cannot save {path}: {error.__context__ or error}") from error


def check_checkpoint(path: Path) -> None:
    """Refuse a file that is damaged, or that holds anything but tensors and plain values."""
    try:
        with zipfile.ZipFile(path) as archive:
            if damaged := archive.testzip():  # torch does not read the checksums that it writes
                raise zipfile.BadZipFile(f"{damaged} fails its checksum")
        torch.load(path, map_location="cpu", mmap=True, weights_only=True)
    except (zipfile.BadZipFile, pickle.UnpicklingError, RuntimeError) as error:
        raise SprlError(
            f"{path} is damaged ({str(error).split('. ')[0]}), so training cannot resume. The run's scores, analyses "
            f"and best model are untouched, and --model.name {path.parents[1]} starts a new run from that model."
        ) from error
