"""Record the loss and the scores, and keep the model that scores best."""

import math
from typing import Any

import pandas as pd
from lightning import Callback, Trainer

from sprl.callbacks.journal import Journal
from sprl.errors import SprlError
from sprl.files import write_json
from sprl.models.calibration import best_thresholds, with_thresholds
from sprl.models.classifier import Classifier
from sprl.models.distributed import from_everyone, on_first
from sprl.report.findings import write_table
from sprl.report.keys import LEARNING_RATE, LOSS
from sprl.report.run_page import learning_findings, metrics
from sprl.report.scores import failures, score_findings
from sprl.studies.scores import score


class Diverged(SprlError):
    def __init__(self, step: int) -> None:
        super().__init__(
            f"The model has diverged: by step {step} its outputs are not numbers. What was saved before is kept. "
            "Try a lower --model.learning_rate."
        )


class Scoring(Callback):
    def __init__(self, journal: Journal) -> None:
        self.journal = journal
        self.history: list[dict[str, float]] = []
        self.validated_step: int | None = None
        self._losses: list[Any] = []  # left on the device between logs: reading one makes a GPU wait

    def state_dict(self) -> dict[str, Any]:
        return {"history": self.history, "losses": list(map(float, self._losses))}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self.history, self._losses = state_dict["history"], state_dict["losses"]

    def on_train_batch_end(self, trainer: Any, pl_module: Any, outputs: Any, batch: Any, batch_idx: int) -> None:
        self._losses.append(outputs["loss"] * trainer.accumulate_grad_batches)
        if (batch.number + 1) % (trainer.log_every_n_steps * trainer.accumulate_grad_batches):
            return
        loss = sum(from_everyone(float(sum(self._losses)))) / len(self._losses) / trainer.world_size
        self._losses = []
        if not math.isfinite(loss):
            raise Diverged(trainer.global_step)
        rate = trainer.optimizers[0].param_groups[0]["lr"]
        self.history.append({"step": trainer.global_step, "loss": loss, "learning_rate": rate})
        pl_module.log("loss", loss, prog_bar=True, batch_size=1)
        if trainer.is_global_zero:
            self.journal.tracker.log(trainer.global_step, {LOSS: loss, LEARNING_RATE: rate})

    def on_validation_end(self, trainer: Trainer, pl_module: Any) -> None:
        if trainer.sanity_checking:
            return
        step = self.validated_step = trainer.global_step
        if pl_module.predictions["probability"].isna().any():
            raise Diverged(step)
        with pl_module.whole() as classifier:
            on_first(lambda: self._validated(classifier, step, pl_module))

    def on_test_end(self, trainer: Trainer, pl_module: Any) -> None:
        def record() -> None:
            for failure in failures(pl_module.predictions):
                self.journal.problem("model", failure)
            tuned = with_thresholds(pl_module.predictions, pl_module.classifier.thresholds)
            self._record("test", self.journal.best_step(), tuned, pl_module)
            run = self.journal.run
            self.journal.record(
                "learning", "validation", max(run.analyses("scores", "validation")), learning_findings(run)
            )

        on_first(record)

    def _record(self, split: str, step: int, predictions: pd.DataFrame, module: Any) -> float:
        protocol, run = module.data.rated.provenance["protocol"], self.journal.run
        findings = score_findings(predictions, score(predictions), protocol)
        self.journal.record("scores", split, step, findings)
        write_table(run.loss, pd.DataFrame(self.history, columns=["step", "loss", "learning_rate"]))
        write_json(run.metrics, metrics(run))
        return findings.scalars["accuracy"]

    def _validated(self, classifier: Classifier, step: int, module: Any) -> None:
        accuracy = float(self._record("validation", step, module.predictions, module))
        best = self.journal.run.best()
        if best is None or accuracy > best["accuracy"] or step == best["step"]:
            thresholds = best_thresholds(module.predictions)
            classifier.model.config.sprl_checkpoint = {"step": step, "accuracy": accuracy, "thresholds": thresholds}
            classifier.save(self.journal.run.model)
