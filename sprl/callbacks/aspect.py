"""The verb-aspect paper's studies as callbacks. They read verbs in a corpus, whichever split is being scored."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from lightning import Trainer

from sprl.callbacks.analysis import Analysis, When
from sprl.data.example import Example
from sprl.data.verbs_module import VerbDataModule
from sprl.models.classifier import Classifier
from sprl.models.distributed import over_processes
from sprl.report.findings import Findings
from sprl.report.imperfective import imperfective_findings, imperfective_over_training
from sprl.report.scales import scale_findings, scales_over_training
from sprl.studies.imperfective import study_imperfective
from sprl.studies.scales import check_settings, study_scales


class AspectAnalysis(Analysis):
    reads_pairs = False
    verbs: VerbDataModule

    def on_fit_start(self, trainer: Trainer, pl_module: Any) -> None:
        if self.when != "never" and trainer.is_global_zero:
            self.journal.update(verbs=self.verbs.provenance)


class Scales(AspectAnalysis):
    """The stativity, telicity and durativity scales at every layer."""

    name = "scales"

    def __init__(self, when: When = "checkpoints", draws: int = 1000, standardize: bool = False) -> None:
        """
        Args:
            when: At all `checkpoints` and the end, only at the `end`, or `never`.
            draws: How many times to draw the seed verbs. Every checkpoint gets the same draws.
            standardize: Give every dimension mean 0 and variance 1, so that a few huge ones cannot swamp the rest.
        """
        super().__init__(when)
        self.draws, self.standardize = draws, standardize

    def prepare(self) -> None:
        check_settings(self.verbs.contexts, self.draws, ())

    def study(self, classifier: Classifier, examples: Sequence[Example]) -> Any:
        model, tokenizer, contexts = classifier.model, classifier.tokenizer, self.verbs.contexts
        return study_scales(model, tokenizer, contexts, self.draws, standardize=self.standardize, spread=over_processes)

    def present(self, result: Any) -> Findings:
        return scale_findings(result)

    def over_training(self, folders: Mapping[int, Path]) -> Findings:
        return scales_over_training(folders)


class Imperfective(AspectAnalysis):
    """How alike a verb is in the simple past and the past progressive, for telic and atelic verbs."""

    name = "imperfective"

    def __init__(self, when: When = "never", standardize: bool = False) -> None:
        """
        Args:
            when: At all `checkpoints` and the end, only at the `end`, or `never`.
            standardize: Give every dimension mean 0 and variance 1, so that a few huge ones cannot swamp the rest.
        """
        super().__init__(when)
        self.standardize = standardize

    def prepare(self) -> None:
        self._data = self.verbs.tense_pairs, self.verbs.contexts

    def study(self, classifier: Classifier, examples: Sequence[Example]) -> Any:
        model, tokenizer = classifier.model, classifier.tokenizer
        return study_imperfective(model, tokenizer, *self._data, standardize=self.standardize, spread=over_processes)

    def present(self, result: Any) -> Findings:
        return imperfective_findings(result)

    def over_training(self, folders: Mapping[int, Path]) -> Findings:
        return imperfective_over_training(folders)
