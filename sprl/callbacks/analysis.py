"""When a study runs, and what happens if it fails."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar, Literal

import torch
from lightning import Callback, Trainer

from sprl.callbacks.journal import Journal
from sprl.data.example import Example
from sprl.data.sampling import sample
from sprl.errors import SprlError
from sprl.models.classifier import Classifier
from sprl.models.distributed import on_first
from sprl.models.loading import frozen
from sprl.progress import say
from sprl.report.findings import Findings

When = Literal["checkpoints", "end", "never"]


class Analysis(Callback):
    """Runs `study` on every process, which shards it with `over_processes`, and `present` on the first.

    At `checkpoints` it runs before training and after each validation, on validation data, and also at the `end`: on
    the best model and test data.
    """

    name: ClassVar[str]
    reads_pairs: ClassVar[bool] = True  # if not, the best model's result is the same whatever the split
    journal: Journal

    def __init__(self, when: When, pairs: int | None = None) -> None:
        if pairs is not None and pairs < 1:
            raise SprlError(f"--{self.name}.pairs must be at least 1. To skip the study, use --{self.name}.when never.")
        self.when, self.pairs = when, pairs
        self._of_best: dict[int, Any] = {}

    def prepare(self) -> None:
        """Read what the study needs, so that a wrong setting or file stops the run before it trains."""

    def study(self, classifier: Classifier, examples: Sequence[Example]) -> Any:
        raise NotImplementedError

    def present(self, result: Any) -> Findings:
        raise NotImplementedError

    def follow_ups(self, result: Any, examples: Sequence[Example]) -> Iterable[tuple[str, Findings]]:
        """Further analyses, by name, that read the same result."""
        return ()

    def over_training(self, folders: Mapping[int, Path]) -> Findings | None:
        """Curves through the findings saved at each step, for the analyses that have them."""
        return None

    def setup(self, trainer: Trainer, pl_module: Any, stage: str) -> None:
        if self.when != "never" and stage == "fit":
            try:
                self.prepare()
            except SprlError as error:
                raise SprlError(f"{error}\nTo train without this study, add --{self.name}.when never.") from error

    def on_train_start(self, trainer: Trainer, pl_module: Any) -> None:
        # The checkpoint is saved before the analyses, so a resumed run may owe those of its first step.
        step = trainer.global_step
        if step == 0 or on_first(lambda: step in self.journal.run.analyses("scores", "validation")):
            self.on_validation_end(trainer, pl_module)

    def on_validation_end(self, trainer: Trainer, pl_module: Any) -> None:
        if self.when == "checkpoints" and not trainer.sanity_checking:
            self._run(trainer, pl_module, "validation", trainer.global_step)

    def on_test_end(self, trainer: Trainer, pl_module: Any) -> None:
        if self.when == "never":
            return
        self._run(trainer, pl_module, "test", on_first(self.journal.best_step))
        if trainer.is_global_zero and (folders := self.journal.run.analyses(self.name, "validation")):
            name, step = f"{self.name}-over-training", max(folders)
            with self._forgiving(trainer, name, "validation", step):
                if findings := self.over_training(folders):
                    self.journal.record(name, "validation", step, findings)

    def _run(self, trainer: Trainer, module: Any, split: str, step: int) -> None:
        if on_first(lambda: step in self.journal.run.analyses(self.name, split)):
            return
        say(f"Step {step}: {self.name} ({split})")
        examples = sample(module.data.rated.splits[split], self.pairs)
        with self._forgiving(trainer, self.name, split, step):
            if (result := self._of_best.get(step)) is None:
                with module.whole() as classifier, frozen(classifier):
                    result = self.study(classifier, examples)
            if not self.reads_pairs and step == on_first(lambda: (self.journal.run.best() or {}).get("step")):
                self._of_best = {step: result}
            on_first(lambda: self._record(result, examples, split, step))
        torch.cuda.empty_cache()

    def _record(self, result: Any, examples: Sequence[Example], split: str, step: int) -> None:
        for name, findings in self.follow_ups(result, examples):
            self.journal.record(name, split, step, findings)
        self.journal.record(self.name, split, step, self.present(result))  # last, since it marks the step as done

    @contextmanager
    def _forgiving(self, trainer: Trainer, name: str, split: str, step: int) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # running out of memory included: no analysis is worth the training
            if trainer.is_global_zero:
                cause = str(error) if isinstance(error, SprlError) else repr(error)
                self.journal.problem(f"{name} {split} {step}", f"{name} failed at step {step} ({split}): {cause}")
