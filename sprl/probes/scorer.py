"""Where any word in any sentence stands on a list's scales."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from sprl.data.corpora_text import words_by_form
from sprl.data.verbs import Scale
from sprl.data.verbs_contexts import WordContexts
from sprl.data.verbs_source import VerbSource
from sprl.data.verbs_tables import context_in
from sprl.probes.scales import moments, word_means

if TYPE_CHECKING:
    from transformers import PreTrainedModel, PreTrainedTokenizerBase


@dataclass(frozen=True)
class ScaleSpace:
    """Scales that run between the means of whole classes, from -1 at the low class's to +1 at the high class's."""

    scales: list[Scale]
    vectors: dict[str, np.ndarray]  # each word's (layers, width) mean
    unit: np.ndarray | float = 1.0  # of each dimension

    @classmethod
    def fit(cls, embeddings: np.ndarray, data: WordContexts, standardize: bool = False) -> Self:
        """From the embeddings of `data.studied`."""
        vectors = dict(zip(data.words, word_means(embeddings, data), strict=True))
        return cls(data.scales(), vectors, moments(embeddings)[1] if standardize else 1.0)

    def place(self, embeddings: np.ndarray, words: Sequence[str | set[str]]) -> np.ndarray:
        """(words, layers, scales). A listed word is first taken out of its class, or it would be drawn to itself.

        A set is the words that one form could be, as *found* is of *find* and *found*. All are taken out.
        """
        places = np.empty((*embeddings.shape[:2], len(self.scales)))
        for number, scale in enumerate(self.scales):
            poles = [
                (set(pole.words), sum(map(self.vectors.__getitem__, pole.words))) for pole in (scale.high, scale.low)
            ]
            for row, word in enumerate(words):
                own = {word} if isinstance(word, str) else word
                high, low = (
                    (total - sum(map(self.vectors.__getitem__, own & members))) / (len(members) - len(own & members))
                    for members, total in poles
                )
                half, offset = (high - low) / 2 / self.unit, (embeddings[row] - (high + low) / 2) / self.unit
                places[row, :, number] = np.vecdot(offset, half) / np.vecdot(half, half)
        return places


class ScaleScorer:
    """`ScaleScorer.load("google-bert/bert-base-uncased").score("She knew the answer.", "knew")`"""

    def __init__(
        self,
        model: "PreTrainedModel",
        tokenizer: "PreTrainedTokenizerBase",
        data: WordContexts,
        standardize: bool = False,
    ) -> None:
        from sprl.probes.embeddings import embed  # ScaleSpace needs no torch

        self._embed = lambda contexts: embed(model, tokenizer, contexts, start_token=True)
        self._lemmas = {form: set(words) for form, words in words_by_form(data.word_list.parts_of_speech).items()}
        for context in data.studied:  # a treebank knows spellings that the dictionary lacks
            self._lemmas.setdefault(context.form.lower(), {context.word})
        self.space = ScaleSpace.fit(self._embed(data.studied), data, standardize)

    @classmethod
    def load(cls, model: str, standardize: bool = False, **settings: Any) -> Self:
        """`model` is a hub name, a folder or a run. `settings` are `VerbDataModule`'s, such as `words` and `corpus`."""
        from sprl.models.loading import best_device, load_model

        data = VerbSource(**{"durations": False, **settings}).contexts
        network, tokenizer = load_model(model)
        return cls(network.to(best_device()), tokenizer, data, standardize)

    def score(self, sentence: str, word: str) -> pd.DataFrame:
        """A row for each layer and a column for each scale. If the word occurs twice, put one in square brackets."""
        form = word.strip().lower()
        context = context_in(sentence, form, [form])
        [places] = self.space.place(self._embed([context]), [self._lemmas.get(form, form)])
        return pd.DataFrame(places, columns=[scale.name for scale in self.space.scales]).rename_axis("layer")
