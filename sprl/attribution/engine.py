"""Carry streams through a model. K groups need K focus streams, one bias stream and one ordinary pass."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import product
from numbers import Integral
from typing import Any, NamedTuple

import torch
from torch import Tensor

from sprl.attribution.adapt import adapt
from sprl.attribution.batch import MEMORY, Indices, batch_for, chunks
from sprl.attribution.network import Network, OrdinaryPass, Sentences
from sprl.attribution.precision import full_precision
from sprl.attribution.rules import Rule, find_rule
from sprl.attribution.streams import Rows, Streams
from sprl.errors import SprlError

RUNAWAY_GROWTH = 100.0  # a group whose `growth` is above this has run away, and its contributions mean little


@dataclass(frozen=True)
class Decomposition:
    """For every group, focus + rest + bias == logits. The tensors are on the model's device."""

    focus: Tensor  # (batch, groups, outputs)
    bias: Tensor  # (batch, outputs)
    logits: Tensor  # (batch, outputs)
    growth: Tensor  # (batch, groups): the largest ‖focus‖ / ‖total‖ after any block, at the token that is read

    @property
    def rest(self) -> Tensor:
        """(batch, groups, outputs)"""
        return (self.logits - self.bias)[:, None] - self.focus


def decompose(
    model: Any,
    input_ids: Indices,
    focus: Tensor,
    attention_mask: Tensor | None = None,
    positions: Indices | None = None,
    outputs: Indices | None = None,
    partition_layer: int = 0,
    rule: str | Rule = "marginal",
    *,
    token_type_ids: Indices | None = None,
    memory: int = MEMORY,
) -> Decomposition:
    """Split a model's logits, for each group of tokens, into the group's part, the other tokens' and the biases'.

    Args:
        model: A Hugging Face model with a classification, masked-LM or causal-LM head. It is left as it was.
        input_ids: (batch, tokens), on any device.
        focus: Boolean, (batch, groups, tokens). Groups may overlap or be empty.
        attention_mask: (batch, tokens), 0 at padding, which may be on either side.
        positions: (batch,), the column at which a language model is read. By default a causal model's last token.
        outputs: The labels or vocabulary entries wanted, (outputs,) or (batch, outputs). By default all.
        partition_layer: The block, counted from 0, whose input is split by position.
        rule: One of `RULES`.
        token_type_ids: (batch, tokens), for BERT's sentence pairs.
        memory: Roughly how many bytes to work in.
    """
    inputs = (input_ids, focus, attention_mask, positions, outputs)
    return sweep(model, *inputs, [partition_layer], [rule], token_type_ids=token_type_ids, memory=memory)[
        rule, partition_layer
    ]


def sweep(
    model: Any,
    input_ids: Indices,
    focus: Tensor,
    attention_mask: Tensor | None = None,
    positions: Indices | None = None,
    outputs: Indices | None = None,
    partition_layers: Iterable[int] | None = None,
    rules: Iterable[str | Rule] = ("marginal",),
    *,
    token_type_ids: Indices | None = None,
    memory: int = MEMORY,
) -> dict[tuple[Any, int], Decomposition]:
    """`decompose` for every (rule, partition layer), on one ordinary pass. By default, at all partition layers."""
    network = adapt(model)
    depth = len(network.blocks)
    layers = list(range(depth) if partition_layers is None else partition_layers)
    if wrong := [layer for layer in layers if not (isinstance(layer, Integral) and 0 <= layer < depth)]:
        raise SprlError(f"This model's partition layers are 0 to {depth - 1}, so it has no layer {wrong[0]!r}.")
    found = {rule: find_rule(rule) for rule in ([rules] if isinstance(rules, str) else rules)}
    batch = batch_for(model, network, input_ids, attention_mask, positions, outputs, token_type_ids)
    focus = batch.align(focus)
    size, groups, n = len(focus), focus.shape[1], batch.n_outputs

    def zeros(*shape: int) -> Tensor:
        return torch.zeros(size, *shape, dtype=network.dtype, device=network.device)

    results = {
        key: Decomposition(zeros(groups, n), zeros(n), zeros(n), zeros(groups)) for key in product(found, layers)
    }
    splits_attention = any(rule.splits_attention for rule in found.values())
    with full_precision(network.device):
        for index, at_once in chunks(batch, model.config, network, groups, memory, splits_attention):
            sentences = batch.select(index)
            ordinary = OrdinaryPass(network, sentences)
            members = focus[index, :, : sentences.ids.shape[1]]
            for some in members.any(2).any(0).nonzero()[:, 0].split(at_once):  # once even if empty, for the bias
                route = _Route.of(network, sentences, members[:, some])
                for (rule, layer), result in results.items():
                    parts, bias, growth = _carry(ordinary, route, layer, found[rule])
                    result.focus[index[:, None], some], result.growth[index[:, None], some] = parts, growth
                    result.bias[index], result.logits[index] = bias, ordinary.logits
            del ordinary  # before the next one is built
    return results


class _Route(NamedTuple):
    """Where a focus stream can differ from zero."""

    members: Rows  # at the split
    reached: Rows  # after attention
    read: Rows  # after the last attention
    watched: Tensor  # where the rows of `read` are in `reached`

    @classmethod
    def of(cls, network: Network, sentences: Sentences, members: Tensor) -> "_Route":
        real, positions, device, filled = sentences.real, sentences.positions, network.device, members.any(2)
        reached = (members.cumsum(2) > 0 if network.causal else filled[:, :, None]) & real[:, None]
        is_read = (torch.arange(real.shape[1]) == positions[:, None, None]).expand_as(reached)
        rows = Rows.where(members, real, device), Rows.where(reached, real, device), Rows.at(positions, filled, device)
        return cls(*rows, is_read[reached].nonzero()[:, 0].to(device))


def _carry(ordinary: OrdinaryPass, route: _Route, layer: int, rule: Rule) -> tuple[Tensor, Tensor, Tensor]:
    """The focus, bias and growth of a `Decomposition`."""

    def focus(carried: Tensor, total: Tensor) -> Tensor:
        return total - carried if rule.ablates else carried

    def by_group(values: Tensor) -> Tensor:
        return route.read.grid(values[:, None])[:, 0, 0]

    x = ordinary.states[layer]
    start = x[route.members.source]
    streams = Streams(focus(start, start), torch.zeros_like(x[:1]), route.members, route.reached)
    ratios = []
    for number in range(layer, len(ordinary.traces)):
        onward, watched = (route.reached, route.watched) if number < len(ordinary.traces) - 1 else (route.read, ...)
        streams = ordinary.traces[number].carry(replace(streams, onward=onward), rule)
        total = ordinary.states[number + 1][onward.source[watched]]
        ratios.append(focus(streams.focus[watched], total).norm(dim=1) / total.norm(dim=1))
    growth = torch.stack(ratios, dim=1).amax(1, keepdim=True).nan_to_num(torch.inf, torch.inf)  # NaN is an overflow
    streams = ordinary.head.carry(streams, rule)
    features = by_group(focus(streams.focus, ordinary.features[route.read.source]))
    bias = ordinary.project(streams.bias.expand(len(features), -1)[:, None])[:, 0] + ordinary.offset
    return ordinary.project(features), bias, by_group(growth)[..., 0]
