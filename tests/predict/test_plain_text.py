from types import SimpleNamespace

import pytest

from sprl.data.pairs import examples_in
from sprl.data.phrases import phrase_text
from sprl.data.plain_text import PIPELINE, passages, tree_of
from sprl.data.trees import ROOT
from sprl.data.unlabelled import read_unlabelled

UPOS = {"N": "NOUN", "P": "PRON", "V": "VERB", "I": "ADP", "D": "DET", "T": "PART", "C": "CCONJ"}


def parsed(text):
    """A stand-in for a sentence of spaCy's, from `word/tag/head/relation`, in the middle of its document."""
    tokens = []
    for index, item in enumerate(text.split()):
        word, tag, head, relation = item.split("/")
        pos = "AUX" if relation.startswith("aux") else UPOS[tag[0]]
        attributes = {"text": word, "lemma_": word, "tag_": tag, "pos_": pos, "dep_": relation, "whitespace_": " "}
        tokens.append(SimpleNamespace(i=index + 7, head=SimpleNamespace(i=int(head) + 7), **attributes))
    tree = tree_of(tokens, "1")
    assert tree.subtree(ROOT) == [ROOT, *range(len(tokens))]
    return tree


@pytest.mark.parametrize(
    ("parse", "pairs"),
    [
        (
            "Lee/NN/2/nsubjpass was/VBD/2/auxpass seen/VBN/2/ROOT by/IN/2/agent a/DT/5/det dog/NN/3/pobj",
            ["seen Lee passive", "seen a dog passive"],
        ),
        ("It/PRP/2/nsubjpass was/VBD/2/auxpass done/VBN/2/ROOT by/IN/2/agent Friday/NN/3/pobj", ["done It passive"]),
        (
            "Kim/NN/1/nsubj gave/VBD/1/ROOT Lee/NN/1/dative tea/NN/1/dobj",
            ["gave Kim active", "gave Lee active", "gave tea active"],
        ),
        (
            "Kim/NN/1/nsubj gave/VBD/1/ROOT tea/NN/1/dobj to/IN/1/dative Lee/NN/3/pobj",
            ["gave Kim active", "gave tea active"],
        ),
        (
            "We/PRP/1/nsubj want/VBP/1/ROOT him/PRP/4/nsubj to/TO/4/aux go/VB/1/ccomp",
            ["want We active", "want him active"],
        ),
        ("We/PRP/1/nsubj know/VBP/1/ROOT he/PRP/3/nsubj went/VBD/1/ccomp", ["know We active", "went he active"]),
        ("There/PRP/1/expl is/VBZ/1/ROOT tea/NN/1/attr", ["is tea active"]),
        ("Kim/NN/1/nsubj became/VBD/1/ROOT king/NN/1/attr", ["became Kim active"]),
    ],
)
def test_arguments_are_those_of_ud(parse, pairs):
    found = [
        f"{phrase_text(e.sentence, e.predicate)} {phrase_text(e.sentence, e.argument)} {e.voice}"
        for e in examples_in(parsed(parse))
    ]
    assert found == pairs


def test_prepositions_depend_on_their_objects():
    tree = parsed(
        "dogs/NN/0/ROOT from/IN/0/prep under/IN/1/prep beds/NN/2/pobj and/CC/1/cc "
        "because/IN/1/conj of/IN/5/pcomp rain/NN/5/pobj"
    )
    assert [(word.head, word.relation) for word in tree.words] == [
        (ROOT, "root"), (3, "case"), (3, "case"), (0, "nmod"), (3, "cc"), (7, "case"), (5, "fixed"), (3, "conj"),
    ]  # fmt: skip


def test_wrapped_lines_are_joined_and_others_are_not(tmp_path):
    start = "The old dog that lived by the river at the end of the lane bit"
    (path := tmp_path / "t.txt").write_text(
        f"\ufeffA  title\r\n{start}\nKim.\n{start} Lee.\n{start}\n\nkim ran", "utf-8"
    )
    expected = [("A title", 1), (f"{start} Kim.", 2), (f"{start} Lee.", 4), (start, 5), ("kim ran", 7)]
    assert list(passages(path)) == expected


def test_spacy_itself(tmp_path):
    pytest.importorskip(PIPELINE)
    (path := tmp_path / "t.txt").write_text("\nThe dog didn't bite Kim. The cake was eaten by the children.\n")
    assert [cells for cells, _ in read_unlabelled(path).rows] == [
        ("2.1", "The dog didn't bite Kim.", "bite", "The dog", 15, 0, "active", "subject"),
        ("2.1", "The dog didn't bite Kim.", "bite", "Kim", 15, 20, "active", "object"),
        ("2.2", "The cake was eaten by the children.", "eaten", "The cake", 13, 0, "passive", "subject"),
        ("2.2", "The cake was eaten by the children.", "eaten", "the children", 13, 22, "passive", "object"),
    ]
