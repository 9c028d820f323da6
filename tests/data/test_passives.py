from dataclasses import replace

import pytest

from sprl.data.passives import NoPassive, passivize
from sprl.data.spacing import sentence_of
from sprl.data.trees import Tree
from tests.data.passive_cases import PASSIVES, SKIPS
from tests.data.sketches import sketch


@pytest.mark.parametrize(("active", "passive"), PASSIVES, ids=[passive for _, passive in PASSIVES])
def test_passive(active, passive):
    assert sentence_of(passivize(*sketch(active)).tree).text == passive


@pytest.mark.parametrize(("reason", "active"), [(reason, text) for reason, texts in SKIPS.items() for text in texts])
def test_skip(reason, active):
    with pytest.raises(NoPassive) as refusal:
        passivize(*sketch(active))
    assert refusal.value.reason == reason


def test_tree_and_moved_words():
    passive = passivize(*sketch("She/PRP/nsubj did/VBD/aux not/RB/neg eat/VB/root the/DT/det>figs figs/NNS/dobj ."))
    assert [(word.form, word.head, word.relation) for word in passive.tree.words] == [
        ("The", 1, "det"),
        ("figs", 4, "nsubj:pass"),
        ("were", 4, "aux:pass"),
        ("not", 4, "advmod"),
        ("eaten", -1, "root"),
        ("by", 6, "case"),
        ("her", 4, "obl:agent"),
        (".", 4, "punct"),
    ]
    assert passive.moved == {0: 6, 2: 3, 3: 4, 4: 0, 5: 1, 6: 7}


def test_spacing_survives_only_between_unchanged_neighbours():
    tree, verb = sketch("Kim/NNP/nsubj ate/VBD/root Lee/NNP/nmod:poss>fig 's/POS/case>Lee fig/NN/obj .")
    spaces = [True, True, False, True, False, True]
    tree = Tree("", tuple(replace(word, space_after=space) for word, space in zip(tree.words, spaces, strict=True)))
    assert [word.space_after for word in passivize(tree, verb).tree.words] == [False, True] + [None] * 6


def test_tree_with_features_and_no_penn_tags():
    tree, verb = sketch("Kim/NNP/nsubj cut/VBD/root ropes/NNS/obj")
    feats = [{}, {"VerbForm": "Fin", "Tense": "Past"}, {"Number": "Plur"}]
    tree = Tree("", tuple(replace(word, xpos="_", feats=own) for word, own in zip(tree.words, feats, strict=True)))
    assert sentence_of(passivize(tree, verb).tree).text == "Ropes were cut by Kim"
