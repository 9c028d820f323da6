"""Run a Hugging Face model on sentences laid end to end, so that no layer computes on padding.

Only attention mixes tokens. It alone sees the sentences apart, through an attention function registered with
transformers, which makes packing independent of the architecture.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, groupby
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention
from transformers import AttentionInterface, PreTrainedConfig, PreTrainedModel

from sprl.kernels import linear, linear_layers
from sprl.models.tokens import Tokens

_IMPLEMENTATION = "sprl_packed"


class Grid:
    """Neighbouring sentences as the rows of one tensor, which attention takes in one call."""

    def __init__(self, lengths: list[int], device: torch.device) -> None:
        self.shape, self.tokens = (len(lengths), max(lengths)), sum(lengths)
        self.real: Tensor | None = None  # False where a short row is filled, if any is
        if min(lengths) < max(lengths):
            real = torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]
            sources, cells = real.flatten().cumsum(0) - 1, real.flatten().nonzero()[:, 0]
            self.real, self._sources, self._cells = real.to(device), sources.to(device), cells.to(device)

    def spread(self, states: Tensor) -> Tensor:
        """(tokens, heads, size) to (sentences, heads, longest, size)."""
        filled = states if self.real is None else states.index_select(0, self._sources)
        return filled.unflatten(0, self.shape).transpose(1, 2)

    def gather(self, states: Tensor) -> Tensor:
        filled = states.transpose(1, 2).flatten(0, 1)
        return filled if self.real is None else filled.index_select(0, self._cells)

    def allowed(self, is_causal: bool, window: int | None, device: torch.device) -> Tensor | None:
        """Which tokens each may attend to. A causal row's filler comes last, so it needs no mask of its own."""
        allowed = None if self.real is None or is_causal else self.real[:, None, None, :]
        if window is None:
            return allowed
        columns = torch.arange(self.shape[1], device=device)
        distance = columns[:, None] - columns
        near = (distance < window) & (distance >= 0 if is_causal else distance > -window)
        # A filler sees itself, or its softmax could be over nothing.
        return near if allowed is None else near & allowed | (distance == 0)


@dataclass(frozen=True)
class Packed:
    ids: Tensor  # (tokens,)
    positions: Tensor  # (tokens,) from 0 in each sentence
    first: Tensor  # (sentences,) where each starts
    last: Tensor  # (sentences,)
    grids: list[Grid]


def pack(tokens: Sequence[Tokens], device: torch.device) -> Packed:
    lengths = list(map(len, tokens))
    last = torch.tensor(lengths).cumsum(0) - 1
    first = last - torch.tensor(lengths) + 1
    ids = torch.tensor(list(chain.from_iterable(t.ids for t in tokens)))
    positions = torch.tensor(list(chain.from_iterable(map(range, lengths))))
    # A CPU pays for the filler's arithmetic, and a GPU for the number of calls.
    groups = [list(alike) for _, alike in groupby(lengths)] if device.type == "cpu" else [lengths]
    grids = [Grid(group, device) for group in groups]
    return Packed(ids.to(device), positions.to(device), first.to(device), last.to(device), grids)


def first_position(config: PreTrainedConfig) -> int:
    """RoBERTa's family numbers positions from just past the padding id."""
    return config.pad_token_id + 1 if config.model_type in ("roberta", "xlm-roberta") else 0


def max_tokens(config: PreTrainedConfig) -> int:
    """The longest sentence that the model can read."""
    return config.max_position_embeddings - first_position(config)


def run_packed(model: PreTrainedModel, packed: Packed, read: Tensor | None = None, **options: Any) -> Any:
    """The output of the model's body, without its head, on one row that holds all the tokens.

    If only the tokens `read` are wanted, the last layer's states are meaningless at the others.
    """
    AttentionInterface.register(_IMPLEMENTATION, _attend)
    config, state = model.config, _Pass(packed, read, model.config.num_hidden_layers)
    usual, config._attn_implementation = config._attn_implementation, _IMPLEMENTATION
    try:
        positions = packed.positions + first_position(config)
        with linear_layers(packed.ids.device, state.linear):
            return model.base_model(
                input_ids=packed.ids[None], position_ids=positions[None], use_cache=False, packing=state, **options
            )
    finally:
        config._attn_implementation = usual


@dataclass
class _Pass:
    packed: Packed
    read: Tensor | None
    attentions_left: int

    def linear(self, x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        """Past the last attention no token affects another, so only those that are read need computing."""
        if self.attentions_left or self.read is None or x.shape[-2] != len(self.packed.ids):
            return linear(x, weight, bias)
        rows = linear(x.index_select(-2, self.read), weight, bias)
        return rows.new_zeros(*x.shape[:-1], len(weight)).index_copy_(x.ndim - 2, self.read, rows)


def _attend(
    module: Any,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attention_mask: None,
    *,
    packing: _Pass,
    dropout: float = 0.0,
    scaling: float | None = None,
    sliding_window: int | None = None,
    **_: Any,
) -> tuple[Tensor, None]:
    """Attention within each sentence: (1, heads, tokens, size) in, (1, tokens, heads, size) out."""
    packing.attentions_left -= 1
    grids = packing.packed.grids
    sizes = [grid.tokens for grid in grids]
    parts = [states.squeeze(0).transpose(0, 1).split(sizes) for states in (query, key, value)]

    def attend(grid: Grid, *states: Tensor) -> Tensor:
        allowed = grid.allowed(module.is_causal, sliding_window, query.device)
        queries, keys, values = map(grid.spread, states)
        mixed = scaled_dot_product_attention(
            queries,
            keys,
            values,
            attn_mask=allowed,
            dropout_p=dropout,
            is_causal=module.is_causal and allowed is None,
            scale=scaling,
            enable_gqa=query.shape[1] != key.shape[1],
        )
        return grid.gather(mixed)

    return torch.cat(list(map(attend, grids, *parts)))[None], None
