"""Examples written by their roles, and tables of contributions with planted values."""

import numpy as np
import pandas as pd

from sprl.data.example import ROLES, SHARED_PROPERTIES, Example, Sentence

CELLS = [("active", "subject"), ("active", "object"), ("passive", "subject"), ("passive", "object")]


def pair(text, voice="active", position="subject", **fields):
    """In `text`, a word ends in /A, /M, /P or /O for its role, or in /a if it is only inside the argument's markers."""
    words, tags = zip(*(word.partition("/")[::2] for word in text.split()), strict=True)
    roles = {role: tuple(i for i, tag in enumerate(tags) if tag == role[0]) for role in ROLES}
    marked = [i for i, tag in enumerate(tags) if tag in ("A", "M", "a")]
    sentence = Sentence(words, tuple(i > 0 and word not in ".," for i, word in enumerate(words)))
    predicate, argument = range(roles["PRED"][0], roles["PRED"][0] + 1), range(marked[0], marked[-1] + 1)
    fields = {"id": text, "sentence_id": text, **fields}
    return Example(sentence, predicate, argument, roles, voice=voice, position=position, **fields)


PAIRS = [
    pair("The/A old/M dog/A bit/P Kim/O at noon .", id="1a", sentence_id="1", lemma="bite"),
    pair("The/O old/O dog/O bit/P Kim/A at noon .", "active", "object", id="1b", sentence_id="1", lemma="bite"),
    pair("Kim/A was bitten/P by the/O old/O dog/O at noon .", "passive", id="1c", sentence_id="1", lemma="bite"),
    pair(
        "Kim/O was bitten/P by the/A old/M dog/A at noon .", "passive", "object", id="1d", sentence_id="1", lemma="bite"
    ),
    pair("Kim/A left/P .", id="2", sentence_id="2", lemma="leave"),
]


def planted(value, sentences=60, noise=0.05, layers=(0,), properties=SHARED_PROPERTIES, rules=("marginal",)):
    """A table like `span_contributions`, whose contributions are `value(row)` plus noise by sentence and span."""
    spans = (*ROLES, "CONTROL")
    levels = [range(sentences), range(len(CELLS)), rules, layers, spans, properties]
    table = pd.MultiIndex.from_product(levels, names=["sentence_id", "cell", "rule", "layer", "span", "property"])
    table = table.to_frame(index=False)
    table[["voice", "position"]] = np.array(CELLS)[table["cell"]]
    table["id"] = table["sentence_id"].astype(str) + np.array(["/a", "/b", "/b/passive", "/a/passive"])[table["cell"]]
    table["generated"] = table["voice"] == "passive"
    shifts = np.random.default_rng(0).normal(0, noise, (sentences, len(spans)))
    values = np.array([value(row) for row in table.itertuples()])
    values = values * (1 + shifts[table["sentence_id"], table["span"].map(spans.index)])
    return table.assign(contribution=values, positive=values.clip(0), negative=(-values).clip(0), runaway=False)
