"""A model as the engine sees it, and its ordinary pass."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import torch
from torch import Tensor

from sprl.attribution.steps import Affine, Step, Trace
from sprl.attribution.streams import Layout, Rows


@dataclass(frozen=True)
class Network:
    # (table, rows of it) pairs that add up to the input, given ids and token types of shape (sentences, tokens).
    lookups: Callable[[Tensor, Tensor], list[tuple[torch.nn.Embedding, Tensor]]]
    blocks: list[Step]  # the first includes an encoder's embedding norm
    head: Step  # from the state that is read to the input of `output`
    output: Affine
    reads: Literal["first", "last", "mean", "anywhere"]
    causal: bool = False
    pool: Step | None = None  # between the blocks and the head, if that reads every token
    reserved_positions: int = 0

    @property
    def device(self) -> torch.device:
        return self.output.weight.device

    @property
    def dtype(self) -> torch.dtype:
        return torch.promote_types(self.output.weight.dtype, torch.float32)


class Sentences(NamedTuple):
    """Token ids with their padding on the right. All on the CPU, where the rows are worked out."""

    ids: Tensor  # (sentences, tokens)
    types: Tensor
    real: Tensor
    positions: Tensor  # (sentences,): the token that is read
    outputs: Tensor | None  # (outputs,) or (sentences, outputs)


class OrdinaryPass:
    """The model's own computation, with the traces that streams and gradients then follow."""

    def __init__(self, network: Network, sentences: Sentences) -> None:
        ids, types, real, positions, outputs = sentences
        device = network.device
        self.rows = Rows.where(real[:, None], real, device)
        read = Rows.at(positions, real.new_ones(len(real), 1), device)
        lengths = real.sum(1)
        everywhere = Layout(self.rows, self.rows, real.to(device))
        narrowing = Layout(self.rows, read, everywhere.real, (lengths.cumsum(0) - lengths + positions).to(device))

        x = torch.stack(
            [table.weight[index[real]].to(device, network.dtype) for table, index in network.lookups(ids, types)]
        ).sum(0)
        stages = network.blocks if network.pool is None else [*network.blocks, network.pool]
        self.states = [x]  # each stage's input, and then the state that is read
        self.traces: list[Trace] = []
        for number, stage in enumerate(stages, start=1):
            x, trace = stage(x, narrowing if number == len(stages) else everywhere)
            self.states.append(x)
            self.traces.append(trace)
        self.features, self.head = network.head(x, Layout(read, read, everywhere.real))

        weight, bias = network.output
        if outputs is not None:
            weight, bias = weight[outputs], None if bias is None else bias[outputs]
        self.weight = weight.to(x)  # (outputs, width) or (sentences, outputs, width)
        self.offset = 0.0 if bias is None else bias.to(x)
        self.logits = self.project(self.features[:, None])[:, 0] + self.offset

    def project(self, features: Tensor) -> Tensor:
        """(sentences, groups, width) to (sentences, groups, outputs), without the output layer's bias."""
        return features @ self.weight.mT
