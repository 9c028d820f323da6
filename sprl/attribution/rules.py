"""How a nonlinearity's output is shared between the streams. docs/attribution.md has the equations."""

from collections.abc import Callable
from dataclasses import dataclass

from torch import Tensor

from sprl.attribution.streams import Streams
from sprl.errors import SprlError


@dataclass(frozen=True)
class Nonlinearity:
    """A function f as the ordinary pass met it, at x."""

    f: Callable[[Tensor], Tensor]
    x: Tensor
    fx: Tensor
    # f(x) = scale * direction(x) + shift, where `direction` is linear and `scale` has a row for each of x's.
    scale: Callable[[], Tensor]
    direction: Callable[[Tensor], Tensor] = lambda values: values
    shift: Tensor | float = 0.0


def ablation(g: Nonlinearity, s: Streams) -> Streams:
    """β' = f(x) − f(x − β), for a stream that holds x − β."""
    return s.to(g.f(s.focus), g.f(s.bias))


def joins_first_or_last(g: Nonlinearity, s: Streams) -> Streams:
    """β' = ½[f(β + δ) − f(δ) + f(x) − f(x − β)]: the Shapley value, with the bias always present."""
    bias = g.f(s.bias)
    joins_first = g.f(s.focus + s.spread(s.bias)) - s.spread(bias)
    joins_last = s.spread(g.fx) - g.f(s.spread(g.x) - s.focus)
    return s.to(joins_first.lerp_(joins_last, 0.5), bias)


def scale_held(g: Nonlinearity, s: Streams) -> Streams:
    """Every stream is scaled as x was, which makes f linear. The shift goes to the bias."""
    scale = g.scale()
    return s.to(s.spread(scale) * g.direction(s.focus), scale * g.direction(s.bias) + g.shift)


Split = Callable[[Nonlinearity, Streams], Streams]


@dataclass(frozen=True)
class Rule:
    activation: Split
    norm: Split
    splits_attention: bool = False
    # Carry x − β rather than β. Where that is 0 it stays 0; a subtraction's rounding would grow at every norm.
    ablates: bool = False


RULES = {
    "shapley": Rule(activation=joins_first_or_last, norm=scale_held),
    "marginal": Rule(activation=ablation, norm=ablation, ablates=True),
    "additive": Rule(activation=scale_held, norm=scale_held),
    "cd-t": Rule(activation=joins_first_or_last, norm=scale_held, splits_attention=True),
}


def find_rule(rule: str | Rule) -> Rule:
    if isinstance(rule, Rule):
        return rule
    if rule not in RULES:
        raise SprlError(f"There is no rule {rule!r}. The rules are {', '.join(RULES)}.")
    return RULES[rule]
