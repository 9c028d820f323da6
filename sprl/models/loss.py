"""The loss against the distribution of a pair's ratings."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import logsigmoid

from sprl.data.example import Example


def rating_counts(examples: Sequence[Example], properties: Sequence[str]) -> Tensor:
    """(examples, properties, 3): how many ratings were 1-2, 3 and 4-5. An unrated property is all zeros."""

    def count(ratings: Sequence[int]) -> tuple[int, int, int]:
        return sum(rating < 3 for rating in ratings), ratings.count(3), sum(rating > 3 for rating in ratings)

    return torch.tensor([[count(example.ratings.get(name, ())) for name in properties] for example in examples])


def summed_loss(logits: Tensor, counts: Tensor) -> Tensor:
    """Cross-entropy summed over single ratings, as if each were a row of its own."""
    logits = logits.float()
    if logits.shape[-1] == 3:
        return -(counts * logits.log_softmax(-1)).sum()
    return -(counts * logsigmoid(torch.cat([-logits, -logits, logits], dim=-1))).sum()
