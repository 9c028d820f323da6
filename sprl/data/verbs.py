"""Word lists, and the scales that set their classes against each other.

`verbs.csv` is Table 1 of Yuxi Li, Emmanuele Chersoni and Yu-Yin Hsu, "Investigating Aspect Features in Contextualized
Embeddings with Semantic Scales and Distributional Similarity": 50 verbs for each of Vendler's (1957) classes, which
ChatGPT proposed and those authors checked.
"""

import csv
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files

# Each scale's high end and low end.
ASPECT_SCALES = {
    "stativity": ("state", "activity"),
    "telicity": ("accomplishment", "activity"),
    "durativity": ("accomplishment", "achievement"),
}


@dataclass(frozen=True)
class Pole:
    name: str  # of the class at this end of a scale
    words: tuple[str, ...]


@dataclass(frozen=True)
class Scale:
    name: str
    high: Pole
    low: Pole

    @property
    def classes(self) -> dict[str, str]:
        """Each word's class, the high end's words first."""
        return {word: pole.name for pole in (self.high, self.low) for word in pole.words}


@dataclass(frozen=True)
class WordList:
    scales: tuple[Scale, ...]
    parts_of_speech: Mapping[str, str]  # the UPOS tag of every word, which is a lemma in lower case

    def scale(self, name: str) -> Scale | None:
        return next((scale for scale in self.scales if scale.name == name), None)


def paper_verbs() -> WordList:
    rows = list(csv.DictReader(files("sprl.data").joinpath("verbs.csv").read_text(encoding="utf-8").splitlines()))

    def pole(name: str) -> Pole:
        return Pole(name, tuple(row["word"] for row in rows if row["class"] == name))

    scales = tuple(Scale(name, pole(high), pole(low)) for name, (high, low) in ASPECT_SCALES.items())
    return WordList(scales, {row["word"]: "VERB" for row in rows})
