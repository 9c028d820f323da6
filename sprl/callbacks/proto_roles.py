"""The proto-role paper's studies as callbacks."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from sprl.callbacks.analysis import Analysis, When
from sprl.data.example import Example
from sprl.models.classifier import Classifier
from sprl.models.distributed import over_processes
from sprl.report.contributions import contribution_findings
from sprl.report.findings import Findings
from sprl.report.training import training_findings
from sprl.studies.contributions import span_contributions


class Contributions(Analysis):
    """What ARG, MOD, PRED and OTHER contribute to each property, under both rules."""

    name = "contributions"

    def __init__(self, when: When = "checkpoints", pairs: int | None = 256) -> None:
        """
        Args:
            when: At all `checkpoints` and the end, only at the `end`, or `never`.
            pairs: The size of the fixed sample of pairs, or null for all.
        """
        super().__init__(when, pairs)

    def study(self, classifier: Classifier, examples: Sequence[Example]) -> Any:
        return span_contributions(classifier, examples, spread=over_processes)

    def present(self, result: Any) -> Findings:
        return contribution_findings(result)

    def over_training(self, folders: Mapping[int, Path]) -> Findings:
        return training_findings(folders)
