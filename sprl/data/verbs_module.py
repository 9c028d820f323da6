"""The DataModule of the verb-aspect studies."""

from typing import Any

from lightning.pytorch import LightningDataModule

from sprl.data.verbs_contexts import WordContexts
from sprl.data.verbs_source import VerbSource


class VerbDataModule(LightningDataModule):
    """Word lists with their corpus contexts. The studies batch these themselves, for whichever tokenizer they meet.

    Args:
        corpus: Where contexts come from, one or a list: `ewt` (EWT 1.2), or a CoNLL-U file or folder.
        contexts_per_word: How many contexts to sample for a word, where the corpus has that many.
        min_contexts: Leave out words that have fewer contexts.
        durations: Check durativity against people's ratings in UDS-Time, which Decomp's wheel holds.
        seed: Picks the sample.
    """

    def __init__(
        self,
        corpus: str | list[str] = "ewt",
        contexts_per_word: int = 20,
        min_contexts: int = 1,
        durations: bool = True,
        seed: int = 0,
    ) -> None:
        super().__init__()
        self.source = VerbSource(
            corpus=corpus,
            contexts_per_word=contexts_per_word,
            min_contexts=min_contexts,
            durations=durations,
            seed=seed,
        )

    def prepare_data(self) -> None:
        """Fill the cache."""
        _ = self.contexts

    def setup(self, stage: str | None = None) -> None:
        """Read the cache, in the processes that did not fill it."""
        _ = self.contexts

    @property
    def contexts(self) -> WordContexts:
        return self.source.contexts

    @property
    def provenance(self) -> dict[str, Any]:
        return self.source.provenance
