import sys
from itertools import permutations

import pytest
import torch

from sprl.attribution import peers
from sprl.errors import SprlError
from tests.tiny import ARCHITECTURES, tiny_model
from tests.tokenizers import tiny_tokenizer

IDS, MASK = torch.tensor([0, 11, 12, 13, 14, 15, 16, 2]), 5
GROUPS = torch.tensor([-1, 0, 1, 1, -1, 2, 3, -1]) == torch.arange(4)[:, None]


def without(model, absent):
    with torch.no_grad():
        return model(IDS.masked_fill(GROUPS[list(absent)].any(0), MASK)[None]).logits[0]


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_occlusion_is_the_fall_in_the_models_own_logits(architecture):
    model = tiny_model(architecture)
    expected = torch.stack([without(model, []) - without(model, [group]) for group in range(4)])
    torch.testing.assert_close(peers.occlusion(model.train(), IDS, GROUPS, MASK), expected, atol=1e-5, rtol=0)
    assert model.training


def test_a_decoder_without_a_padding_id_is_batched_and_left_alone():
    model = tiny_model("gpt2", pad_token_id=None)
    fall = peers.occlusion(model, IDS, GROUPS, MASK)[2]
    torch.testing.assert_close(fall, without(model, []) - without(model, [2]), atol=1e-5, rtol=0)
    assert model.config.pad_token_id is None


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_integrated_gradients_sum_to_the_change_from_all_masked(architecture):
    pytest.importorskip("captum")
    model, contrasts = tiny_model(architecture), torch.tensor([[1.0, -1, 0], [0, 0, 2]])
    values = peers.integrated_gradients(model, IDS, GROUPS, MASK, contrasts, steps=200)
    change = contrasts @ (without(model, []) - without(model, range(4)))
    torch.testing.assert_close(values.sum(0), change, atol=0.02 * float(change.abs().max()), rtol=0)
    assert all(weight.grad is None for weight in model.parameters())


def test_shap_gives_the_owen_values_of_neighbouring_pairs():
    pytest.importorskip("shap")
    model = tiny_model("roberta")
    orders = [order for order in permutations(range(4)) if set(order[:2]) in ({0, 1}, {2, 3})]
    expected = torch.zeros(4, 3)
    for order in orders:
        for step, group in enumerate(order):
            expected[group] += (without(model, order[step + 1 :]) - without(model, order[step:])) / len(orders)
    torch.testing.assert_close(peers.shap_values(model, IDS, GROUPS, MASK), expected, atol=1e-5, rtol=0)
    one = peers.shap_values(model, IDS, GROUPS[:1], MASK, torch.eye(3)[1:2])
    torch.testing.assert_close(one, (without(model, []) - without(model, [0]))[None, 1:2], atol=1e-5, rtol=0)
    assert peers.shap_values(model, IDS, GROUPS[:3], MASK, torch.eye(3)[1:2]).shape == (3, 1)


def test_a_model_with_no_mask_token_gets_an_ordinary_one():
    roberta, gpt2 = tiny_tokenizer("roberta"), tiny_tokenizer("gpt2")
    assert roberta.decode(peers.mask_id_of(roberta)) == "<mask>"
    assert gpt2.decode(peers.mask_id_of(gpt2)) == "."  # this small vocabulary spells an ellipsis in three tokens


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "shap", None)
    with pytest.raises(SprlError, match=r"needs shap.*sprl\[peers\]"):
        peers.shap_values(tiny_model("bert"), IDS, GROUPS, MASK)
