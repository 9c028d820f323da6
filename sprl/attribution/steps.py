"""The operations that models are made of.

A step runs the ordinary pass and leaves a trace. The trace can then carry any number of streams forwards, or pull
gradients of the `additive` rule's linear map backwards. The model's own modules lend only their weights, so neither
dropout nor autograd is ever involved.
"""

from collections.abc import Callable
from functools import partial, reduce
from typing import Any, NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from sprl.attribution.rules import Nonlinearity, Rule
from sprl.attribution.streams import Layout, Streams
from sprl.errors import SprlError
from sprl.kernels import fused
from sprl.kernels import linear as product


class Trace(NamedTuple):
    carry: Callable[[Streams, Rule], Streams]
    pull: Callable[[Tensor], Tensor]  # on (outputs, rows, width)


Step = Callable[[Tensor, Layout], tuple[Tensor, Trace]]
Function = Callable[[Tensor], Tensor]


class Affine(NamedTuple):
    weight: Tensor  # (outputs, inputs); the outputs may be spread over several axes of a view
    bias: Tensor | None

    @classmethod
    def of(cls, module: Any) -> "Affine":
        is_transposed = type(module).__name__ == "Conv1D"  # GPT-2's
        if not (isinstance(module, nn.Linear) or is_transposed) or not module.weight.is_floating_point():
            raise SprlError(
                f"Cannot decompose a {type(module).__module__}.{type(module).__name__} layer. "
                "Merge any adapters into the model, and load it without quantization."
            )
        return cls(module.weight.T if is_transposed else module.weight, module.bias)

    def thirds(self, heads: int = 1) -> list["Affine"]:
        """Query, key and value, from a layer that holds them in turn for each of `heads`."""
        weights = self.weight.unflatten(0, (heads, 3, -1)).unbind(1)
        biases = [None] * 3 if self.bias is None else self.bias.view(heads, 3, -1).unbind(1)
        return [Affine(*pair) for pair in zip(weights, biases, strict=True)]

    def like(self, x: Tensor) -> tuple[Tensor, Tensor | None]:
        # Cast at each use, so that a half-precision model is never held in float32 as a whole.
        return self.weight.flatten(0, -2).to(x), None if self.bias is None else self.bias.flatten().to(x)


def linear(layer: nn.Module | Affine) -> Step:
    affine = layer if isinstance(layer, Affine) else Affine.of(layer)

    def carry(s: Streams, rule: Rule) -> Streams:
        weight, bias = affine.like(s.focus)
        return s.to(product(s.focus, weight, bias if rule.ablates else None), product(s.bias, weight, bias))

    trace = Trace(carry, lambda gradient: product(gradient, affine.like(gradient)[0].T))
    return lambda x, _: (product(x, *affine.like(x)), trace)


def norm(module: Any) -> Step:
    """LayerNorm or RMSNorm."""
    if isinstance(module, nn.Identity):
        return chain()
    is_centred = isinstance(module, nn.LayerNorm)
    eps = module.eps if is_centred else module.variance_epsilon

    def centre(values: Tensor) -> Tensor:
        return values - values.mean(-1, keepdim=True) if is_centred else values

    def run(x: Tensor, _: Layout) -> tuple[Tensor, Trace]:
        gain = module.weight.to(x)
        shift = torch.zeros_like(gain) if getattr(module, "bias", None) is None else module.bias.to(x)
        normalise: Any = partial(F.layer_norm, bias=shift) if is_centred else F.rms_norm
        f = partial(normalise, normalized_shape=gain.shape, weight=gain, eps=eps)
        scale = (centre(x).square().mean(-1, keepdim=True) + eps).rsqrt()
        g = Nonlinearity(f, x, f(x), lambda: scale, lambda values: centre(values) * gain, shift)
        return g.fx, Trace(lambda s, rule: rule.norm(g, s), lambda gradient: centre(gradient * gain) * scale)

    return run


