"""A training step beside transformers' Trainer, and the default analyses' share of a run.

python -m benchmarks.training steps        the same batches of V2, at each precision
python -m benchmarks.training callbacks    each analysis once, scaled up to the whole run
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
import transformers
from jsonargparse import auto_cli
from lightning import Callback

from benchmarks.measure import in_new_process, measure, now, print_rows, resident_megabytes
from sprl.callbacks.analysis import Analysis
from sprl.cli.fit import ANALYSES, FitCLI, parse
from sprl.data.sampling import sample
from sprl.models.classifier import Classifier
from sprl.models.loading import best_device, frozen
from sprl.models.loss import rating_counts

WARM_UP = 2  # steps, in which the optimizer takes its memory


class Enough(Exception):
    pass


class Stopwatch(Callback, transformers.TrainerCallback):
    """Times whole steps of either trainer, with all that it does between them, and then ends the run."""

    def __init__(self, steps: int) -> None:
        self.steps, self.times = steps, []

    def on_step_end(self, *_: Any, **__: Any) -> None:
        self.times.append(now())
        if len(self.times) == WARM_UP + self.steps:
            raise Enough

    on_train_batch_end = on_step_end

    def on_train_end(self, *_: Any, **__: Any) -> None:
        raise SystemExit("The run ended before all its steps were timed.")

    @property
    def seconds(self) -> float:
        return (self.times[-1] - self.times[WARM_UP - 1]) / self.steps


def _parsed(recipe: str, scratch: str, *options: str) -> FitCLI:
    return parse(["--config", recipe, f"--run_dir={scratch}/run", "--trainer.enable_progress_bar=false", *options])


def _step_seconds(cli: FitCLI, steps: int) -> float:
    cli.trainer.callbacks = [c for c in cli.trainer.callbacks if not isinstance(c, Analysis)]
    cli.trainer.callbacks.append(stopwatch := Stopwatch(steps))
    with suppress(Enough):
        cli.trainer.fit(cli.model, datamodule=cli.datamodule)
    return stopwatch.seconds


def with_sprl(recipe: str, precision: str, steps: int) -> tuple[float, float]:
    with TemporaryDirectory() as scratch:
        return _step_seconds(_parsed(recipe, scratch, f"--trainer.precision={precision}"), steps), resident_megabytes()


def with_trainer(recipe: str, precision: str, steps: int) -> tuple[float, float]:
    """The same model, tokens, batches and settings, with dynamic padding, SDPA and fused AdamW."""
    with TemporaryDirectory() as scratch:
        cli = _parsed(recipe, scratch)
        module, data = cli.model, cli.datamodule
        classifier = Classifier.new(module.name, data.rated.properties)
        classifier.save(folder := Path(scratch, "model"))
        examples = [e for batch in islice(data.train_dataloader(), WARM_UP + steps) for e in batch.everyone]
        counts = rating_counts(examples, classifier.properties)
        labelled = zip(
            classifier.encode(examples), (counts[..., 2] / counts.sum(-1).clamp(min=1)).tolist(), strict=True
        )
        rows, tokenizer = [{"input_ids": t.ids, "labels": labels} for t, labels in labelled], classifier.tokenizer
        del classifier
        settings = transformers.TrainingArguments(
            scratch,
            per_device_train_batch_size=data.batch_size,
            train_sampling_strategy="sequential",
            learning_rate=module.learning_rate,
            weight_decay=module.weight_decay,
            optim="adamw_torch_fused",
            bf16=precision == "bf16-mixed",
            use_cpu=best_device().type == "cpu",
            save_strategy="no",
            disable_tqdm=True,
        )
        model = transformers.AutoModelForSequenceClassification.from_pretrained(folder)
        padding, stopwatch = transformers.DataCollatorWithPadding(tokenizer), Stopwatch(steps)
        with suppress(Enough):
            transformers.Trainer(model, settings, padding, rows, callbacks=[stopwatch]).train()
        return stopwatch.seconds, resident_megabytes()


def steps(
    recipe: str = "roberta-base.yaml", steps: int = 10, precisions: tuple[str, ...] = ("32-true", "bf16-mixed")
) -> None:
    """Seconds a step and the process's peak in main memory, each trainer in a process of its own."""

    def rows() -> Iterator[tuple]:
        for precision in precisions:
            (ours, our_peak), (theirs, their_peak) = (
                in_new_process(way, recipe, precision, steps) for way in (with_sprl, with_trainer)
            )
            yield precision, ours, theirs, theirs / ours, round(our_peak), round(their_peak)

    print(f"{recipe}, {steps} steps on {best_device()}, {torch.get_num_threads()} threads")
    print_rows(["Precision", "sprl, s", "Trainer, s", "Ratio", "sprl, MiB", "Trainer, MiB"], list(rows()))


def callbacks(recipe: str = "roberta-base.yaml", steps: int = 10) -> None:
    """An analysis costs the same at every checkpoint, so one call of each gives the total. Writing files counts."""
    with TemporaryDirectory() as scratch:
        cli = _parsed(recipe, scratch)
        trainer, data = cli.trainer, cli.datamodule
        training = _step_seconds(cli, steps) * trainer.estimated_stepping_batches
        classifier, rows = cli.model.classifier.to(best_device()), []

        def once(analysis: Analysis) -> None:
            with frozen(classifier):
                result = analysis.study(classifier, sample(data.rated.splits["validation"], analysis.pairs))
            cli.journal.record(analysis.name, "validation", 0, analysis.present(result))

        for analysis in (cli.config_init[kind.name] for kind in ANALYSES):
            if analysis.when != "never":
                analysis.prepare()
                calls = 1 if analysis.when == "end" else trainer.max_epochs + 1 + analysis.reads_pairs
                seconds = measure(partial(once, analysis)).seconds
                rows.append((analysis.name, seconds, calls, 100 * seconds * calls / training))
    print(f"{recipe} in {trainer.precision}: training would take {training / 60:.1f} minutes")
    print_rows(["Analysis", "Seconds", "Calls", "% of training"], [*rows, ("all", "", "", sum(r[3] for r in rows))])


if __name__ == "__main__":
    auto_cli([steps, callbacks])
