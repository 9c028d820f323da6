"""The `additive` rule for every token at every partition layer, from one backward pass per output.

That rule makes the model a linear map, so a token's contribution is its state times the map's gradient.
"""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor

from sprl.attribution.adapt import adapt
from sprl.attribution.batch import MEMORY, Indices, batch_for, chunks
from sprl.attribution.network import OrdinaryPass
from sprl.attribution.precision import full_precision


@dataclass(frozen=True)
class TokenContributions:
    """At every partition layer, tokens.sum(2) + bias == logits. The tensors are on the model's device."""

    tokens: Tensor  # (batch, partition layers, tokens, outputs), 0 at padding
    logits: Tensor  # (batch, outputs)

    @property
    def bias(self) -> Tensor:
        """(batch, partition layers, outputs)"""
        return self.logits[:, None] - self.tokens.sum(2)


def token_contributions(
    model: Any,
    input_ids: Indices,
    attention_mask: Tensor | None = None,
    positions: Indices | None = None,
    outputs: Indices | None = None,
    *,
    token_type_ids: Indices | None = None,
    memory: int = MEMORY,
) -> TokenContributions:
    """Each token's `additive` contribution, which add up to any group's. The arguments are those of `decompose`."""
    network = adapt(model)
    batch = batch_for(model, network, input_ids, attention_mask, positions, outputs, token_type_ids)
    (size, width), depth, device = batch.shape, len(network.blocks), network.device
    tokens = torch.zeros(size, depth, width, batch.n_outputs, dtype=network.dtype, device=device)
    logits = tokens.new_zeros(size, batch.n_outputs)
    with full_precision(device):
        for index, at_once in chunks(batch, model.config, network, batch.n_outputs, memory):
            ordinary = OrdinaryPass(network, batch.select(index))
            logits[index] = ordinary.logits
            sentence = index.to(device)[ordinary.rows.sentence]
            column = batch.columns[index].to(device)[ordinary.rows.sentence, ordinary.rows.token]
            for start in range(0, batch.n_outputs, at_once):
                some = slice(start, start + at_once)
                gradient = ordinary.head.pull(ordinary.weight[..., some, :].expand(len(index), -1, -1).transpose(0, 1))
                for layer in reversed(range(len(ordinary.traces))):
                    gradient = ordinary.traces[layer].pull(gradient)
                    if layer < depth:  # beyond the blocks there may be a pooling stage
                        tokens[sentence, layer, column, some] = (gradient * ordinary.states[layer]).sum(2).T
            del ordinary  # before the next one is built
    return TokenContributions(tokens, logits)
