"""Which part of Decomp to use, and in what form."""

from dataclasses import dataclass
from typing import Literal

from sprl.data.example import SHARED_PROPERTIES
from sprl.errors import SprlError

_V1_ONLY = (
    "created", "destroyed", "exists_as_physical", "location_of_event", "makes_physical_contact",
    "manipulated_by_another", "predicate_changed_argument", "stationary",
)  # fmt: skip
_V2_ONLY = ("change_of_state_continuous", "partitive", "was_for_benefit", "was_used")
PROPERTY_SETS = {
    "shared": SHARED_PROPERTIES,
    "v1": tuple(sorted(SHARED_PROPERTIES + _V1_ONLY)),
    "v2": tuple(sorted(SHARED_PROPERTIES + _V2_ONLY)),
}


@dataclass(frozen=True)
class DecompSettings:
    """Which part of Decomp to use, and in what form.

    Args:
        v2: Where V2 comes from: Decomp's `wheel` on PyPI, the `original` release of 2016, or `none` for V1 alone.
        v1: Whether to use V1, which needs `treebank`. If unset, V1 is used when a treebank is given.
        treebank: A folder or archive with V1's sentences: Treebank-3 (LDC99T42) or NLTK's sample of it.
        folder: A folder with the original releases and EWT 1.2, packed or not. If unset, they are downloaded.
        bulkfiltered: Keep only V2's `bulkfiltered` pairs, as the proto-role paper does. Needs `v2: original`.
        properties: The 10 that both versions have (`shared`), the 14 of `v2` or the 18 of `v1`.
        v1_split: Split V1 by `sentence`, or use its `official` splits, which share sentences.
        passives: Add the passive of every rated clause that has a safe one.
    """

    v2: Literal["wheel", "original", "none"] = "wheel"
    v1: bool | None = None
    treebank: str | None = None
    folder: str | None = None
    bulkfiltered: bool = False
    properties: Literal["shared", "v2", "v1"] = "shared"
    v1_split: Literal["sentence", "official"] = "sentence"
    passives: bool = True

    @property
    def sources(self) -> tuple[str, ...]:
        uses_v1 = self.treebank is not None if self.v1 is None else self.v1
        return ("v1",) * uses_v1 + ("v2",) * (self.v2 != "none")

    @property
    def protocol(self) -> str:
        """A name to print beside scores, since published scores on Decomp differ in all these ways."""
        names = {
            "v1": "V1 (official splits)" if self.v1_split == "official" else "V1 (split by sentence)",
            "v2": f"V2 ({self.v2}, {'bulkfiltered' if self.bulkfiltered else 'all but pilots'})",
        }
        versions = " + ".join(names[source] for source in self.sources)
        passives = "with" if self.passives else "no"
        return f"Decomp {versions}, {len(PROPERTY_SETS[self.properties])} properties, {passives} generated passives"

    def check(self) -> None:
        """Refuse settings that contradict each other or would be ignored."""
        choices = {
            "v2": ("wheel", "original", "none"),
            "properties": PROPERTY_SETS,
            "v1_split": ("sentence", "official"),
        }
        for name, allowed in choices.items():
            if getattr(self, name) not in allowed:
                raise SprlError(f"`{name}` is {getattr(self, name)!r}, and must be one of {', '.join(allowed)}.")
        if not self.sources:
            raise SprlError("`v2` is none and V1 is off, which leaves no data. Set `treebank` to use V1.")
        if "v1" in self.sources and not self.treebank:
            raise SprlError(
                "Decomp V1 holds ratings but no text, which is licensed. Set `treebank` to a copy of Treebank-3 "
                "(LDC99T42) for all 9,738 pairs, or to NLTK's sample for 830 of them: `python -m nltk.downloader "
                "treebank` puts that in ~/nltk_data/corpora/treebank."
            )
        if self.bulkfiltered and self.v2 != "original":
            raise SprlError("Only the original V2 says which pairs are `bulkfiltered`. Set `v2` to original.")
        if self.folder is not None and self.v2 == "wheel" and "v1" not in self.sources:
            raise SprlError("`folder` is for the original releases, but `v2` is wheel. Set `v2` to original.")
        if self.properties not in ("shared", *self.sources):
            raise SprlError(f"`properties` is {self.properties}, but {self.properties.upper()} is not in the data.")
