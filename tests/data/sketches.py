"""A short way to write a dependency tree: `The/DT/det>dog dog/NN/nsubj bit/VBD/root Kim/NNP/obj .`"""

import lemminflect

from sprl.data.trees import ROOT, Tree, Word, v2_relation

_UPOS = {
    "NNP": "PROPN", "NN": "NOUN", "PRP": "PRON", "WP": "PRON", "WDT": "PRON", "VB": "VERB", "MD": "AUX", "JJ": "ADJ",
    "RB": "ADV", "WRB": "ADV", "DT": "DET", "IN": "ADP", "RP": "ADP", "CD": "NUM", "CC": "CCONJ", "TO": "PART",
    "POS": "PART", "$": "SYM",
}  # fmt: skip


def sketch(text):
    """The tree, and the index of its word of interest: the one marked `*`, or else the root.

    A word is form/Penn tag/relation. It depends on the nearest word named after `>`, or else on the word of interest.
    """
    rows = [item.split("/") if "/" in item else [item, item, "punct"] for item in text.split()]
    marked = [index for index, row in enumerate(rows) if row[0].startswith("*")]
    focus = marked[0] if marked else [row[2] for row in rows].index("root")
    forms = [row[0].lstrip("*") for row in rows]
    words = []
    for index, (form, (_, xpos, link)) in enumerate(zip(forms, rows, strict=True)):
        relation, _, name = link.partition(">")
        named = [other for other in range(len(forms)) if forms[other] == name and other != index]
        head = ROOT if relation == "root" else min(named, key=lambda n: abs(n - index)) if name else focus
        upos = next((upos for prefix, upos in _UPOS.items() if xpos.startswith(prefix)), "PUNCT")
        upos = "AUX" if relation.startswith(("aux", "cop")) else upos
        lemma = lemminflect.getLemma(form.lower(), upos)[0] if upos in ("VERB", "NOUN") else form.lower()
        words.append(Word(form, lemma, upos, xpos, head, v2_relation(relation)))
    return Tree("sketch", tuple(words)), focus
