import random
from collections import Counter
from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from sprl.data.inflection import verb_forms
from sprl.data.passives import NoPassive, passivize
from sprl.data.spacing import sentence_of
from sprl.data.trees import ROOT, Tree
from tests.data.passive_cases import PASSIVES
from tests.data.sketches import sketch

# A phrase, then how it reads as a subject and as an agent, and its forms of *be* and *have*.
PHRASES = [
    ("{me}/PRP/{role}", "I", "me", "am was have"),
    ("{them}/PRP/{role}", "they", "them", "are were have"),
    ("Kim/NNP/{role}", "Kim", "Kim", "is was has"),
    ("the/DT/det>cats old/JJ/amod>cats cats/NNS/{role}", "the old cats", "the old cats", "are were have"),
    ("Ada/NNP/{role} and/CC/cc>Bo Bo/NNP/conj>Ada", "Ada and Bo", "Ada and Bo", "are were have"),
]
VERBS = [("saw", "see", "seen", "seeing"), ("hid", "hide", "hidden", "hiding"), ("fed", "feed", "fed", "feeding")]
VERB_GROUPS = [
    ("{0}/VBD/root", "{past} {2}"),
    ("{1}/VBP/root", "{present} {2}"),
    ("did/VBD/aux not/RB/advmod {1}/VB/root", "{past} not {2}"),
    ("can/MD/aux never/RB/advmod {1}/VB/root", "can never be {2}"),
    ("have/VBP/aux {2}/VBN/root", "{have} been {2}"),
    ("were/VBD/aux {3}/VBG/root", "{past} being {2}"),
]
NEW_WORDS = {"by", "to", "for", "and", "i", "we", "you", "he", "she", "they"}


def check_invariants(tree, verb, passive):
    words = passive.tree.words
    assert [word.head for word in words].count(ROOT) == 1
    assert passive.tree.subtree([word.head for word in words].index(ROOT)) == list(range(len(words)))

    def content(some):
        return Counter(word.lemma.lower() for word in some if word.upos not in ("PUNCT", "AUX"))

    assert not content(tree.words) - content(words)
    assert set(content(words) - content(tree.words)) <= NEW_WORDS
    assert len(set(passive.moved.values())) == len(passive.moved)
    for old, new in passive.moved.items():
        if old != verb and words[new].upos in ("NOUN", "PROPN", "ADJ", "NUM") and words[new].relation != "obl:agent":
            assert words[new].form.lower() == tree.words[old].form.lower()

    new_verb = passive.moved[verb]
    assert words[new_verb].form.lower() in verb_forms(tree.words[verb].lemma)["VBN"]
    [agent] = passive.tree.children(new_verb, "obl:agent")
    assert agent == passive.moved[tree.children(verb, "nsubj")[0]]
    assert words[passive.tree.children(agent, "case")[0]].form.lower() == "by"
    [subject] = passive.tree.children(new_verb, "nsubj")
    assert subject in [passive.moved[old] for old in tree.children(verb, "obj", "iobj")]
    assert subject < passive.tree.children(new_verb, "aux:pass")[0] < new_verb


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.permutations(PHRASES), st.sampled_from(VERBS), st.sampled_from(VERB_GROUPS))
def test_any_subject_verb_and_object(phrases, forms, verb_group):
    (subject, _, agent, _), (object_, new_subject, _, auxiliaries) = phrases[:2]
    subject = subject.format(me="I", them="they", role="nsubj")
    object_ = object_.format(me="me", them="them", role="obj")
    tree, verb = sketch(f"Then/RB/advmod {subject} {verb_group[0].format(*forms)} {object_} .")
    passive = passivize(tree, verb)

    present, past, have = auxiliaries.split()
    expected = verb_group[1].format(*forms, present=present, past=past, have=have)
    assert sentence_of(passive.tree).text == f"Then {new_subject} {expected} by {agent}."
    check_invariants(tree, verb, passive)


def test_every_example_keeps_its_words():
    for active, _ in PASSIVES:
        tree, verb = sketch(active)
        check_invariants(tree, verb, passivize(tree, verb))


def damaged(tree, generator):
    """The tree as a poor parser might give it: a word or two with another head or relation."""
    words = list(tree.words)
    relations = ["nsubj", "obj", "iobj", "aux", "conj", "cc", "xcomp", "obl", "advmod", "punct", "appos", "acl:relcl"]
    for index in generator.sample(range(len(words)), 2):
        if words[index].head != ROOT:
            heads = sorted(set(range(len(words))).difference(Tree("", tuple(words)).subtree(index)))
            change = generator.choice([{"head": generator.choice(heads)}, {"relation": generator.choice(relations)}])
            words[index] = replace(words[index], **change)
    return Tree("", tuple(words))


def test_faulty_trees_are_skipped_or_keep_their_words():
    generator = random.Random(0)
    made = 0
    for tree, verb in [sketch(active) for active, _ in PASSIVES] * 200:
        tree = damaged(tree, generator)
        try:
            passive = passivize(tree, verb)
        except NoPassive:
            continue
        made += 1
        check_invariants(tree, verb, passive)
    assert made > 500
