"""Faster ways to compute the same layers."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils.flop_counter import register_flop_formula

Linear = Callable[[Tensor, Tensor, Tensor | None], Tensor]
_HAS_ONEDNN = torch.backends.mkldnn.is_available() and torch.backends.mkl.is_available()


def fused(activation: Any) -> Any:
    """One operation for the two of transformers' activations that spell GELU's tanh form out in eight."""
    is_spelt_out = type(activation).__name__ in ("NewGELUActivation", "FastGELUActivation")
    return torch.nn.GELU(approximate="tanh") if is_spelt_out else activation


def linear(x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """A linear layer, through oneDNN where PyTorch would use MKL, which takes half as long again on AMD's CPUs."""
    is_plain = x.is_cpu and x.dtype == weight.dtype == torch.float32 and not torch.is_autocast_enabled("cpu")
    if _HAS_ONEDNN and is_plain and x.ndim > 1 and x.numel() * len(weight) > 2**22:  # a call has a fixed cost
        return _Product.apply(x, weight, bias)
    return torch.nn.functional.linear(x, weight, bias)


def _product(x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    # A matrix with gaps, such as a third of GPT-2's attention weights, would get a far slower kernel.
    weight = weight.T.contiguous().T if weight.stride(0) == 1 else weight.contiguous()
    bias = None if bias is None else bias.contiguous()
    return torch.ops.mkldnn._linear_pointwise(x, weight, bias, "none", [], "")  # what `torch.compile` calls


@register_flop_formula(torch.ops.mkldnn._linear_pointwise if _HAS_ONEDNN else [])
def _operations(x_shape: torch.Size, weight_shape: torch.Size, *_: Any, **__: Any) -> int:
    """Without this, PyTorch's counter would pass over the product, and every cost would be wrong."""
    return 2 * x_shape.numel() * weight_shape[0]


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        ctx.save_for_backward(x if weight.requires_grad else None, weight)
        return _product(x, weight, bias)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        (x, weight), wanted = ctx.saved_tensors, ctx.needs_input_grad
        rows = gradient.flatten(0, -2)
        return (
            _product(gradient, weight.T) if wanted[0] else None,
            _product(rows.T, x.flatten(0, -2).T) if wanted[1] else None,
            rows.sum(0) if wanted[2] else None,
        )


class _Rerouted(TorchFunctionMode):
    def __init__(self, replacement: Linear) -> None:
        super().__init__()
        self.replacement = replacement

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func is torch.nn.functional.linear and len(args) == 3:
            return self.replacement(*args)
        if func is torch.addmm and not kwargs and args[0].ndim == 1:  # GPT-2's layers
            return self.replacement(args[1], args[2].T, args[0])
        return func(*args, **(kwargs or {}))


def frozen_linear(x: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
    """`linear`, with gradients for the input alone."""
    return linear(x, weight.detach(), None if bias is None else bias.detach())


@contextmanager
def linear_layers(device: torch.device, replacement: Linear) -> Iterator[None]:
    """Inside, every linear layer on the CPU calls `replacement`. A GPU waits on Python already, so it is left alone."""
    if device.type == "cpu":
        with _Rerouted(replacement):
            yield
    else:
        yield
