import random
from collections import Counter
from dataclasses import replace

import pytest

from sprl.data.assemble import assemble
from sprl.data.example import ROLES, SHARED_PROPERTIES, SPLITS
from sprl.data.inflection import subject_case
from sprl.data.pairs import Release, examples_in
from tests.data.toy import toy_data, toy_pairs, tree


def said(example, indices):
    return " ".join(example.sentence.words[index] for index in indices)


def summary(example):
    return said(example, example.argument), *(said(example, example.roles[role]) for role in ROLES)


def test_roles_within_each_conjunct():
    source = tree(
        "The/DT/3/det old/JJ/3/amod cook/NN/10/nsubj and/CC/7/cc Kim/NNP/7/nmod:poss 's/POS/5/case son/NN/3/conj "
        "have/VBP/10/aux not/RB/10/neg picked/VBN/0/root/pick up/RP/10/compound:prt two/CD/14/nummod "
        "tea/NN/14/compound cups/NNS/10/dobj ,/,/14/punct of/IN/17/case tin/NN/14/nmod at/IN/19/case noon/NN/10/nmod"
    )
    subject, thing = examples_in(source)
    cooks, cups = "The old cook and Kim 's son", "two tea cups of tin"
    assert summary(subject) == (cooks, "The cook and son", "old Kim 's", "picked up", cups)
    assert summary(thing) == ("two tea cups , of tin", "two tea cups", "of tin", "picked up", cooks)
    assert [(e.voice, e.position, e.lemma) for e in (subject, thing)] == [
        ("active", "subject", "pick"), ("active", "object", "pick"),
    ]  # fmt: skip


@pytest.mark.parametrize("label", ["nmod", "obl", "obl:agent"])
def test_by_is_in_no_role_and_outside_the_markers(label):
    text = f"It/PRP/3/nsubjpass was/VBD/3/auxpass sold/VBN/0/root by/IN/6/case no/DT/6/neg bank/NN/3/{label}"
    subject, agent = examples_in(tree(f"{text} by/IN/8/case Friday/NNP/3/nmod"))
    assert summary(subject) == ("It", "It", "", "sold", "no bank")
    assert summary(agent) == ("no bank", "no bank", "", "sold", "It")
    assert [(e.voice, e.position) for e in (subject, agent)] == [("passive", "subject"), ("passive", "object")]


def test_other_holds_only_this_predicates_arguments():
    source = tree("Kim/NNP/2/nsubj said/VBD/0/root Lee/NNP/4/nsubj sat/VBD/2/ccomp by/IN/6/case me/PRP/4/nmod")
    assert list(map(summary, examples_in(source))) == [("Kim", "Kim", "", "said", ""), ("Lee", "Lee", "", "sat", "")]


def test_markers_never_enclose_the_predicate():
    source = tree("A/DT/2/det man/NN/3/nsubj came/VBD/0/root who/WP/5/nsubj sang/VBD/2/acl:relcl")
    assert summary(next(examples_in(source))) == ("A man", "A man", "", "came", "")


def test_roles_are_disjoint_in_any_tree():
    draw = random.Random(0)
    labels = ["nsubj", "obj", "iobj", "obl:agent", "case", "det", "amod", "conj", "punct", "compound:prt", "aux:pass"]
    examples = []
    for _ in range(300):
        order = draw.sample(range(1, 10), 9)
        heads = {word: draw.choice(order[:place] or [0]) for place, word in enumerate(order)}
        words = (f"w/{draw.choice(['NN', 'VBN', 'DT'])}/{heads[n]}/{draw.choice(labels)}" for n in range(1, 10))
        examples += examples_in(tree(" ".join(words)))
    assert len(examples) > 100
    for example in examples:
        assert max(Counter(index for words in example.roles.values() for index in words).values()) == 1
        assert example.predicate.start in example.roles["PRED"]
        assert example.predicate.start not in example.argument
        assert example.roles["ARG"]
        assert set(example.roles["ARG"] + example.roles["MOD"]) <= set(example.argument)


def random_clause(draw, number):
    """Words are (form, tag, head's name, relation, own name), until the heads can be numbered."""

    def phrase(name, relation, pronoun):
        if draw.random() < 0.3:
            return [(pronoun, "PRP", "verb", relation, name)]
        adjective = [(draw.choice(["old", "tall"]), "JJ", name, "amod", "")] * draw.randrange(2)
        noun = (*draw.choice([("cook", "NN"), ("pilots", "NNS"), ("dog", "NN")]), "verb", relation, name)
        place = [("from", "IN", name + "+", "case", ""), ("Rome", "NNP", name, "nmod", name + "+")] * draw.randrange(2)
        return [("the", "DT", name, "det", ""), *adjective, noun, *place]

    form, lemma = draw.choice([("picked", "pick"), ("showed", "show"), ("sent", "send")])
    rows = [*phrase("s", "nsubj", "we"), (form, "VBD", "", f"root/{lemma}", "verb")]
    rows += phrase("i", "iobj", "him") if lemma != "pick" and draw.random() < 0.5 else []
    rows += phrase("o", "obj", "them")
    rows += [("up", "RP", "verb", "compound:prt", "")] * (lemma == "pick") + [(".", ".", "verb", "punct", "")]
    numbers = {row[4]: number for number, row in enumerate(rows, 1)} | {"": 0}
    return tree(" ".join(f"{form}/{tag}/{numbers[head]}/{label}" for form, tag, head, label, _ in rows), f"s{number}")


def test_passives_keep_their_split_and_their_words_roles_and_ratings():
    draw, release = random.Random(0), Release("v2")
    for number in range(200):
        for pair in toy_pairs(random_clause(draw, number), draw.choice(SPLITS)):
            release.pairs.append(replace(pair, ratings={"volition": (draw.randint(1, 5), draw.randint(1, 5))}))
    data = assemble([release], SHARED_PROPERTIES, passives=True)

    def words(example, indices):
        return sorted(subject_case(example.sentence.words[index]).lower() for index in indices)

    for examples in data.splits.values():
        by_id = {example.id: example for example in examples}
        passives = [example for example in examples if example.generated]
        assert len(by_id) == len(examples) and len(passives) > 50
        for passive in passives:
            active = by_id[passive.id.removesuffix("/passive")]  # found in the same split
            assert (passive.ratings, passive.sentence_id) == (active.ratings, active.sentence_id)
            assert words(passive, passive.argument) == words(active, active.argument)
            assert all(
                words(passive, passive.roles[r]) == words(active, active.roles[r]) for r in ("ARG", "MOD", "OTHER")
            )
            assert said(passive, passive.roles["PRED"]) in ("picked up", "shown", "sent")
            assert (passive.position == "subject") == (passive.argument.stop < passive.predicate.start)
            assert (passive.sentence.words[passive.argument.start - 1] == "by") == (active.position == "subject")


def test_toy_splits_are_odd_and_have_both_voices():
    for examples in toy_data().splits.values():
        assert len(examples) % 2 == 1
        assert {example.voice for example in examples} == {"active", "passive"}
