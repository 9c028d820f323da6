"""The proto-role paper's studies as callbacks."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from sprl.callbacks.analysis import Analysis, When
from sprl.data.example import Example
from sprl.data.verbnet import load_verbnet
from sprl.models.classifier import Classifier
from sprl.models.distributed import over_processes
from sprl.report.claims import claim_findings
from sprl.report.contributions import contribution_findings
from sprl.report.divergences import divergence_findings
from sprl.report.faithfulness import faithfulness_findings
from sprl.report.findings import Findings
from sprl.report.layers import layer_findings
from sprl.report.training import training_findings
from sprl.report.verbnet import verbnet_findings
from sprl.studies.contributions import layer_contributions, span_contributions
from sprl.studies.faithfulness import quick_faithfulness
from sprl.studies.verbnet import verbnet_answers


class Contributions(Analysis):
    """What ARG, MOD, PRED and OTHER contribute to each property, under both rules."""

    name = "contributions"

    def __init__(
        self,
        when: When = "checkpoints",
        pairs: int | None = 256,
        divergences: bool = False,
        claims: bool = False,
        verbnet: str | None = None,
    ) -> None:
        """
        Args:
            when: At all `checkpoints` and the end, only at the `end`, or `never`.
            pairs: The size of the fixed sample of pairs, or null for all.
            divergences: Also report the divergences between properties.
            claims: Also test the proto-role paper's claims.
            verbnet: Also break contributions down by VerbNet: its folder or archive, or the word download.
        """
        super().__init__(when, pairs)
        self.divergences, self.claims, self.verbnet = divergences, claims, verbnet

    def prepare(self) -> None:
        self._lexicon = load_verbnet(self.verbnet) if self.verbnet else None

    def study(self, classifier: Classifier, examples: Sequence[Example]) -> Any:
        return span_contributions(classifier, examples, spread=over_processes)

    def present(self, result: Any) -> Findings:
        return contribution_findings(result)

    def follow_ups(self, result: Any, examples: Sequence[Example]) -> Iterator[tuple[str, Findings]]:
        answers = verbnet_answers(examples, self._lexicon) if self._lexicon else None
        if answers is not None:
            yield "verbnet", verbnet_findings(result, answers)
        if self.divergences:
            yield "divergences", divergence_findings(result)
        if self.claims:
            yield "claims", claim_findings(result, None, answers)

    def over_training(self, folders: Mapping[int, Path]) -> Findings:
        return training_findings(folders)


class Layers(Analysis):
    """The spans' shares at every partition layer."""

    name = "layers"

    def __init__(self, when: When = "never", pairs: int | None = 64) -> None:
        """
        Args:
            when: At all `checkpoints` and the end, only at the `end`, or `never`.
            pairs: The size of the fixed sample of pairs, or null for all.
        """
        super().__init__(when, pairs)

    def study(self, classifier: Classifier, examples: Sequence[Example]) -> Any:
        return layer_contributions(classifier, examples, spread=over_processes)

    def present(self, result: Any) -> Findings:
        return layer_findings(result)


class Faithfulness(Analysis):
    """A cheap check that each rule ranks words better than chance."""

    name = "faithfulness"

    def __init__(self, when: When = "end") -> None:
        """
        Args:
            when: At all `checkpoints` and the end, only at the `end`, or `never`.
        """
        super().__init__(when)

    def study(self, classifier: Classifier, examples: Sequence[Example]) -> Any:
        return quick_faithfulness(classifier, examples, spread=over_processes)

    def present(self, result: Any) -> Findings:
        return faithfulness_findings(result)
