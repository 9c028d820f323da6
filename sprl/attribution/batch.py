"""Check a caller's batch, take its padding out, and cut it into chunks that fit a memory budget."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
from torch import Tensor

from sprl.attribution.network import Network, Sentences
from sprl.errors import SprlError

MEMORY = 2**30  # bytes of working memory, beside the model and the result
# Enough rows to keep two cores busy. Larger temporaries come fresh from the system, and page faults then cost more.
_CPU_ROWS = 1024
Indices = Tensor | Sequence[int] | Sequence[Sequence[int]]


def _integers(name: str, values: Any, limit: int) -> Tensor:
    values = torch.as_tensor(values).cpu()
    if values.numel() and (values.is_floating_point() or values.dtype == torch.bool):
        raise SprlError(f"`{name}` must hold integers, not {values.dtype}.")
    if (outside := values[(values < 0) | (values >= limit)]).numel():
        raise SprlError(f"`{name}` must lie between 0 and {limit - 1}, but holds {int(outside[0])}.")
    return values.long()


def _expect(name: str, values: Tensor, *shape: int | str) -> Tensor:
    """A size that is given as a word may be anything."""
    if values.ndim != len(shape) or any(
        isinstance(n, int) and n != m for n, m in zip(shape, values.shape, strict=True)
    ):
        raise SprlError(f"`{name}` must have the shape ({', '.join(map(str, shape))}), not {tuple(values.shape)}.")
    return values


def _flags(name: str, values: Any, *shape: int | str) -> Tensor:
    values = _expect(name, torch.as_tensor(values).cpu(), *shape)
    if values.dtype != torch.bool and ((values != 0) & (values != 1)).any():
        raise SprlError(f"`{name}` must be boolean, or hold only 0 and 1.")
    return values.bool()


def last_true(flags: Tensor) -> Tensor:
    return (flags * torch.arange(flags.shape[1])).argmax(1)


class Batch:
    """Sentences with their real tokens moved to the left. A causal model's end at the token that is read."""

    def __init__(
        self,
        input_ids: Indices,
        attention_mask: Any,
        positions: Indices | None,
        outputs: Indices | None,
        token_type_ids: Indices | None = None,
        *,
        vocabulary: int,
        n_outputs: int,
        n_types: int = 1,
        reads: str = "anywhere",
        causal: bool = True,
        pad: int | None = None,
    ) -> None:
        ids = _expect("input_ids", torch.as_tensor(input_ids).cpu(), "batch", "tokens")
        self.shape = size, width = ids.shape[0], ids.shape[1]
        real = torch.ones_like(ids, dtype=torch.bool)
        if attention_mask is not None:
            real = _flags("attention_mask", attention_mask, size, width)
        if not width or not real.any(1).all():
            raise SprlError("Every sentence needs at least one token that is not padding.")
        ids = _integers("input_ids", ids.masked_fill(~real, 0), vocabulary)
        types = torch.zeros_like(ids)
        if token_type_ids is not None:
            types = _expect("token_type_ids", _integers("token_type_ids", token_type_ids, n_types), size, width)

        if positions is not None:
            if reads in ("first", "mean"):
                raise SprlError("`positions` is for language models and decoders. This classifier chooses its own.")
            positions = _expect("positions", _integers("positions", positions, width), size)
            if not real[torch.arange(size), positions].all():
                raise SprlError("`positions` points at padding.")
        elif reads in ("first", "mean"):
            positions = real.byte().argmax(1)
        elif not causal:
            raise SprlError("A masked language model needs `positions`: for each sentence, the token to read.")
        else:  # Hugging Face's classifiers pass over the pad token even where the mask lets it in
            words = real & (ids != pad) if reads == "last" and pad is not None else real
            positions = torch.where(words.any(1), last_true(words), real.byte().argmax(1))
        if causal:
            real = real & (torch.arange(width) <= positions[:, None])

        self.outputs = None if outputs is None else _integers("outputs", outputs, n_outputs)
        if self.outputs is not None:
            _expect("outputs", self.outputs, *([size] if self.outputs.ndim > 1 else []), "outputs")
        self.n_outputs = n_outputs if self.outputs is None else self.outputs.shape[-1]
        self.columns = (~real).byte().argsort(dim=1, stable=True)  # where each token stood in the caller's batch
        self.ids, self.types, self.real = (values.gather(1, self.columns) for values in (ids, types, real))
        self.positions = real.cumsum(1)[torch.arange(size), positions] - 1
        self.lengths: list[int] = real.sum(1).tolist()

    def align(self, focus: Any) -> Tensor:
        """The caller's groups, moved as the tokens were."""
        focus = _flags("focus", focus, self.shape[0], "groups", self.shape[1])
        return focus.gather(2, self.columns[:, None].expand_as(focus)) & self.real[:, None]

    def select(self, index: Tensor) -> Sentences:
        width = max(self.lengths[i] for i in index.tolist())
        outputs = self.outputs if self.outputs is None or self.outputs.ndim == 1 else self.outputs[index]
        ids, types, real = (values[index, :width] for values in (self.ids, self.types, self.real))
        return Sentences(ids, types, real, self.positions[index], outputs)


def batch_for(model: Any, network: Network, *inputs: Any) -> Batch:
    config = model.config
    batch = Batch(
        *inputs,
        vocabulary=len(model.get_input_embeddings().weight),
        n_outputs=len(network.output.weight),
        n_types=getattr(config, "type_vocab_size", 1),
        reads=network.reads,
        causal=network.causal,
        pad=config.pad_token_id,
    )
    if (longest := max(batch.lengths, default=0)) > (
        limit := config.max_position_embeddings - network.reserved_positions
    ):
        raise SprlError(f"A sentence has {longest} tokens, and the model takes at most {limit}.")
    return batch


def chunks(
    batch: Batch, config: Any, network: Network, streams: int, memory: int, splits_attention: bool = False
) -> Iterator[tuple[Tensor, int]]:
    """Yield sentences of similar length, and how many of their `streams` to carry at a time.

    The floor is one sentence with one stream, whatever that needs.
    """
    width, heads, depth = config.hidden_size, config.num_attention_heads, len(network.blocks)
    inner = next(
        (n for name in ("intermediate_size", "hidden_dim", "n_inner") if (n := getattr(config, name, 0))), 4 * width
    )
    budget = memory // network.dtype.itemsize
    order = sorted(range(len(batch.lengths)), key=lambda i: -batch.lengths[i])
    start = 0
    while start < len(order):
        n = batch.lengths[order[start]]
        traces = depth * n * (3 * inner + 8 * width + heads * n)
        stream = n * (6 * inner + 4 * width + 7 * heads * n * splits_attention) + 3 * batch.n_outputs
        size = max(1, budget // (traces + (streams + 1) * stream))
        if network.device.type == "cpu":
            size = min(size, max(1, _CPU_ROWS * max(1, torch.get_num_threads() // 2) // (n * max(streams, 4))))
        # Attention works on a rectangle, so keep out the sentences that would be mostly padding in it.
        chosen = [i for i in order[start : start + size] if n - batch.lengths[i] <= max(n // 2, 32)]
        yield torch.tensor(chosen), max(1, max(budget - len(chosen) * traces, budget // 2) // (len(chosen) * stream))
        start += len(chosen)
