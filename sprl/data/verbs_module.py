"""The DataModule of the verb-aspect studies."""

from typing import Any

from lightning.pytorch import LightningDataModule

from sprl.data.verbs_contexts import WordContexts
from sprl.data.verbs_pairs import TensePairs
from sprl.data.verbs_source import VerbSource


class VerbDataModule(LightningDataModule):
    """Word lists with their corpus contexts. The studies batch these themselves, for whichever tokenizer they meet.

    Args:
        corpus: Where contexts come from, one or a list: `ewt` (EWT 1.2); a file or folder of CoNLL-U, the BNC's XML or
            plain text; or a `datasets` corpus, as `hf:NAME[:CONFIG[:SPLIT[:COLUMN]]]`.
        words: A table with the columns word and class, and perhaps scale and pos. The default is the aspect paper's
            200 verbs.
        contexts_per_word: How many contexts to sample for a word, where the corpus has that many.
        min_contexts: Leave out words that have fewer contexts.
        durations: Check durativity against people's ratings in UDS-Time, which Decomp's wheel holds.
        pairs: A table with the columns verb, class, simple and progressive. By default tense pairs are built from the
            corpus, which must then be parsed.
        pairs_per_verb: The most tense pairs to build for one verb.
        pairs_per_class: The most tense pairs to build for the telic verbs, and for the atelic ones.
        seed: Picks the samples.
    """

    def __init__(
        self,
        corpus: str | list[str] = "ewt",
        words: str | None = None,
        contexts_per_word: int = 20,
        min_contexts: int = 1,
        durations: bool = True,
        pairs: str | None = None,
        pairs_per_verb: int = 5,
        pairs_per_class: int = 100,
        seed: int = 0,
    ) -> None:
        super().__init__()
        self.source = VerbSource(
            corpus, words, contexts_per_word, min_contexts, durations, pairs, pairs_per_verb, pairs_per_class, seed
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
    def tense_pairs(self) -> TensePairs:
        """Built on first use, since the scales alone need no parsed corpus."""
        return self.source.tense_pairs

    @property
    def provenance(self) -> dict[str, Any]:
        return self.source.provenance
