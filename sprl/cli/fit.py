"""`sprl fit`: LightningCLI, then training, the test of the best model, and the closing summary."""

import logging
import sys
import warnings
from argparse import ArgumentError
from contextlib import redirect_stdout
from typing import Any

import torch
import yaml
from lightning import Trainer
from lightning.pytorch.callbacks import TQDMProgressBar
from lightning.pytorch.cli import LightningArgumentParser, LightningCLI
from lightning.pytorch.utilities.exceptions import MisconfigurationException
from lightning.pytorch.utilities.warnings import PossibleUserWarning

from sprl.callbacks.analysis import Analysis
from sprl.callbacks.aspect import AspectAnalysis, Imperfective, Scales
from sprl.callbacks.checkpoints import AtomicIO, Checkpoints, Stopped, check_checkpoint
from sprl.callbacks.journal import Journal
from sprl.callbacks.proto_roles import Contributions, Faithfulness, Layers
from sprl.callbacks.scoring import Diverged, Scoring
from sprl.callbacks.tracking import WandbSettings
from sprl.cli.configs import packaged, with_configs_resolved
from sprl.cli.output import print_table
from sprl.cli.resuming import check_folder, with_saved_config
from sprl.data.module import ProtoRoleDataModule
from sprl.data.verbs_module import VerbDataModule
from sprl.errors import SprlError
from sprl.models.classifier import Classifier
from sprl.models.distributed import from_everyone, together
from sprl.models.loading import best_device
from sprl.models.module import ProtoRoleModule
from sprl.models.run import RunFolder
from sprl.report.findings import read_table

ANALYSES: tuple[type[Analysis], ...] = (Contributions, Layers, Faithfulness, Scales, Imperfective)

_TRAINER_DEFAULTS = {
    "devices": 1,
    "max_epochs": 4,
    "gradient_clip_val": 1.0,
    "log_every_n_steps": 10,
    "num_sanity_val_steps": 0,
    "inference_mode": False,
    "use_distributed_sampler": False,
    "enable_model_summary": False,
    "enable_checkpointing": False,  # `Checkpoints` does it
    "logger": False,  # `Journal` does it
}


class FitCLI(LightningCLI):
    def __init__(self, arguments: list[str]) -> None:
        description = f"Fine-tune a model, with analyses at every checkpoint. Packaged configs: {', '.join(packaged())}"
        super().__init__(
            ProtoRoleModule,
            ProtoRoleDataModule,
            args=with_saved_config(with_configs_resolved(arguments)),
            run=False,
            seed_everything_default=0,
            trainer_defaults=_TRAINER_DEFAULTS,
            save_config_callback=None,
            auto_configure_optimizers=False,
            load_from_checkpoint_support=False,
            parser_kwargs={"prog": "sprl fit", "description": description, "exit_on_error": False},
        )

    def add_arguments_to_parser(self, parser: LightningArgumentParser) -> None:
        parser.add_argument("--run_dir", type=str | None, help="The run's folder. By default, a new one under runs/.")
        parser.add_argument(
            "--resume",
            type=str | None,
            help="Carry on the run in this folder. With --config, start it there if it does not exist yet.",
        )
        # Each has a key of its own, because a second --config would replace `trainer.callbacks` whole.
        for analysis in ANALYSES:
            parser.add_class_arguments(analysis, analysis.name)
        parser.add_class_arguments(VerbDataModule, "verbs")
        parser.add_class_arguments(Checkpoints, "checkpoints")
        parser.add_class_arguments(WandbSettings, "wandb")

    def before_instantiate_classes(self) -> None:
        if self.config.seed_everything is False:
            raise SprlError("--seed_everything must be a number: a run could not be resumed or repeated without one.")
        # Chosen before the settings are saved, so that the run records it and resumes in it on any machine.
        trainer = self.config.trainer
        trainer.precision = trainer.precision or _best_precision(trainer.accelerator)
        settings = yaml.safe_load(self.parser.dump(self.config, skip_none=False))
        del settings["run_dir"], settings["resume"]  # the folder can be moved
        self.settings = settings
        self.folder = check_folder(self.config.run_dir, self.config.resume, settings)

    def instantiate_trainer(self, **kwargs: Any) -> Trainer:
        built, trainer = self.config_init, self.config_init.trainer
        self.journal = Journal(self.folder, self.config.resume is not None, self.settings, built.wandb)
        self.scoring = Scoring(self.journal)
        # In this order, the checkpoint is on disk before an analysis can bring the process down.
        writers = [built.checkpoints, *(built[analysis.name] for analysis in ANALYSES)]
        for callback in writers:
            callback.journal = self.journal
            if isinstance(callback, AspectAnalysis):
                callback.verbs = built.verbs
        bar = [] if trainer.enable_progress_bar is False or trainer.callbacks else [TQDMProgressBar()]
        return super().instantiate_trainer(
            callbacks=[self.journal, self.scoring, *writers, *bar, *_listed(trainer.callbacks)],
            plugins=[AtomicIO(), *_listed(trainer.plugins)],
            # Under SLURM, Lightning loads any hpc_ckpt file in this folder, and the working one may have another job's.
            default_root_dir=trainer.default_root_dir or self.folder or "runs",
        )


