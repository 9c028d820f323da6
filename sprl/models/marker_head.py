"""A second head, used only in training, that predicts the five-point ratings from the markers' states.

The model's own head reads a token that must first learn to look for the markers. This one needs no such step.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from sprl.data.example import Example

_RATINGS = range(1, 6)


class MarkerHead(nn.Module):
    def __init__(self, width: int, properties: Sequence[str], dropout: float) -> None:
        super().__init__()
        self.properties = properties
        self.dropout, self.output = nn.Dropout(dropout), nn.Linear(2 * width, len(properties) * len(_RATINGS))
        nn.init.zeros_(self.output.weight)

    def forward(self, states: Tensor, examples: Sequence[Example]) -> Tensor:
        """Cross-entropy summed over single ratings. `states` is (examples, spans, a span's two markers, width)."""
        logits = self.output(self.dropout(states.mean(2).flatten(1))).unflatten(1, (-1, len(_RATINGS)))
        counts = [[[e.ratings.get(name, ()).count(r) for r in _RATINGS] for name in self.properties] for e in examples]
        return -(torch.tensor(counts, device=logits.device) * logits.float().log_softmax(-1)).sum()
