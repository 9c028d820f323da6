"""The XML edition of the British National Corpus (1994), with its lemmas and C5 tags."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO
from xml.etree.ElementTree import Element, ParseError, iterparse

from sprl.data.example import Sentence
from sprl.data.verbs_contexts import Context
from sprl.errors import SprlError

# By a C5 tag or its first two letters.
_UPOS = {
    "VV": "VERB", "VH": "VERB", "VD": "VERB", "VB": "AUX", "VM": "AUX", "NN": "NOUN", "NP": "PROPN", "AJ": "ADJ",
    "AV0": "ADV", "AVQ": "ADV", "AVP": "ADP", "PR": "ADP", "PN": "PRON", "DPS": "PRON", "AT": "DET", "DT": "DET",
    "CRD": "NUM", "ORD": "ADJ", "CJC": "CCONJ", "CJ": "SCONJ", "ITJ": "INTJ", "TO": "PART", "XX": "PART",
}  # fmt: skip
_VERBS_AFTER_AUXILIARY = {"VH": "N", "VD": "I"}  # the last letter of a participle's tag, and of an infinitive's


def occurrences(file: IO[str], path: Path, parts_of_speech: Mapping[str, str]) -> Iterator[Context]:
    for elements in _sentences(file, path):
        lemmas = [element.get("hw", "").lower() for element in elements]
        tags = [element.get("c5", "") for element in elements]
        found = [i for i, lemma in enumerate(lemmas) if lemma in parts_of_speech]
        if found := [i for i in found if _part_of_speech(tags, i) == parts_of_speech[lemmas[i]]]:
            texts = [element.text or "" for element in elements]  # each ends with its own space
            spaces = (False, *(text[-1].isspace() for text in texts[:-1]))
            sentence = Sentence(tuple(text.strip() for text in texts), spaces)
            yield from (Context(lemmas[index], sentence, index) for index in found)


def _sentences(file: IO[str], path: Path) -> Iterator[list[Element]]:
    """Each sentence's words and punctuation, at whatever depth."""
    ancestors: list[Element] = []
    words: list[Element] = []
    try:
        for event, element in iterparse(file, ("start", "end")):
            if event == "start":
                if not ancestors and element.tag != "bncDoc":
                    raise SprlError(f"{path} is not a BNC text: its root is not <bncDoc>. Name the folder Texts.")
                ancestors.append(element)
                continue
            ancestors.pop()
            if ancestors:
                ancestors[-1].remove(element)  # or the document would pile up in memory
            if element.tag in ("w", "c") and (element.text or "").strip():
                words.append(element)
            elif element.tag == "s":
                yield words
                words = []
    except ParseError as error:
        raise SprlError(f"{path} is not well-formed XML: {error}") from None


def _part_of_speech(tags: Sequence[str], index: int) -> str:
    """Empty where the tagger hesitated between two, as in VVB-NN1."""
    readings = {_UPOS.get(tag, _UPOS.get(tag[:2], "")) for tag in tags[index].split("-")}
    if ending := _VERBS_AFTER_AUXILIARY.get(tags[index][:2]):  # C5 has the same tags for main and auxiliary have
        later = (tag for tag in tags[index + 1 :] if not tag.startswith(("AV0", "XX", "PNP")))
        if any(tag.startswith("V") and tag.endswith(ending) for tag in next(later, "").split("-")):
            return "AUX"
    return readings.pop() if len(readings) == 1 else ""