def elementwise(f: Function, x: Tensor) -> Nonlinearity:
    fx = f(x)

    def slope() -> Tensor:
        almost_zero = x.new_full((1,), 1e-20)
        return torch.where(x == 0, f(almost_zero) / almost_zero, fx / x)

    return Nonlinearity(f, x, fx, slope)


def activation(f: Function) -> Step:
    def run(x: Tensor, _: Layout) -> tuple[Tensor, Trace]:
        g = elementwise(fused(f), x)
        return g.fx, Trace(lambda s, rule: rule.activation(g, s), lambda gradient: gradient * g.scale())

    return run


def gated(f: Function) -> Step:
    """f(gate) * up, where the input is the gate followed by up."""
    f = fused(f)

    def run(x: Tensor, _: Layout) -> tuple[Tensor, Trace]:
        half = x.shape[-1] // 2

        def gate(pair: Tensor) -> Tensor:
            return f(pair[:, :half]) * pair[:, half:]

        g = Nonlinearity(gate, x, gate(x), lambda: f(x[:, :half]), lambda pair: pair[:, half:])
        return g.fx, Trace(lambda s, rule: rule.activation(g, s), lambda grad: F.pad(grad * g.scale(), (half, 0)))

    return run


def reshape(before: tuple[int, ...], after: tuple[int, ...]) -> Step:
    """Change the shape of each row."""

    def forwards(values: Tensor) -> Tensor:
        return values.flatten(1).unflatten(1, after)

    trace = Trace(lambda s, _: s.to(forwards(s.focus), forwards(s.bias)), lambda g: g.flatten(2).unflatten(2, before))
    return lambda x, _: (forwards(x), trace)


def skip(x: Tensor, layout: Layout) -> tuple[Tensor, Trace]:
    """The way round attention, which has to arrive at the same rows as the way through it."""
    kept = layout.keep(x)

    def carry(s: Streams, rule: Rule) -> Streams:
        s = s.moved_on(kept if rule.ablates else None)
        return s.to(s.focus, layout.keep(s.bias))

    def pull(gradient: Tensor) -> Tensor:
        if layout.kept is None:
            return gradient
        zeros = gradient.new_zeros(len(gradient), len(layout.keys.token), gradient.shape[2])
        return zeros.index_copy_(1, layout.kept, gradient)

    return kept, Trace(carry, pull)


def chain(*steps: Step) -> Step:
    def run(x: Tensor, layout: Layout) -> tuple[Tensor, Trace]:
        traces = []
        for step in steps:
            x, trace = step(x, layout)
            traces.append(trace)
        return x, Trace(
            lambda streams, rule: reduce(lambda s, trace: trace.carry(s, rule), traces, streams),
            lambda gradient: reduce(lambda g, trace: trace.pull(g), reversed(traces), gradient),
        )

    return run


def add(*branches: Step) -> Step:
    return _merge(branches, partial(reduce, torch.add), lambda gradient: [gradient] * len(branches))


def concatenate(*branches: Step) -> Step:
    """Branches of equal width, side by side."""
    return _merge(branches, partial(torch.cat, dim=-1), lambda gradient: gradient.chunk(len(branches), dim=-1))


def _merge(branches: tuple[Step, ...], join: Callable[[Any], Tensor], share: Callable[[Tensor], Any]) -> Step:
    def run(x: Tensor, layout: Layout) -> tuple[Tensor, Trace]:
        results, traces = zip(*(branch(x, layout) for branch in branches), strict=True)

        def carry(streams: Streams, rule: Rule) -> Streams:
            parts = [trace.carry(streams, rule) for trace in traces]
            return parts[0].to(join([s.focus for s in parts]), join([s.bias for s in parts]))

        def pull(gradient: Tensor) -> Tensor:
            return reduce(torch.add, (trace.pull(g) for trace, g in zip(traces, share(gradient), strict=True)))

        return join(results), Trace(carry, pull)

    return run
