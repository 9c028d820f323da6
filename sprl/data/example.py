"""The one shape in which every reader yields a predicate and its argument."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

PROTO_AGENT = ("awareness", "existed_after", "existed_before", "existed_during", "instigation", "sentient", "volition")
PROTO_PATIENT = ("change_of_location", "change_of_possession", "change_of_state")
SHARED_PROPERTIES = tuple(sorted(PROTO_AGENT + PROTO_PATIENT))
ROLES = ("ARG", "MOD", "PRED", "OTHER")
SPLITS = ("train", "validation", "test")
PASSIVE_SUFFIX = "/passive"  # a generated passive's id is its source's with this added
UNKNOWN = "unknown"  # the voice and position of a pair that came with no tree


@dataclass(frozen=True, slots=True)
class Sentence:
    """Words with their natural spacing. Everything that points into a sentence does so by word index."""

    words: tuple[str, ...]
    space_before: tuple[bool, ...]  # False for the first word

    @property
    def text(self) -> str:
        return "".join(" " * space + word for word, space in zip(self.words, self.space_before, strict=True))

    @property
    def word_ends(self) -> list[int]:
        """The offset in `text` just past each word."""
        return list(accumulate(space + len(word) for word, space in zip(self.words, self.space_before, strict=True)))

    def start_of(self, index: int) -> int:
        """The offset in `text` of a word's first character."""
        return self.word_ends[index] - len(self.words[index])


@dataclass(frozen=True, slots=True)
class Example:
    sentence: Sentence
    predicate: range  # the words that go between the predicate's markers
    argument: range  # the words that go between the argument's markers
    roles: Mapping[str, tuple[int, ...]]  # the words of each of ROLES; some are empty
    ratings: Mapping[str, tuple[int, ...]] = field(default_factory=dict)  # 1 to 5; a property may be absent
    id: str = ""  # unique in a data set, holds none of its text, and names the pair in errors and tables
    sentence_id: str = ""  # a passive shares its source's; intervals resample these
    source: str = "user"  # "v1", "v2" or "user"
    lemma: str = ""  # the predicate's
    voice: str = UNKNOWN  # "active" or "passive"
    position: str = UNKNOWN  # on the surface, "subject" or "object": a passive's by-phrase is an object
    generated: bool = False  # a passive that sprl made


@dataclass(frozen=True)
class RatedData:
    splits: dict[str, list[Example]]  # one for each of SPLITS
    properties: tuple[str, ...]
    provenance: dict[str, Any]  # JSON, with "protocol", "files" (their sha256) and "notes" (for a run to print)
