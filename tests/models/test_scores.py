import math
import random
from dataclasses import replace
from itertools import combinations

import pytest
import torch
from sklearn.calibration import calibration_curve
from sklearn.metrics import accuracy_score, brier_score_loss, cohen_kappa_score, f1_score
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from sprl.models.calibration import best_thresholds, calibration, reliability, with_thresholds
from sprl.models.classifier import is_positive, probability
from sprl.models.loss import rating_counts, summed_loss
from sprl.models.metrics import majority_answers, prediction_rows, prediction_table
from sprl.report.scores import failures
from sprl.studies.scores import score
from tests.data.toy import toy_data

NAMES = ("common", "rare", "null")


def rated(seed):
    """Pairs with one to three ratings of a property, or none."""
    generator = random.Random(seed)
    chances = {"common": [1, 1, 1, 4, 4], "rare": [5, 2, 2, 1, 1], "null": [1] * 5}

    def ratings():
        drawn = {name: generator.choices(range(1, 6), chances[name], k=generator.randrange(4)) for name in NAMES}
        return {name: tuple(given) for name, given in drawn.items() if given}

    return [replace(example, ratings=ratings()) for example in toy_data((20, 3, 3)).splits["train"]]


def random_logits(examples, width):
    return torch.randn(len(examples), 3, width, generator=torch.Generator().manual_seed(0))


@pytest.mark.parametrize("seed", range(2))
def test_scores_equal_scikit_learns(seed):
    examples = rated(seed)
    logits, majority = random_logits(examples, 1), majority_answers(examples, NAMES)
    assert (majority["common"], majority["rare"]) == (True, False)
    found = score(prediction_table(list(prediction_rows(examples, logits, majority))))
    found = found.set_index(["voice", "system", "property"])

    for voice in ("all", "active", "passive"):
        pairs = {system: {name: [] for name in NAMES} for system in ("model", "human", "majority")}
        for example, row in zip(examples, logits, strict=True):
            for name, given in example.ratings.items() if voice in ("all", example.voice) else ():
                truths = [rating > 3 for rating in given]
                pairs["model"][name] += [(bool(row[NAMES.index(name)] > 0), truth) for truth in truths]
                pairs["majority"][name] += [(majority[name], truth) for truth in truths]
                pairs["human"][name] += combinations(truths, 2)
        for system, by_name in pairs.items():
            columns = {name: list(zip(*rows, strict=True)) for name, rows in by_name.items()}
            f1 = {name: 100 * f1_score(*columns[name]) for name in NAMES}
            kappa = {name: cohen_kappa_score(*columns[name]) for name in NAMES}
            for name in NAMES:
                expected = [100 * accuracy_score(*columns[name]), f1[name], kappa[name]]
                assert list(found.loc[(voice, system, name), ["accuracy", "f1", "kappa"]]) == pytest.approx(
                    expected, abs=1e-4
                )
            pooled = list(zip(*(row for rows in by_name.values() for row in rows), strict=True))
            expected = [100 * accuracy_score(*pooled), 100 * f1_score(*pooled)]
            expected += [sum(f1.values()) / 3, sum(kappa.values()) / 3]
            row = found.loc[voice, system, "all"]
            assert list(row[["accuracy", "f1", "macro_f1", "kappa"]]) == pytest.approx(expected, abs=1e-4)
            assert row["accuracy_low"] < row["accuracy"] < row["accuracy_high"]


@pytest.mark.parametrize("seed", range(3))
def test_thresholds_give_the_best_f1_of_any_and_calibration_equals_scikit_learns(seed):
    examples = rated(seed)
    logits = random_logits(examples, 1).round(decimals=1) + 0.01  # with ties
    table = prediction_table(list(prediction_rows(examples, logits, majority_answers(examples, NAMES))))
    rows = [(row.property, row.probability, int(r) > 3) for row in table.itertuples() for r in row.ratings.split()]
    tuned = score(with_thresholds(table, best_thresholds(table))).query("voice == 'all' and system == 'tuned'")
    for name in NAMES:
        chances, truths = zip(*(row[1:] for row in rows if row[0] == name), strict=True)
        best = max(f1_score(truths, [chance >= level for chance in chances]) for level in set(chances))
        assert tuned.set_index("property").loc[name, "f1"] == pytest.approx(100 * best)

    _, chances, truths = zip(*rows, strict=True)
    bins, (observed, predicted) = reliability(table), calibration_curve(truths, chances, n_bins=10)
    assert list(bins["observed"]) == pytest.approx(observed) and list(bins["probability"]) == pytest.approx(predicted)
    expected = [abs(observed - predicted) @ bins["ratings"] / len(rows), brier_score_loss(truths, chances)]
    assert list(calibration(bins).loc[0, ["ece", "brier"]]) == pytest.approx(expected)


def test_an_undefined_f1_is_not_zero_and_a_constant_model_is_called_that():
    examples = [replace(example, ratings={"rare": (1,)}) for example in rated(0)]
    table = prediction_table(list(prediction_rows(examples, -torch.ones(len(examples), 1, 1), {"rare": False})))
    row = score(table).query("voice == 'all' and system == 'model' and property == 'rare'").iloc[0]
    assert row["accuracy"] == 100 and math.isnan(row["f1"])
    assert "constant" in failures(table)[0]
    assert not failures(table.assign(predicted=table.index == 0))


@pytest.mark.parametrize("width", [1, 3])
def test_the_loss_is_that_of_one_row_per_rating(width):
    examples = rated(0)
    logits = random_logits(examples, width)
    rows = [
        (row[NAMES.index(n)], r)
        for e, row in zip(examples, logits, strict=True)
        for n in e.ratings
        for r in e.ratings[n]
    ]
    each, ratings = torch.stack([row for row, _ in rows]), torch.tensor([rating for _, rating in rows])
    if width == 1:
        expected = binary_cross_entropy_with_logits(each[:, 0], (ratings > 3).float(), reduction="sum")
    else:
        expected = cross_entropy(each, ratings.clamp(2, 4) - 2, reduction="sum")
    torch.testing.assert_close(summed_loss(logits, rating_counts(examples, NAMES)), expected)


def test_three_classes_count_the_top_one_as_positive():
    logits = torch.tensor([[0.3, 0.3, 0.4], [0.45, 0.15, 0.4]]).log()
    assert probability(logits).tolist() == pytest.approx([0.4, 0.4])
    assert is_positive(logits).tolist() == [True, False]
