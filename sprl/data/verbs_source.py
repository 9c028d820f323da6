"""Word lists with their contexts and tense pairs, each sampled once and then read from the cache."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from sprl.data.cache import cached, code_version
from sprl.data.corpora import EWT, Corpus, corpora_named, occurrences
from sprl.data.downloads import sha256_of
from sprl.data.example import Sentence
from sprl.data.verbs import WordList, paper_verbs
from sprl.data.verbs_contexts import Context, WordContexts, sample_contexts
from sprl.data.verbs_durations import human_durations
from sprl.data.verbs_pairs import TensePair, TensePairs, build_pairs
from sprl.data.verbs_tables import MAX_PAIRS, read_pairs, read_word_list
from sprl.data.wheel import WHEEL_SHA256
from sprl.errors import SprlError
from sprl.files import read_json, write_json
from sprl.progress import track

MAX_CONTEXTS = 100_000  # wanted in all, which is 4 GB of a base-size model's embeddings

_CODE = (
    "conll",
    "corpora*",
    "inflection",
    "phrases",
    "progressive",
    "spacing",
    "trees",
    "verbs_*",
    "wheel",
    "wrapping",
)


@dataclass(frozen=True)
class VerbSource:
    """The settings are those of `VerbDataModule`, which documents them. Nothing is read until it is asked for."""

    corpus: str | list[str] = EWT
    words: str | None = None
    contexts_per_word: int = 20
    min_contexts: int = 1
    durations: bool = True
    pairs: str | None = None
    pairs_per_verb: int = 5
    pairs_per_class: int = 100
    seed: int = 0

    def __post_init__(self) -> None:
        limits = {
            "contexts_per_word": MAX_CONTEXTS,
            "min_contexts": self.contexts_per_word,
            "pairs_per_verb": MAX_PAIRS // 2,
            "pairs_per_class": MAX_PAIRS // 2,
        }
        for name, limit in limits.items():
            if not 1 <= getattr(self, name) <= limit:
                raise SprlError(f"{name} is {getattr(self, name)}, and must be from 1 to {limit:,}.")

    @cached_property
    def word_list(self) -> WordList:
        return paper_verbs() if self.words is None else read_word_list(self.words)

    @cached_property
    def contexts(self) -> WordContexts:
        words, size = self.word_list.parts_of_speech, self.contexts_per_word
        if len(words) * size > MAX_CONTEXTS:
            raise SprlError(f"{len(words):,} words with {size:,} contexts each are over {MAX_CONTEXTS:,} contexts.")

        def prepare(folder: Path) -> None:
            found = sample_contexts(occurrences(self._corpora, words), self.word_list, size, self.seed)
            rows = {word: list(map(asdict, contexts)) for word, contexts in found.contexts.items()}
            write_json(folder / "contexts.json", {"contexts": rows, "frequencies": found.frequencies})

        saved = read_json(cached("contexts", self._key(words, size), prepare) / "contexts.json")
        contexts = {word: list(map(_context, saved["contexts"][word])) for word in sorted(words)}
        sampled = WordContexts(self.word_list, contexts, saved["frequencies"], size, self.min_contexts)
        sampled.scales()  # a corpus that is too small fails here, before any model has loaded
        if self.durations and self.word_list.scale("durativity"):
            rated = {verb: rating for verb, rating in human_durations().items() if words.get(verb) == "VERB"}
            return replace(sampled, durations=rated)
        return sampled

    @cached_property
    def tense_pairs(self) -> TensePairs:
        if self.pairs is not None:
            return read_pairs(self.pairs)
        if not (telicity := self.word_list.scale("telicity")):
            raise SprlError(f"{self.words} has no scale named telicity, whose classes the tense pairs come from.")
        settings = (self.pairs_per_verb, self.pairs_per_class)

        def prepare(folder: Path) -> None:
            treebanks = [corpus.trees() for corpus in self._corpora]
            trees = track((tree for treebank in treebanks for tree in treebank), "Building tense pairs")
            write_json(folder / "pairs.json", asdict(build_pairs(trees, telicity, *settings, self.seed)))

        saved = read_json(cached("pairs", self._key(asdict(telicity), settings), prepare) / "pairs.json")
        pairs = [TensePair(p["group"], _context(p["simple"]), _context(p["progressive"])) for p in saved["pairs"]]
        return TensePairs(pairs, saved["skipped"]).checked("The corpus")

    @cached_property
    def provenance(self) -> dict[str, Any]:
        """The settings, the files' checksums and the size of the sample, as JSON."""

        def prepare(folder: Path) -> None:
            files = [file for corpus in self._corpora for file in corpus.files]
            write_json(folder / "sha256.json", {str(file): sha256_of(file) for file in files})

        checksums = read_json(cached("checksums", self._stamps, prepare) / "sha256.json")
        checksums |= {corpus.name: WHEEL_SHA256 for corpus in self._corpora if corpus.format == EWT}
        checksums |= {table: sha256_of(Path(table).expanduser()) for table in (self.words, self.pairs) if table}
        sizes = {"words": len(self.contexts.words), "contexts": len(self.contexts.studied)}
        return {"settings": asdict(self), "sha256": checksums, **sizes}

    @cached_property
    def _corpora(self) -> list[Corpus]:
        names = self.corpus
        if isinstance(names, str):
            names = [names] if Path(names).expanduser().exists() else [name.strip() for name in names.split(",")]
        return corpora_named(names)

    @property
    def _stamps(self) -> list[Any]:
        """Sizes and times stand in for checksums, which would mean reading gigabytes of corpus on a warm cache."""
        return [
            [corpus.name, [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in corpus.files]]
            for corpus in self._corpora
        ]

    def _key(self, *settings: Any) -> list[Any]:
        code = [code_version(file) for name in _CODE for file in sorted(Path(__file__).parent.glob(f"{name}.py"))]
        return [self._stamps, code, self.seed, *settings]


def _context(saved: dict[str, Any]) -> Context:
    sentence = Sentence(tuple(saved["sentence"]["words"]), tuple(saved["sentence"]["space_before"]))
    return Context(saved["word"], sentence, saved["index"])
