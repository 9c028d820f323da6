"""The trees are model-written, in the Treebank's style."""

import random

import pytest

from sprl.data.passives import NoPassive, passivize
from sprl.data.ptb import parse_brackets
from sprl.data.ptb_dependencies import to_dependencies
from sprl.data.spacing import sentence_of
from sprl.errors import SprlError

KIM = "(NP-SBJ (NNP Kim))"


def convert(brackets):
    return to_dependencies(parse_brackets(f"( {brackets} )", "test")[0], "test")


@pytest.mark.parametrize(
    ("brackets", "arcs"),
    [
        (
            f"(S {KIM} (VP (MD will) (RB not) (VP (VB give) (PRT (RP back)) (NP (PRP us)) (NP (NP (NNP Lee) (POS 's)) "
            "(JJ red) (NN tea) (NN cup)) (NP-TMP (NN today)) (PP-LOC (IN at) (NP (NN home))))))",
            "Kim<nsubj<give will<aux<give not<advmod<give back<compound:prt<give us<iobj<give Lee<nmod:poss<cup "
            "'s<case<Lee red<amod<cup tea<compound<cup cup<obj<give today<obl:tmod<give at<case<home home<obl<give",
        ),
        (
            "(S (NP-SBJ-1 (PRP It)) (VP (VBZ has) (VP (VBN been) (VP (VBN sold) (NP (-NONE- *-1)) "
            "(PP (IN by) (NP-LGS (NNS cooks) (CC and) (NNS pilots)))))))",
            "It<nsubj:pass<sold has<aux<sold been<aux:pass<sold by<case<cooks cooks<obl:agent<sold and<cc<pilots "
            "pilots<conj<cooks",
        ),
        (
            "(S (NP-SBJ (PRP He)) (VP (VBZ 's) (VP (VBN sold) (NP (NN cat) (CC and) (NN dog) (NN food)))))",
            "He<nsubj<sold 's<aux<sold cat<compound<food and<cc<food dog<compound<food food<obj<sold",
        ),
        (
            f"(NP (NP (NN tea)) (SBAR (WHNP-2 (WDT which)) (S {KIM} "
            "(VP (VBD gave) (NP (PRP me)) (NP (-NONE- *T*-2))))))",
            "which<obj<gave Kim<nsubj<gave gave<acl:relcl<tea me<iobj<gave",
        ),
        (
            f"(NP (NP (NN tea)) (SBAR (WHNP-2 (WDT which)) (S {KIM} "
            "(VP (VBD paid) (PP (IN for) (NP (-NONE- *T*-2)))))))",
            "which<obl<paid Kim<nsubj<paid paid<acl:relcl<tea for<case<which",
        ),
        (
            f"(S {KIM} (VP (VBD forced) (S (NP-SBJ (NNS banks)) (VP (TO to) (VP (VB lend))))))",
            "Kim<nsubj<forced banks<obj<forced to<mark<lend lend<xcomp<forced",
        ),
        (
            f"(S {KIM} (VP (VBD said) (SBAR (IN that) (S (NP-SBJ (NN tea)) (VP (VBZ is) (ADJP-PRD (JJ hot)))))))",
            "Kim<nsubj<said that<mark<hot tea<nsubj<hot is<cop<hot hot<ccomp<said",
        ),
        (
            f"(S {KIM} (VP (VP (VBD came)) (CC and) (VP (VBD left))))",
            "Kim<nsubj<came and<cc<left left<conj<came",
        ),
    ],
)
def test_heads_and_relations(brackets, arcs):
    words = convert(brackets).words
    assert " ".join(f"{w.form}<{w.relation}<{words[w.head].form}" for w in words if w.head >= 0) == arcs


def test_natural_text():
    source = convert(
        "(S (`` ``) (NP-SBJ (NP (NNP Kim)) (PRN (-LRB- -LRB-) (CD 1\\/2) (-RRB- -RRB-))) "
        "(VP (MD ca) (RB n't) (VP (VB pay) (NP ($ $) (CD 5) (-NONE- *U*)))) (. .) ('' ''))"
    )
    assert sentence_of(source).text == '"Kim (1/2) can\'t pay $5."'


@pytest.mark.parametrize(("word", "lemma"), [("VBD found", "find"), ("VBP found", "found"), ("VBD saw", "see")])
def test_the_tag_picks_the_lemma(word, lemma):
    assert convert(f"(S {KIM} (VP ({word})))").words[1].lemma == lemma


@pytest.mark.parametrize(
    ("thing", "passive"),
    [
        ("(NP (NNS cups) (CC and) (NN tea))", "Cups and tea were donated by Kim."),
        ("(NP (NNP Acme) (CC &) (NNP Sons) (NNP Ltd))", "Acme & Sons Ltd. was donated by Kim."),
        ("(NP (NP (DT a) (NN ton)) (, ,) (CC or) (NP (CD 40) (NNS sacks)))", "A ton, or 40 sacks, was donated by Kim."),
    ],
)
def test_the_passivizer_takes_converted_trees(thing, passive):
    source = convert(f"(S {KIM} (VP (VBD donated) {thing}) (. .))")
    assert sentence_of(passivize(source, 1).tree).text == passive


def test_the_noun_of_an_idiom_is_no_object():
    with pytest.raises(NoPassive):
        passivize(convert("(S (NP-SBJ (NNS Talks)) (VP (VBD took) (NP-CLR (NN place))))"), 1)


def test_any_bracketing_becomes_one_tree():
    draw = random.Random(0)
    phrases = ["S", "S-1", "SBAR", "VP", "NP", "NP-SBJ", "NP-SBJ-1", "NP-PRD", "WHNP-1", "PP", "PP-2", "ADJP", "PRN"]
    leaves = [
        "NN tea",
        "VBD was",
        "VBN sold",
        "IN by",
        "TO to",
        "CC or",
        ", ,",
        "POS 's",
        "-NONE- *T*-1",
        "-NONE- *ICH*-2",
    ]

    def grow(depth):
        if depth == 0 or draw.random() < 0.4:
            return f"({draw.choice(leaves)})"
        return f"({draw.choice(phrases)} {' '.join(grow(depth - 1) for _ in range(draw.randint(1, 4)))})"

    for _ in range(1000):
        source = convert(f"(S (NN tea) {grow(4)})")
        assert len(source.children(-1)) == 1
        assert source.subtree(-1) == list(range(-1, len(source.words)))


@pytest.mark.parametrize("text", ["( (S (NN a))", "( (S (NN a))))", "(S " * 5000], ids=["open", "closed", "deep"])
def test_unbalanced_brackets(text):
    with pytest.raises(SprlError, match=r"wsj_0001.mrg: the brackets of tree 1"):
        parse_brackets(text, "wsj_0001.mrg")
