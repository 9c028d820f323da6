from collections import Counter

import pytest

from sprl.data.progressive import Unsuitable, is_simple_past, progressive_pair
from sprl.data.verbs import paper_verbs
from sprl.data.verbs_pairs import build_pairs
from tests.data.sketches import sketch
from tests.probes.toy import toy_trees


def progressive(text):
    tree, verb = sketch(text)
    assert is_simple_past(tree, verb)
    simple, changed = progressive_pair(tree, verb, tree.words[verb].lemma)
    assert simple.form == tree.words[verb].form
    return changed.marked


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I/PRP/nsubj swam/VBD/root .", "I was [swimming]."),
        ("You/PRP/nsubj sang/VBD/root .", "You were [singing]."),
        ("Children/NNS/nsubj baked/VBD/root bread/NN/obj .", "Children were [baking] bread."),
        ("Kim/NNP/nsubj and/CC/cc>Lee Lee/NNP/conj>Kim ran/VBD/root .", "Kim and Lee were [running]."),
        (
            "She/PRP/nsubj also/RB/advmod very/RB/advmod>slowly slowly/RB/advmod drove/VBD/root .",
            "She was also very slowly [driving].",
        ),
        ("Then/RB/advmod we/PRP/nsubj too/RB/advmod waited/VBD/root .", "Then we too were [waiting]."),
        ("She/PRP/nsubj walked/VBD/root and/CC/cc>shopped shopped/VBD/conj .", "She was [walking] and shopping."),
        (
            "She/PRP/nsubj>walked walked/VBD/root and/CC/cc *shopped/VBD/conj>walked .",
            "She was walking and [shopping].",
        ),
        (
            "He/PRP/nsubj read/VBD/root and/CC/cc>sang we/PRP/nsubj>sang sang/VBD/conj .",
            "He was [reading] and we sang.",
        ),
        (
            "He/PRP/nsubj>read read/VBD/root and/CC/cc we/PRP/nsubj *sang/VBD/conj>read .",
            "He read and we were [singing].",
        ),
        (
            "I/PRP/nsubj>met met/VBD/root men/NNS/obj>met who/WP/nsubj *sang/VBD/acl:relcl>men .",
            "I met men who were [singing].",
        ),
        (
            "I/PRP/nsubj>fed fed/VBD/root cats/NNS/obj>fed that/WDT/nsubj *ran/VBD/acl:relcl>cats .",
            "I fed cats that were [running].",
        ),
        ("Who/WP/nsubj won/VBD/root ?", "Who was [winning]?"),
    ],
)
def test_progressives(text, expected):
    assert progressive(text) == expected


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("She/PRP/nsubj sang/VBD/root and/CC/cc>knew knew/VBD/conj it/PRP/obj>knew .", "coordinated"),
        ("She/PRP/nsubj sang/VBD/root and/CC/cc>go will/MD/aux>go go/VB/conj .", "coordinated"),
        ("Down/RB/advmod fell/VBD/root rain/NN/nsubj .", "subject after"),
        ("Just/RB/advmod walked/VBD/root home/RB/advmod .", "no subject"),
        ("I/PRP/nsubj never/RB/advmod won/VBD/root .", "needs the simple past"),
        ("I/PRP/nsubj>left left/VBD/root after/IN/mark he/PRP/nsubj *won/VBD/advcl>left .", "needs the simple past"),
        ("I/PRP/nsubj ran/VBD/root and/CC/cc>did so/RB/advmod>did did/VBD/conj Kim/NNP/nsubj>did .", "echoed"),
        ("I/PRP/nsubj started/VBD/root running/VBG/xcomp .", "two -ing"),
        ("Some/DT/nsubj fell/VBD/root .", "number"),
        ("WE/PRP/nsubj WON/VBD/root !", "capitals"),
        ("Men/NNS/root who/WP/nsubj *sang/VBD/acl:relcl>Men", "fragment"),
    ],
)
def test_clauses_with_no_safe_progressive_are_skipped(text, reason):
    with pytest.raises(Unsuitable, match=reason):
        progressive(text)


@pytest.mark.parametrize(
    "text",
    [
        "It/PRP/nsubjpass was/VBD/auxpass painted/VBN/root .",
        "It/PRP/nsubjpass got/VBD/auxpass painted/VBD/root .",
        "I/PRP/nsubj had/VBD/aux painted/VBD/root .",
        "I/PRP/nsubj did/VBD/aux not/RB/neg paint/VB/root .",
    ],
)
def test_passives_and_perfects_are_not_simple_pasts(text):
    assert not is_simple_past(*sketch(text))


def test_the_caps_spread_a_class_over_its_verbs():
    trees, telicity = list(toy_trees(8)), paper_verbs().scale("telicity")
    pairs = build_pairs(trees, telicity).pairs
    assert set(Counter(pair.verb for pair in pairs).values()) == {5}
    assert {pair.verb for pair in pairs if pair.group == "telic"} == {
        "bake",
        "paint",
        "repair",
        "win",
        "forge",
        "train",
    }
    assert build_pairs(trees[::-1], telicity).pairs == pairs != build_pairs(trees, telicity, seed=1).pairs
    few = Counter(pair.verb for pair in build_pairs(trees, telicity, per_class=8).pairs)
    assert sorted(few.values()) == [1] * 8 + [2] * 4
