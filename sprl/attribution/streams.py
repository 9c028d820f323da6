"""How hidden states are laid out: as matrices with one row for each token that needs arithmetic, and no others."""

from dataclasses import dataclass, replace
from typing import Self

import torch
from torch import Tensor


@dataclass(frozen=True)
class Rows:
    """Which sentence, group and token each row of a matrix stands for. The ordinary pass has a single group."""

    sentence: Tensor
    group: Tensor
    token: Tensor
    slot: Tensor  # the place in `grid`: the token's own, or 0 once only the token that is read is left
    source: Tensor  # the same token's row in the ordinary pass
    shape: tuple[int, int, int]  # sentences, groups, slots

    @classmethod
    def where(cls, wanted: Tensor, real: Tensor, device: torch.device) -> Self:
        """The rows that are `wanted` (sentences, groups, tokens), among the `real` ones (sentences, tokens)."""
        sentence, group, token = wanted.nonzero(as_tuple=True)
        source = real.flatten().cumsum(0).view_as(real)[sentence, token] - 1
        sentence, group, token, source = torch.stack([sentence, group, token, source]).to(device)
        return cls(sentence, group, token, token, source, (len(wanted), wanted.shape[1], wanted.shape[2]))

    @classmethod
    def at(cls, positions: Tensor, wanted: Tensor, device: torch.device) -> Self:
        """One row for each `wanted` group (sentences, groups), at its sentence's entry in `positions`."""
        sentence, group = wanted.nonzero(as_tuple=True)
        sentence, group, token = torch.stack([sentence, group, positions[sentence]]).to(device)
        return cls(sentence, group, token, torch.zeros_like(token), sentence, (len(wanted), wanted.shape[1], 1))

    def grid(self, values: Tensor, background: Tensor | None = None) -> Tensor:
        """(rows, heads, width) to (sentences, heads, slots, groups, width), on zeros or on a grid of one group."""
        sentences, groups, slots = self.shape
        grid = values.new_zeros(sentences, values.shape[1], slots, groups, values.shape[2])
        if background is not None:
            grid.copy_(background)
        grid[self.sentence, :, self.slot, self.group] = values
        return grid

    def pick(self, grid: Tensor) -> Tensor:
        """The inverse of `grid`."""
        return grid[self.sentence, :, self.slot, self.group]


@dataclass(frozen=True)
class Layout:
    """The ordinary pass's rows before and after a block's attention. They differ in the last block alone."""

    keys: Rows
    queries: Rows
    real: Tensor  # (sentences, tokens)
    kept: Tensor | None = None  # where the queries are among the keys, if they are fewer

    def keep(self, values: Tensor) -> Tensor:
        return values if self.kept is None or len(values) == 1 else values[self.kept]


@dataclass(frozen=True)
class Streams:
    """The focus stream β of every group, and the bias stream δ that they share. The rest, x − β − δ, is implied."""

    focus: Tensor  # (rows, width): β, or x − β under a rule that `ablates`
    bias: Tensor  # (the ordinary pass's rows, width), or a single row while it is the same at every token
    rows: Rows
    onward: Rows  # the rows that this block's attention can reach

    def to(self, focus: Tensor, bias: Tensor) -> Self:
        return replace(self, focus=focus, bias=bias)

    def spread(self, shared: Tensor) -> Tensor:
        """Line up a matrix of the ordinary pass, or the bias stream, with the focus stream's rows."""
        return shared if len(shared) == 1 else shared.index_select(0, self.rows.source)

    def moved_on(self, background: Tensor | None) -> Self:
        """The same values on the `onward` rows. New ones hold zeros, or `background`'s row for their token."""
        old, new = self.rows, self.onward
        if old is new:
            return self
        index = old.token.new_full(old.shape, -1)
        index[old.sentence, old.group, old.token] = torch.arange(len(old.token), device=index.device)
        index = index[new.sentence, new.group, new.token]
        focus = self.focus[index].where(index[:, None] >= 0, 0.0 if background is None else background[new.source])
        return replace(self, focus=focus, rows=new)