def _listed(setting: Any) -> list[Any]:
    return setting if isinstance(setting, list) else [] if setting is None else [setting]


def _best_precision(accelerator: Any) -> str:
    """bf16 where the hardware multiplies in it. Emulated, it is slower than float32."""
    device = best_device().type if accelerator in ("auto", "gpu") else accelerator
    if device == "cuda":
        is_native = torch.cuda.is_available() and torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        is_native = device == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return "bf16-mixed" if is_native else "32-true"


def fit(arguments: list[str]) -> None:
    for library in ("lightning.pytorch", "lightning.fabric"):
        logging.getLogger(library).setLevel(logging.WARNING)
    with warnings.catch_warnings(action="ignore", category=PossibleUserWarning):
        warnings.filterwarnings("ignore", ".*LeafSpec")  # Lightning's own use of torch
        cli = parse(arguments)
        try:
            with redirect_stdout(sys.stderr):  # where Lightning's progress bar then goes
                _train_and_test(cli)
        except (Diverged, Stopped) as ending:
            _close(cli.journal, "diverged" if isinstance(ending, Diverged) else "stopped")
            from_everyone(None)  # a process that left now would get the first one killed while it writes
            raise
        except BaseException as ending:
            _close(cli.journal, "failed" if isinstance(ending, Exception) else "stopped")
            raise
        _close(cli.journal, "finished")


def parse(arguments: list[str]) -> FitCLI:
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "LightningCLI's args parameter")
            return FitCLI(arguments)
    except SprlError:
        raise
    except (ArgumentError, MisconfigurationException, ValueError) as error:
        raise SprlError(f"{error}\n`sprl fit --help` lists the settings.") from error


def _train_and_test(cli: FitCLI) -> None:
    trainer, module, data = cli.trainer, cli.model, cli.datamodule
    data.seed = cli.config.seed_everything
    checkpoint = None
    if cli.folder and (run := RunFolder(cli.folder)).exists():
        data.stored = run.data
        if run.checkpoint.exists():
            check_checkpoint(checkpoint := run.checkpoint)
    trainer.fit(module, datamodule=data, ckpt_path=checkpoint, weights_only=True)
    if cli.scoring.validated_step != trainer.global_step:  # as when --trainer.max_steps ends it within an epoch
        trainer.validate(module, datamodule=data, verbose=False)
    trainer.strategy.optimizers, trainer.strategy.lr_scheduler_configs = [], []  # twice the model's memory
    together(lambda: module.use(Classifier.load(cli.journal.run.path, torch.device("cpu"))))
    trainer.test(module, datamodule=data, verbose=False)


def _close(journal: Journal, status: str) -> None:
    if not journal.is_open:  # as in every process but the first
        return
    remarks, run = journal.close(status), journal.run
    if status == "finished":
        print(f"Test scores of the best model (step {journal.best_step()}). {journal.manifest['data']['protocol']}.")
        print_table(read_table(run.analysis("scores", "test", journal.best_step()) / "summary.csv"))
    elif status != "diverged":
        remarks.append(f"To carry on: sprl fit --resume {run.path}")
    print(*remarks, f"Report: {run.report}", sep="\n")
