"""Run a Hugging Face model on sentences laid end to end, so that no layer computes on padding.

Only attention mixes tokens. It alone sees the sentences apart, through an attention function registered with
transformers, which makes packing independent of the architecture.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention
from transformers import AttentionInterface, PreTrainedConfig, PreTrainedModel

from sprl.models.tokens import Tokens

_IMPLEMENTATION = "sprl_packed"


@dataclass(frozen=True)
class Packed:
    ids: Tensor  # (tokens,)
    positions: Tensor  # (tokens,) from 0 in each sentence
    first: Tensor  # (sentences,) where each starts
    last: Tensor  # (sentences,)
    grid: Tensor  # (sentences, longest) each sentence's tokens, its last one repeated to fill the row
    real: Tensor  # (sentences, longest) False where the row is filled
    cells: Tensor  # (tokens,) each token's place in the flattened grid


def pack(tokens: Sequence[Tokens], device: torch.device) -> Packed:
    lengths = torch.tensor([len(t) for t in tokens])
    last = lengths.cumsum(0) - 1
    first = last - lengths + 1
    columns = torch.arange(int(lengths.max()))
    real = columns < lengths[:, None]
    cells = real.flatten().nonzero()[:, 0]
    grid = torch.minimum(first[:, None] + columns, last[:, None])
    ids = torch.tensor(list(chain.from_iterable(t.ids for t in tokens)))
    return Packed(*(t.to(device) for t in (ids, cells % len(columns), first, last, grid, real, cells)))


def first_position(config: PreTrainedConfig) -> int:
    """RoBERTa's family numbers positions from just past the padding id."""
    return config.pad_token_id + 1 if config.model_type in ("roberta", "xlm-roberta") else 0


def max_tokens(config: PreTrainedConfig) -> int:
    """The longest sentence that the model can read."""
    return config.max_position_embeddings - first_position(config)


def run_packed(model: PreTrainedModel, packed: Packed, **options: Any) -> Any:
    """The output of the model's body, without its head, on one row that holds all the tokens."""
    AttentionInterface.register(_IMPLEMENTATION, _attend)
    config = model.config
    usual, config._attn_implementation = config._attn_implementation, _IMPLEMENTATION
    try:
        positions = packed.positions + first_position(config)
        return model.base_model(
            input_ids=packed.ids[None], position_ids=positions[None], use_cache=False, packed=packed, **options
        )
    finally:
        config._attn_implementation = usual


def _attend(
    module: Any,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attention_mask: None,
    *,
    packed: Packed,
    dropout: float = 0.0,
    scaling: float | None = None,
    sliding_window: int | None = None,
    **_: Any,
) -> tuple[Tensor, None]:
    """Attention within each sentence: (1, heads, tokens, size) in, (1, tokens, heads, size) out."""

    def by_sentence(states: Tensor) -> Tensor:
        rows = states[0].transpose(0, 1).index_select(0, packed.grid.flatten())
        return rows.unflatten(0, packed.grid.shape).transpose(1, 2)

    columns = torch.arange(packed.grid.shape[1], device=query.device)
    distance = columns[:, None] - columns
    allowed = packed.real[:, None, None, :]
    if module.is_causal:
        allowed = allowed & (distance >= 0)
    if sliding_window is not None:  # a filler sees itself, or its softmax could be over nothing
        allowed = allowed & (distance.abs() < sliding_window) | (distance == 0)
    mixed = scaled_dot_product_attention(
        by_sentence(query),
        by_sentence(key),
        by_sentence(value),
        attn_mask=allowed,
        dropout_p=dropout,
        scale=scaling,
        enable_gqa=query.shape[1] != key.shape[1],
    )
    return mixed.transpose(1, 2).flatten(0, 1).index_select(0, packed.cells)[None], None
