import random
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch

from sprl.attribution import decompose
from sprl.data.example import ROLES
from sprl.errors import SprlError
from sprl.models.classifier import Classifier
from sprl.studies.contributions import control_word, layer_contributions, span_contributions
from tests.studies.pairs import PAIRS, pair

VALUES = ["tokens", "contribution", "positive", "negative", "growth"]
KEYS = ["id", "rule", "layer", "span", "property"]


def assert_same_rows(left, right):
    left, right = (t.astype(dict.fromkeys(KEYS, str)).set_index(KEYS).sort_index()[VALUES] for t in (left, right))
    pd.testing.assert_frame_equal(left, right, rtol=1e-3, atol=1e-4)


@pytest.mark.parametrize(("architecture", "classes"), [("roberta", 2), ("gpt2", 3)])
def test_each_row_is_its_span_decomposed_alone(tiny_run, architecture, classes):
    classifier = Classifier.load(tiny_run(architecture, classes))
    table = span_contributions(classifier, PAIRS, partition_layer=1)
    examples = {example.id: example for example in PAIRS}
    for (name, rule, span), rows in table.groupby(["id", "rule", "span"], observed=True):
        example = examples[name]
        [tokens] = classifier.encode([example])
        words = control_word(example) if span == "CONTROL" else example.roles[span]
        focus = torch.tensor([[[word in words for word in tokens.words]]])
        parts = decompose(classifier.model, torch.tensor([tokens.ids]), focus, partition_layer=1, rule=rule)
        per_token = (parts.focus[0, 0] / focus.sum()).view(10, -1).cpu().numpy()
        expected = per_token[:, 0] if classes == 2 else per_token[:, 2] - per_token[:, 0] - per_token[:, 1]
        assert list(rows["property"]) == list(classifier.properties)
        assert set(rows["tokens"]) == {focus.sum().item()}
        assert set(zip(rows["voice"], rows["position"], strict=True)) == {(example.voice, example.position)}
        np.testing.assert_allclose(rows["contribution"], expected, rtol=1e-3, atol=1e-4)
        np.testing.assert_allclose(rows["growth"], parts.growth.item(), rtol=1e-3)
    assert set(table[table["id"] == "2"]["span"]) == {"ARG", "PRED"}
    assert set(table[table["id"] == "1a"]["span"]) == {*ROLES, "CONTROL"}


@pytest.mark.parametrize("architecture", ["roberta", "gpt2"])
def test_the_sweep_equals_separate_calls_at_each_layer(tiny_run, architecture):
    classifier = Classifier.load(tiny_run(architecture))
    separate = pd.concat([span_contributions(classifier, PAIRS, partition_layer=layer) for layer in range(3)])
    assert_same_rows(layer_contributions(classifier, PAIRS), separate[separate["span"] != "CONTROL"])


def test_sharding_changes_nothing(tiny_run):
    def one_by_one(work, items):
        return [work([item])[0] for item in items]

    classifier = Classifier.load(tiny_run())
    assert_same_rows(span_contributions(classifier, PAIRS, spread=one_by_one), span_contributions(classifier, PAIRS))


def test_a_training_model_and_the_generators_are_left_alone(tiny_run):
    classifier = Classifier.load(tiny_run())
    expected = span_contributions(classifier, PAIRS)
    classifier.train()

    def states():
        return (
            torch.get_rng_state().tolist(),
            np.random.get_state()[1].tolist(),
            np.random.get_state()[2:],
            random.getstate(),
        )

    before = states()
    with torch.autocast("cpu", torch.bfloat16):
        assert_same_rows(span_contributions(classifier, PAIRS), expected)
    assert states() == before
    assert all(module.training for module in classifier.modules())
    assert all(weight.grad is None and weight.requires_grad for weight in classifier.parameters())


def test_spans_past_the_limit_keep_their_rows_with_a_flag(tiny_run, monkeypatch):
    classifier = Classifier.load(tiny_run())
    calm = span_contributions(classifier, PAIRS)
    limit = calm["growth"].median()
    monkeypatch.setattr("sprl.studies.contributions.RUNAWAY_GROWTH", limit)
    assert not calm["runaway"].any()
    assert list(span_contributions(classifier, PAIRS)["runaway"]) == list(calm["growth"] > limit)


def test_a_passive_gets_its_sources_control_word():
    active = pair("Today dogs/A did not bite/P Kim/O , so we cheered loudly .")
    passive = pair("Today Kim/O was not bitten/P by dogs/A , so we cheered loudly .", "passive", "object")
    chosen = set()
    for number in range(60):
        both = [replace(example, sentence_id=str(number)) for example in (active, passive)]
        [word] = {example.sentence.words[index] for example in both for index in control_word(example)}
        chosen.add(word)
    assert chosen == {"Today", "so", "we", "cheered", "loudly"}


def test_no_examples_is_an_error(tiny_run):
    with pytest.raises(SprlError, match="at least one example"):
        span_contributions(Classifier.load(tiny_run()), [])
