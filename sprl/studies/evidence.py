"""A contribution to a property's logits, read as evidence for and against the property."""

from torch import Tensor


def evidence(contribution: Tensor) -> tuple[Tensor, Tensor]:
    """Positive and negative evidence, neither below zero: (..., 1 or 3) to two of (...).

    With P the contribution to the top class and N the sum over the others (0 where there is one logit), positive is
    max(P, 0) + max(−N, 0) and negative is max(N, 0) + max(−P, 0).
    """
    top, others = contribution[..., -1], contribution[..., :-1].sum(-1)
    return top.relu() + (-others).relu(), others.relu() + (-top).relu()


def net_evidence(contribution: Tensor) -> Tensor:
    """Positive minus negative evidence, which is P − N, or the contribution itself for one logit."""
    return contribution[..., -1] - contribution[..., :-1].sum(-1)
