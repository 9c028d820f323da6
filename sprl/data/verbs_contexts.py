"""A seeded sample of each word's contexts, drawn in one pass and in memory that does not grow with the corpus."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Generic, TypeVar

from sprl.data.example import Sentence
from sprl.data.verbs import Pole, Scale, WordList
from sprl.errors import SprlError

T = TypeVar("T")

MAX_CHARACTERS = 500  # a longer "sentence" is mostly a list or a table, and may not fit a model
SEEDS = 3  # words at each end of a scale
MIN_HELD_OUT = 2


@dataclass(frozen=True, slots=True)
class Context:
    word: str  # the lemma
    sentence: Sentence
    index: int  # where in the sentence this occurrence is

    @property
    def form(self) -> str:
        return self.sentence.words[self.index]

    @property
    def marked(self) -> str:
        """The sentence with this occurrence in square brackets."""
        words = list(self.sentence.words)
        words[self.index] = f"[{self.form}]"
        return replace(self.sentence, words=tuple(words)).text

    @property
    def is_usable(self) -> bool:
        """Not in an overlong sentence, nor fused with a neighbour as in *haven't*, where tokens straddle words."""
        text, start = self.sentence.text, self.sentence.start_of(self.index)
        end = start + len(self.form)
        return len(text) <= MAX_CHARACTERS and not (text[:start][-1:].isalnum() or text[end : end + 1].isalnum())


@dataclass(frozen=True)
class WordContexts:
    """All that the scales need, whatever the model."""

    word_list: WordList
    contexts: Mapping[str, list[Context]]  # of every word in the list; some may have none
    frequencies: Mapping[str, int]  # in the whole corpus
    wanted: int = 20  # contexts a word
    needed: int = 1  # a word with fewer is left out
    durations: Mapping[str, float] = field(default_factory=dict)  # people's mean rating, from 0 (instant) to 10

    @property
    def words(self) -> list[str]:
        """The words that have enough contexts to be studied."""
        return [word for word, contexts in self.contexts.items() if len(contexts) >= self.needed]

    @property
    def studied(self) -> list[Context]:
        """Those words' contexts, word by word."""
        return [context for word in self.words for context in self.contexts[word]]

    def scales(self) -> list[Scale]:
        """The list's scales, over those words alone."""
        words = set(self.words)

        def found(pole: Pole) -> Pole:
            kept = tuple(sorted(words.intersection(pole.words)))  # so the draws do not depend on a table's order
            if len(kept) < SEEDS + MIN_HELD_OUT:
                raise SprlError(
                    f"The corpus has {self.needed} or more contexts for {len(kept)} of the {len(pole.words)} words of "
                    f"class {pole.name}, and a scale needs {SEEDS + MIN_HELD_OUT}. Add words or corpus, and check "
                    "that the list gives dictionary forms with the right part of speech."
                )
            return Pole(pole.name, kept)

        return [Scale(scale.name, found(scale.high), found(scale.low)) for scale in self.word_list.scales]


class Sample(Generic[T]):
    """A uniform sample of distinct items: those whose seeded hashes are lowest.

    So it depends neither on the order of the corpus nor on the other words in the list, and a sentence that the
    corpus repeats, such as a mail signature, is taken once.
    """

    def __init__(self, size: int, seed: int) -> None:
        self.size, self.seed = size, seed
        self._kept: dict[bytes, T] = {}
        self._bar = b"\xff" * 9  # above every hash, until the sample is full

    def offer(self, identity: str, item: T) -> None:
        rank = hashlib.blake2b(f"{self.seed} {identity}".encode(errors="replace"), digest_size=8).digest()
        if rank < self._bar:
            self._kept.setdefault(rank, item)
            if len(self._kept) > self.size:
                self._bar = max(self._kept)
                del self._kept[self._bar]

    @property
    def items(self) -> list[T]:
        """In random order, so that the first few are a sample too."""
        return [self._kept[rank] for rank in sorted(self._kept)]


def sample_contexts(occurrences: Iterable[Context], word_list: WordList, size: int = 20, seed: int = 0) -> WordContexts:
    frequencies: Counter[str] = Counter()
    samples: dict[str, Sample[Context]] = defaultdict(lambda: Sample(size, seed))
    for context in occurrences:
        frequencies[context.word] += 1
        if context.is_usable:
            samples[context.word].offer(f"{context.index} {context.sentence.text}", context)
    words = word_list.parts_of_speech
    return WordContexts(word_list, {w: samples[w].items for w in words}, {w: frequencies[w] for w in words}, size)
