"""Every architecture, head, rule and partition layer, against Hugging Face and against a plain version."""

from functools import cache

import pytest
import torch
from torch.testing import assert_close

from sprl.attribution import RULES, decompose, sweep, token_contributions
from tests.attribution.plain import ablated, three_streams
from tests.tiny import ARCHITECTURES, tiny_model

VARIANTS = {
    **{f"{name}-{head}": (name, head, {}) for name in ARCHITECTURES for head in ("classifier", "lm")},
    "modernbert-mean": ("modernbert", "classifier", {"classifier_pooling": "mean"}),
    "modernbert-biases": ("modernbert", "lm", {"norm_bias": True, "mlp_bias": True, "attention_bias": True}),
    "gpt_neox-sequential": ("gpt_neox", "lm", {"use_parallel_residual": False}),
    "gpt2-scaled-by-layer": ("gpt2", "lm", {"scale_attn_by_inverse_layer_idx": True}),
    "llama-biases": ("llama", "lm", {"mlp_bias": True, "attention_bias": True}),
}
every_variant = pytest.mark.parametrize("variant", VARIANTS)
LENGTHS, POSITIONS = [9, 1, 5, 12], [7, 0, 2, 11]
# Hugging Face computes RMSNorm and rotary positions in float32, even in a float64 model.
CLOSE = {"atol": 2e-5, "rtol": 2e-5}


@cache
def build(variant):
    name, head, overrides = VARIANTS[variant]
    return tiny_model(name, head, **overrides).double(), head == "lm"


def sentence(length):
    """Ids, and groups: scattered, empty, the first token, the last token, everything."""
    generator = torch.Generator().manual_seed(length)
    places = torch.arange(length)
    groups = [(places % 5 == 2) | (places == 3), places < 0, places == 0, places == length - 1, places >= 0]
    return torch.randint(3, 64, (length,), generator=generator), torch.stack(groups)


def padded(starts, width=14):
    ids, mask = torch.ones(len(LENGTHS), width, dtype=torch.long), torch.zeros(len(LENGTHS), width, dtype=torch.long)
    focus = torch.ones(len(LENGTHS), 5, width, dtype=torch.bool)  # focus on padding must count for nothing
    for row, (start, length) in enumerate(zip(starts, LENGTHS, strict=True)):
        columns = slice(start, start + length)
        (ids[row, columns], focus[row, :, columns]), mask[row, columns] = sentence(length), 1
    return ids, focus, mask, torch.tensor(starts) + torch.tensor(POSITIONS)


@every_variant
def test_streams_match_a_plain_three_stream_version_and_sum_to_the_models_logits(variant):
    model, is_lm = build(variant)
    ids, groups = sentence(9)
    own = model(ids[None]).logits[0].detach()
    results = sweep(model, ids[None], groups[None], positions=[7] if is_lm else None, rules=RULES)
    assert len(results) == len(RULES) * 3
    for (rule, layer), parts in results.items():
        _, focus, rest, bias = three_streams(model, ids, groups[0], 7, layer, rule)
        assert focus.abs().max() > 1e-3
        assert_close(parts.focus[0, 0], focus, **CLOSE)
        assert_close(parts.rest[0, 0], rest, **CLOSE)
        assert_close(parts.bias[0], bias, **CLOSE)
        assert_close(focus + rest + bias, own[7] if is_lm else own, **CLOSE)
        assert_close(parts.logits[0], own[7] if is_lm else own, **CLOSE)


@every_variant
def test_marginal_is_a_forward_pass_with_the_group_zeroed_and_attention_held(variant):
    model, is_lm = build(variant)
    ids, groups = sentence(9)
    for layer, group in [(0, 0), (1, 2), (2, 3)]:
        parts = decompose(model, ids[None], groups[None], positions=[7] if is_lm else None, partition_layer=layer)
        whole, without = ablated(model, ids, groups[group], 7, layer)
        assert_close(parts.focus[0, group], whole - without, **CLOSE)


@every_variant
def test_padding_and_batching_change_nothing(variant):
    model, is_lm = build(variant)
    ids, focus, mask, positions = padded(starts=[0, 13, 4, 2])
    together = sweep(model, ids, focus, mask, positions if is_lm else None, rules=RULES)
    for row, (length, position) in enumerate(zip(LENGTHS, POSITIONS, strict=True)):
        ids, groups = sentence(length)
        for key, alone in sweep(
            model, ids[None], groups[None], None, [position] if is_lm else None, rules=RULES
        ).items():
            for field in ("focus", "bias", "logits", "growth"):
                assert_close(getattr(together[key], field)[row], getattr(alone, field)[0])
            assert not alone.focus[0, 1].any() and alone.growth[0, 1] == 0


@every_variant
def test_the_backward_pass_gives_each_tokens_additive_stream_and_all_sum_to_the_logit(variant):
    model, is_lm = build(variant)
    ids, _, mask, positions = padded(starts=[5, 0, 4, 1])
    inputs = {"attention_mask": mask, "positions": positions if is_lm else None, "outputs": [2, 0]}
    backward = token_contributions(model, ids, **inputs)
    each_token = torch.eye(ids.shape[1], dtype=torch.bool).expand(len(ids), -1, -1)
    for (_, layer), forward in sweep(model, ids, each_token, rules=["additive"], **inputs).items():
        assert_close(backward.tokens[:, layer], forward.focus)
        assert_close(backward.bias[:, layer], forward.bias)
        assert_close(forward.focus.sum(1) + forward.bias, backward.logits)
