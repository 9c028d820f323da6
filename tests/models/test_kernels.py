"""The tiny models of other tests are too small to reach oneDNN."""

import pytest
import torch
from torch.utils.flop_counter import FlopCounterMode
from transformers.activations import ACT2FN
from transformers.pytorch_utils import Conv1D

from sprl.kernels import frozen_linear, fused, linear, linear_layers

CPU = torch.device("cpu")
LAYERS = {
    "linear": lambda: torch.nn.Linear(256, 384),
    "no bias": lambda: torch.nn.Linear(256, 384, bias=False),
    "GPT-2's": lambda: Conv1D(384, 256),
}


@pytest.mark.parametrize("kind", LAYERS)
@pytest.mark.parametrize("shape", [(1, 90, 256), (3, 40, 256), (90, 256), (2, 256)])
def test_rerouted_layers_give_pytorchs_values_gradients_and_operation_count(kind, shape):
    torch.manual_seed(0)
    layer, x = LAYERS[kind](), torch.randn(*shape[::-1]).permute(*reversed(range(len(shape)))).requires_grad_()
    x = x.contiguous().clone() if kind == "GPT-2's" else x.clone()  # the counter refuses a leaf

    def run():
        with FlopCounterMode(display=False) as counter:
            y = layer(x)
            return y, torch.autograd.grad(y.sin().sum(), [x, *layer.parameters()]), counter.get_total_flops()

    calls, expected = [], run()
    with linear_layers(CPU, lambda *arguments: calls.append(1) or linear(*arguments)):
        torch.testing.assert_close(run(), expected, atol=1e-4, rtol=1e-4)
    assert calls == [1]


@pytest.mark.skipif(not torch.backends.mkl.is_available(), reason="oneDNN stands in only for MKL")
@pytest.mark.parametrize("view", [lambda w: w[:, :256], lambda w: w.T[:384, :256], lambda w: w[::2, ::3]])
def test_weights_with_gaps_reach_onednn_dense(view, monkeypatch):
    weight, x, product = view(torch.randn(768, 768)), torch.randn(90, 256), torch.ops.mkldnn._linear_pointwise
    bias = torch.randn(2 * len(weight))[::2]

    def checked(x, weight, *rest):
        assert weight.is_contiguous() or weight.T.is_contiguous()
        return product(x, weight, *rest)

    monkeypatch.setattr(torch.ops.mkldnn, "_linear_pointwise", checked)
    torch.testing.assert_close(linear(x, weight, bias), x @ weight.T + bias, atol=1e-4, rtol=1e-4)


def test_a_frozen_layer_spends_nothing_on_its_weights():
    layer, x = LAYERS["linear"](), torch.randn(90, 256, requires_grad=True).clone()
    with linear_layers(CPU, frozen_linear), FlopCounterMode(display=False) as counter:
        [gradient] = torch.autograd.grad(layer(x).sum(), x)
    torch.testing.assert_close(gradient, layer.weight.sum(0).expand_as(x))
    assert counter.get_total_flops() == 2 * (2 * 90 * 256 * 384)


@pytest.mark.parametrize("name", ["gelu_new", "gelu_fast", "gelu", "silu"])
def test_a_fused_activation_is_the_same_function(name):
    x = torch.linspace(-8, 8, 99)
    torch.testing.assert_close(fused(ACT2FN[name])(x), ACT2FN[name](x))
