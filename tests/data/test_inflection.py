import pytest

from sprl.data.inflection import (
    PLURAL,
    SINGULAR,
    Agreement,
    agreement_of,
    form_of_be,
    form_of_have,
    object_case,
    past_participle,
    present_participle,
    subject_case,
    verb_forms,
    verb_tag,
)
from sprl.data.trees import Word
from tests.data.sketches import sketch


@pytest.mark.parametrize(
    ("lemma", "past", "present"),
    [
        ("eat", "eaten", "eating"),
        ("stop", "stopped", "stopping"),
        ("tie", "tied", "tying"),
        ("wake", "woken", "waking"),
        ("quit", "quit", "quitting"),
        ("bear", "borne", "bearing"),
        ("blend", "blended", "blending"),
        ("program", "programmed", "programming"),
        ("pick up", "picked up", "picking up"),
        ("co-write", "co-written", "co-writing"),
        ("Swim", "swum", "swimming"),
        ("blorf", "blorfed", "blorfing"),
    ],
)
def test_participles(lemma, past, present):
    assert (past_participle(lemma), present_participle(lemma)) == (past, present)


def test_only_verbs_have_verb_forms():
    assert verb_forms("take")["VBD"] == ("took",)
    assert verb_forms("blorf") == verb_forms("giraffe") == {}


@pytest.mark.parametrize(
    ("subject", "forms"),
    [
        (Agreement(1, False), "am was have had"),
        (Agreement(2, True), "are were have had"),
        (SINGULAR, "is was has had"),
        (PLURAL, "are were have had"),
    ],
)
def test_auxiliaries_agree(subject, forms):
    assert [form(subject, past) for form in (form_of_be, form_of_have) for past in (False, True)] == forms.split()


def test_pronoun_case():
    nominative, accusative = (
        ["I", "he", "she", "we", "they", "you", "Kim"],
        ["me", "him", "her", "us", "them", "you", "Kim"],
    )
    assert [object_case(word) for word in nominative] == accusative
    assert [subject_case(word) for word in accusative] == nominative


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("me/PRP/root", Agreement(1, False)),
        ("the/DT/det dogs/NNS/root", PLURAL),
        ("people/NN/root", PLURAL),
        ("the/DT/det United/NNP/compound States/NNPS/root", SINGULAR),
        ("Kim/NNP/root and/CC/cc Lee/NNP/conj", PLURAL),
        ("Kim/NNP/root and/CC/cc>Lee Lee/NNP/conj", PLURAL),
        ("cats/NNS/root or/CC/cc>dog a/DT/det>dog dog/NN/conj", SINGULAR),
        ("every/DT/det cat/NN/root and/CC/cc>dog dog/NN/conj", SINGULAR),
        ("a/DT/det lot/NN/root of/IN/case>dogs dogs/NNS/nmod", PLURAL),
        ("lots/NNS/root of/IN/case>water water/NN/nmod", SINGULAR),
        ("some/DT/root of/IN/case>us us/PRP/nmod", PLURAL),
        ("one/CD/root of/IN/case>us us/PRP/nmod", SINGULAR),
        ("a/DT/det number/NN/root of/IN/case>dogs dogs/NNS/nmod", PLURAL),
        ("the/DT/det number/NN/root of/IN/case>dogs dogs/NNS/nmod", SINGULAR),
        ("$/$/root 20/CD/nummod", SINGULAR),
        ("the/DT/det owner/NN/root and/CC/cc>manager manager/NN/conj", None),
        ("a/DT/det portions/NNS/root", None),
        ("mine/PRP/root", None),
    ],
)
def test_agreement(phrase, expected):
    assert agreement_of(*sketch(phrase)) == expected


@pytest.mark.parametrize(
    ("form", "feats", "tag"),
    [
        ("took", {"VerbForm": "Fin", "Tense": "Past"}, "VBD"),
        ("takes", {"VerbForm": "Fin", "Tense": "Pres"}, "VBZ"),
        ("take", {"VerbForm": "Fin", "Tense": "Pres"}, "VBP"),
        ("take", {"VerbForm": "Inf"}, "VB"),
        ("taken", {"VerbForm": "Part", "Tense": "Past"}, "VBN"),
        ("taking", {"VerbForm": "Part", "Tense": "Pres"}, "VBG"),
    ],
)
def test_features_stand_in_for_penn_tags(form, feats, tag):
    assert verb_tag(Word(form, "take", "VERB", "_", -1, "root", feats)) == tag
