"""Word lists with their contexts, sampled once and then read from the cache."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from sprl.data.cache import cached, code_version
from sprl.data.corpora import EWT, Source, occurrences, sources_of
from sprl.data.downloads import sha256_of
from sprl.data.example import Sentence
from sprl.data.verbs import WordList, paper_verbs
from sprl.data.verbs_contexts import Context, WordContexts, sample_contexts
from sprl.data.verbs_durations import human_durations
from sprl.data.wheel import WHEEL_SHA256
from sprl.errors import SprlError
from sprl.files import read_json, write_json

MAX_CONTEXTS = 1000  # a word

_CODE = ("conll.py", "corpora*.py", "inflection.py", "progressive.py", "spacing.py", "trees.py", "verbs_*.py")


@dataclass(frozen=True)
class VerbSource:
    """The settings are those of `VerbDataModule`, which documents them. Nothing is read until it is asked for."""

    corpus: str | list[str] = EWT
    contexts_per_word: int = 20
    min_contexts: int = 1
    durations: bool = True
    seed: int = 0

    def __post_init__(self) -> None:
        if not 1 <= self.min_contexts <= self.contexts_per_word <= MAX_CONTEXTS:
            raise SprlError(
                f"min_contexts is {self.min_contexts} and contexts_per_word is {self.contexts_per_word}. They must "
                f"be from 1 to {MAX_CONTEXTS:,}, and the first no larger than the second."
            )

    @cached_property
    def word_list(self) -> WordList:
        return paper_verbs()

    @cached_property
    def contexts(self) -> WordContexts:
        words = self.word_list.parts_of_speech

        def prepare(folder: Path) -> None:
            found = sample_contexts(
                occurrences(self._sources, words), self.word_list, self.contexts_per_word, self.seed
            )
            rows = {word: [_as_row(context) for context in contexts] for word, contexts in found.contexts.items()}
            write_json(folder / "contexts.json", {"contexts": rows, "frequencies": found.frequencies})

        saved = read_json(cached("contexts", self._key(words, self.contexts_per_word), prepare) / "contexts.json")
        contexts = {word: [_from_row(word, row) for row in saved["contexts"][word]] for word in words}
        sampled = WordContexts(
            self.word_list, contexts, saved["frequencies"], self.contexts_per_word, self.min_contexts
        )
        sampled.scales()  # a corpus that is too small fails here, before any model has loaded
        if self.durations and self.word_list.scale("durativity"):
            return replace(sampled, durations=human_durations())
        return sampled

    @cached_property
    def provenance(self) -> dict[str, Any]:
        """The settings, the corpus's checksums and the size of the sample, as JSON."""
        checksums = {str(s): sha256_of(s) if isinstance(s, Path) else WHEEL_SHA256 for s in self._sources}
        sample = self.contexts
        sizes = {"words": len(sample.words), "contexts": sum(len(sample.contexts[word]) for word in sample.words)}
        return {"settings": asdict(self), "sha256": checksums, **sizes}

    @cached_property
    def _sources(self) -> list[Source]:
        return sources_of([self.corpus] if isinstance(self.corpus, str) else self.corpus)

    def _key(self, *settings: Any) -> list[Any]:
        # Sizes and times stand in for checksums, which would mean reading gigabytes of corpus on a warm cache.
        files = [(str(s), s.stat().st_size, s.stat().st_mtime_ns) if isinstance(s, Path) else s for s in self._sources]
        code = [code_version(file) for pattern in _CODE for file in sorted(Path(__file__).parent.glob(pattern))]
        return [files, code, WHEEL_SHA256, self.seed, *settings]


def _as_row(context: Context) -> dict[str, Any]:
    return {"index": context.index, **asdict(context.sentence)}


def _from_row(word: str, row: dict[str, Any]) -> Context:
    return Context(word, Sentence(tuple(row["words"]), tuple(row["space_before"])), row["index"])
