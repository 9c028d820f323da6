"""Ways to take words out of a tokenized sentence. Markers and special tokens always stay."""

import hashlib
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sprl.data.example import Sentence
from sprl.errors import SprlError
from sprl.models.tokens import NO_WORD, Tokens

Ids = tuple[int, ...]


@dataclass(frozen=True)
class Item:
    """One input whose decision is to be explained."""

    id: str
    sentence_id: str
    sentence: Sentence
    tokens: Tokens

    @cached_property
    def ids(self) -> Ids:
        return tuple(self.tokens.ids)

    @cached_property
    def words(self) -> dict[int, Ids]:
        """The token ids of each word that has any, in order."""
        words: dict[int, Ids] = {}
        for token, word in zip(self.tokens.ids, self.tokens.words, strict=True):
            if word != NO_WORD:
                words[word] = (*words.get(word, ()), token)
        return words


def sentence_key(sentence: Sentence) -> str:
    """An id for a user's sentence, so that its repeats are resampled together and no table quotes it."""
    return "sentence-" + hashlib.sha256(sentence.text.encode()).hexdigest()[:12]


def stock_of(items: Sequence[Item]) -> list[Ids]:
    """The words to swap in: every spaced, alphabetic word of the items, as often as it occurs."""
    return [
        ids
        for item in items
        for word, ids in item.words.items()
        if item.sentence.space_before[word] and item.sentence.words[word].isalpha()
    ]


def stand_ins(
    item: Item, perturbation: str, mask_id: int, stock: Sequence[Ids], random: np.random.Generator
) -> dict[int, Ids]:
    """What takes each word's place. It is drawn once, so that all methods are judged on the same swaps."""
    if perturbation == "deletion":
        return dict.fromkeys(item.words, ())
    if perturbation == "masking":
        return {word: (mask_id,) * len(ids) for word, ids in item.words.items()}
    if all(ids == stock[0] for ids in stock):
        raise SprlError("Swapping needs sentences with at least two different words between spaces.")
    swaps = dict(item.words)
    for word, ids in item.words.items():
        while swaps[word] == ids:
            swaps[word] = stock[int(random.integers(len(stock)))]
    return swaps


def perturb(tokens: Tokens, words: Container[int], replacements: Mapping[int, Ids]) -> Ids:
    """The sentence's ids, with each of `words` replaced."""
    ids: list[int] = []
    for token, word, before in zip(tokens.ids, tokens.words, [NO_WORD, *tokens.words], strict=False):
        if word not in words:
            ids.append(token)
        elif word != before:
            ids.extend(replacements[word])
    return tuple(ids)
