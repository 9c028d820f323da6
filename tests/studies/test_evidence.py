import pytest
import torch

from sprl.studies.evidence import evidence, net_evidence


@pytest.mark.parametrize(
    ("contribution", "positive", "negative"),
    [
        ([2.0], 2, 0),
        ([-3.0], 0, 3),
        ([-1.0, -2.0, 4.0], 7, 0),
        ([1.0, 2.0, -4.0], 0, 7),
        ([3.0, -1.0, 4.0], 4, 2),
        ([-3.0, 1.0, -4.0], 2, 4),
    ],
)
def test_worked_cases(contribution, positive, negative):
    assert [side.item() for side in evidence(torch.tensor(contribution))] == [positive, negative]


@pytest.mark.parametrize("logits", [1, 3])
def test_the_net_is_the_difference_and_negation_swaps_the_sides(logits):
    contribution = torch.randn(7, 4, logits, generator=torch.Generator().manual_seed(0))
    positive, negative = evidence(contribution)
    torch.testing.assert_close(net_evidence(contribution), positive - negative)
    torch.testing.assert_close(evidence(-contribution), (negative, positive))
