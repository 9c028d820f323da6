"""Attention, the one step in which tokens meet. Under every rule but CD-T its weights come from the ordinary pass."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor

from sprl.attribution.rules import Rule
from sprl.attribution.steps import Step, Trace, chain, skip
from sprl.attribution.streams import Layout, Rows, Streams


def mix(weights: Tensor, x: Tensor, layout: Layout) -> tuple[Tensor, Trace]:
    """Average rows of (heads * width) by fixed `weights`: (sentences, heads, queries, keys)."""

    def by_head(values: Tensor) -> Tensor:
        return values.unflatten(-1, (weights.shape[1], -1))

    def multiply(matrix: Tensor, grid: Tensor, rows: Rows) -> Tensor:
        return rows.pick((matrix @ grid.flatten(3)).unflatten(3, grid.shape[3:]))

    def forwards(values: Tensor) -> Tensor:
        return multiply(weights, layout.keys.grid(by_head(values)), layout.queries).flatten(1)

    def carry(s: Streams, rule: Rule) -> Streams:
        grid = s.rows.grid(by_head(s.focus), layout.keys.grid(by_head(x)) if rule.ablates else None)
        bias = s.bias if len(s.bias) == 1 else forwards(s.bias)  # an average of equal rows is that row
        return Streams(multiply(weights, grid, s.onward).flatten(1), bias, s.onward, s.onward)

    def pull(gradient: Tensor) -> Tensor:
        side_by_side = layout.queries.grid(by_head(gradient).movedim(0, 2).flatten(2))
        return (
            multiply(weights.mT, side_by_side, layout.keys).unflatten(2, (len(gradient), -1)).movedim(2, 0).flatten(2)
        )

    return forwards(x), Trace(carry, pull)


def mean_pool(x: Tensor, layout: Layout) -> tuple[Tensor, Trace]:
    return mix((layout.real.to(x) / layout.real.sum(1, keepdim=True))[:, None, None], x, layout)


def share_heads(head_width: int, times: int) -> Step:
    """Repeat each head of the keys or values, for grouped queries."""

    def forwards(values: Tensor) -> Tensor:
        return values.unflatten(1, (-1, 1, head_width)).expand(-1, -1, times, -1).flatten(1)

    trace = Trace(
        lambda s, _: s.to(forwards(s.focus), forwards(s.bias)),
        lambda gradient: gradient.unflatten(2, (-1, times, head_width)).sum(3).flatten(2),
    )
    return lambda x, _: (forwards(x), trace)


@dataclass(frozen=True)
class Attention:
    """A step from a block's input to the heads' outputs, side by side."""

    query: Step
    key: Step
    value: Step
    heads: int
    scaling: float
    causal: bool = False
    window: int | None = None  # a token sees those that are fewer than this many places away
    rotary: Callable[[Tensor, Tensor], tuple[Tensor, Tensor]] | None = None  # (x, positions) to cosines and sines

    def __call__(self, x: Tensor, layout: Layout) -> tuple[Tensor, Trace]:
        (q, to_query), (k, to_key) = chain(skip, self.query)(x, layout), self.key(x, layout)
        v, to_value = self.value(x, layout)
        hidden = self._hidden(layout)
        q, k = self._rotated(q, layout.queries, layout), self._rotated(k, layout.keys, layout)

        def softmax(scores: Tensor) -> Tensor:
            return (scores * self.scaling).masked_fill_(hidden, torch.finfo(scores.dtype).min).softmax(-1)

        weights = softmax(q @ k.mT)
        output, mixed = mix(weights[:, :, 0], v, layout)

        def split_weights(s: Streams, rule: Rule) -> Streams:
            """CD-T: a product belongs to the focus if its factors do, or if one does and the other is bias."""
            queries, keys, values = (trace.carry(s, rule) for trace in (to_query, to_key, to_value))
            q_focus = self._rotated(queries.focus, s.onward, layout)
            q_bias = self._rotated(queries.bias, layout.queries, layout)
            k_focus, k_bias = self._rotated(keys.focus, s.rows, layout), self._rotated(keys.bias, layout.keys, layout)
            v_focus, v_bias = self._by_head(values.focus, s.rows), self._by_head(values.bias, layout.keys)
            focus_scores, bias_scores = q_focus @ (k_focus + k_bias).mT + q_bias @ k_focus.mT, q_bias @ k_bias.mT
            bias_weights = softmax(bias_scores)
            joins_first = softmax(focus_scores + bias_scores) - bias_weights
            joins_last = weights - softmax(q @ k.mT - focus_scores)
            focus = joins_first.lerp_(joins_last, 0.5) @ (v_focus + v_bias) + bias_weights @ v_focus
            focus, bias = (
                s.onward.pick(focus.transpose(2, 3)),
                layout.queries.pick((bias_weights @ v_bias).transpose(2, 3)),
            )
            return Streams(focus.flatten(1), bias.flatten(1), s.onward, s.onward)

        def carry(s: Streams, rule: Rule) -> Streams:
            return split_weights(s, rule) if rule.splits_attention else mixed.carry(to_value.carry(s, rule), rule)

        return output, Trace(carry, lambda gradient: to_value.pull(mixed.pull(gradient)))

    def _hidden(self, layout: Layout) -> Tensor:
        """Which keys each query may not see: (sentences, 1, 1, queries or 1, keys)."""
        keys = torch.arange(layout.real.shape[1], device=layout.real.device)
        distance = (keys[:, None] if layout.kept is None else layout.queries.token[:, None, None]) - keys
        hidden = ~layout.real[:, None]
        if self.causal:
            hidden = hidden | (distance < 0)
        if self.window is not None:
            hidden = hidden | (distance.abs() >= self.window)
        return hidden[:, None, None]

    def _by_head(self, values: Tensor, rows: Rows) -> Tensor:
        """(rows, heads * width) to (sentences, heads, groups, slots, width)."""
        return rows.grid(values.unflatten(1, (self.heads, -1))).transpose(2, 3)

    def _rotated(self, values: Tensor, rows: Rows, layout: Layout) -> Tensor:
        """`_by_head`, after turning queries or keys by their positions."""
        if self.rotary is not None:
            positions = torch.arange(layout.real.shape[1], device=values.device)
            cos, sin = (wave[0, rows.token, None] for wave in self.rotary(values, positions[None]))
            values = values.unflatten(1, (self.heads, -1)).expand(len(cos), -1, -1)
            turning, still = values[..., : cos.shape[-1]], values[..., cos.shape[-1] :]
            first, second = turning.chunk(2, dim=-1)
            values = torch.cat([turning * cos + torch.cat([-second, first], dim=-1) * sin, still], dim=-1).flatten(1)
        return self._by_head(values, rows)
