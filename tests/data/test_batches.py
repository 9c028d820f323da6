from collections import Counter
from dataclasses import replace
from itertools import islice

import pytest

from sprl.data.batches import Batch, ScoringBatches, TrainingBatches
from sprl.data.sampling import sample
from tests.data.toy import toy_data


@pytest.fixture(scope="module")
def examples():
    """Many more actives than passives."""
    train = toy_data((20, 3, 3)).splits["train"]
    return [e for e in train if e.voice == "active"] + [e for e in train if e.voice == "passive"][:7]


def ids(batches, count):
    return [[example.id for example in batch.everyone] for batch in islice(batches, count)]


def test_an_epoch_balances_the_voices_by_repeating_passives_evenly(examples):
    batches = TrainingBatches(examples, 4, seed=0, balance_voices=True)
    seen = Counter(id for batch in ids(batches, len(batches)) for id in batch)
    times = {voice: [seen[e.id] for e in examples if e.voice == voice] for voice in ("active", "passive")}
    assert set(times["active"]) == {1}
    assert sum(times["passive"]) == sum(times["active"])
    assert max(times["passive"]) - min(times["passive"]) <= 1


def test_natural_passives_alone_are_not_repeated(examples):
    natural = [replace(example, generated=False) for example in examples]
    assert len(TrainingBatches(natural, 1, seed=0, balance_voices=True)) == len(examples)


def test_epochs_and_seeds_differ_and_any_restart_keeps_the_order(examples):
    def batches(seed=0):
        return TrainingBatches(examples, 9, seed, balance_voices=True)

    size = len(batches())
    whole = ids(batches(), 3 * size)
    assert whole[:size] != whole[size : 2 * size] and whole != ids(batches(seed=1), 3 * size)
    for stop in range(2 * size + 1):
        first, second = batches(), batches()
        before = ids(first, stop)
        second.served = first.served
        assert before + ids(second, 3 * size - stop) == whole


@pytest.mark.parametrize("processes", [1, 2, 3, 8])
def test_every_rated_example_is_scored_once(examples, processes):
    shares = [batch.share(rank, processes) for batch in ScoringBatches(examples[:5], 4) for rank in range(processes)]
    assert all(shares)
    assert sorted(e.id for share in shares for e in share if e.ratings) == sorted(e.id for e in examples[:5])
    assert Batch(examples[:1]).share(1, 2)[0].ratings == {}


def test_a_sample_depends_on_ids_alone(examples):
    chosen = {example.id for example in sample(examples, 10)}
    assert len(chosen) == 10 and chosen == {example.id for example in sample(examples[::-1], 10)}
    assert chosen != {example.id for example in sample(examples, 10, seed=1)}
    assert sample(examples, None) == examples
