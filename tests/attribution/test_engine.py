"""What the engine promises beside its equations: precision, no side effects, no wasted work, clear errors."""

import copy

import pytest
import torch
from torch.testing import assert_close
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils.flop_counter import FlopCounterMode
from transformers import AutoModel, AutoModelForSequenceClassification, AutoModelForTokenClassification

from sprl.attribution import RULES, RUNAWAY_GROWTH, decompose, sweep, token_contributions
from sprl.errors import SprlError
from tests.attribution.plain import ablated
from tests.tiny import ARCHITECTURES, tiny_config, tiny_model

IDS = torch.randint(3, 64, (3, 8), generator=torch.Generator().manual_seed(0))
MASK = torch.arange(8) < torch.tensor([8, 5, 6])[:, None]
TOKENS = torch.eye(8, dtype=torch.bool).expand(3, -1, -1)


def same(a, b, **tolerance):
    for field in ("focus", "rest", "bias", "logits", "growth"):
        assert_close(getattr(a, field), getattr(b, field), **tolerance)


@pytest.mark.parametrize("architecture", ["roberta", "llama"])
def test_a_sweep_equals_separate_calls_however_small_the_chunks(architecture):
    model = tiny_model(architecture).double()
    for (rule, layer), parts in sweep(model, IDS, TOKENS[:, 2:5], MASK, rules=RULES).items():
        same(parts, decompose(model, IDS, TOKENS[:, 2:5], MASK, partition_layer=layer, rule=rule, memory=1))
    whole, chunked = token_contributions(model, IDS, MASK), token_contributions(model, IDS, MASK, memory=1)
    assert_close(chunked.tokens, whole.tokens)


def test_outputs_pick_from_the_vocabulary_for_all_sentences_or_for_each():
    model, inputs = tiny_model("bert", "lm"), {"attention_mask": MASK, "positions": [1, 4, 2]}
    whole = decompose(model, IDS, TOKENS, **inputs, rule="additive")
    assert_close(
        decompose(model, IDS, TOKENS, **inputs, rule="additive", outputs=[9, 4]).focus, whole.focus[..., [9, 4]]
    )
    outputs = torch.tensor([[5], [60], [7]])
    expected = whole.focus.gather(2, outputs[:, None].expand(-1, 8, -1))
    each = decompose(model, IDS, TOKENS, **inputs, rule="additive", outputs=outputs)
    assert_close((each.focus, each.bias), (expected, whole.bias.gather(1, outputs)))
    assert_close(token_contributions(model, IDS, **inputs, outputs=outputs).tokens[:, 0], expected)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("groups", [0, 2])
def test_without_any_focus_there_is_still_a_bias(rule, groups):
    model = tiny_model("gpt_neox")
    empty = decompose(model, IDS, torch.zeros(3, groups, 8, dtype=torch.bool), MASK, rule=rule)
    assert_close(empty.bias, decompose(model, IDS, TOKENS, MASK, rule=rule).bias)
    assert_close(empty.focus, torch.zeros(3, groups, 3))
    assert decompose(model, IDS[:0], TOKENS[:0], rule=rule).focus.shape == (0, 8, 3)


def test_token_types_and_pad_tokens_count_as_they_do_in_hugging_face():
    model, types = tiny_model("bert"), (torch.arange(8) > 3).long().expand(3, -1)
    assert_close(decompose(model, IDS, TOKENS, token_type_ids=types).logits, model(IDS, token_type_ids=types).logits)
    unmasked = IDS.masked_fill(~MASK, 1)
    for model in (tiny_model("gpt2"), tiny_model("roberta")):
        assert_close(decompose(model, unmasked, TOKENS).logits, model(unmasked).logits)


def test_marginal_is_stable_where_the_ablated_state_is_zero():
    """Without biases, an ablated first token stays 0, and each norm would multiply rounding errors by 1,000."""
    model = tiny_model("llama", "lm", num_hidden_layers=6)
    whole, without = ablated(model, IDS[0], TOKENS[0, 0], 7, 0)
    assert_close(decompose(model, IDS, TOKENS).focus[0, 0].double(), whole - without, atol=1e-4, rtol=0)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_half_precision_weights_are_used_as_float32(architecture):
    half = tiny_model(architecture).bfloat16()
    same(decompose(half, IDS, TOKENS, MASK), decompose(copy.deepcopy(half).float(), IDS, TOKENS, MASK))
    assert half.dtype == torch.bfloat16


class Precisions(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.seen = set()

    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        if func.__name__.startswith(("mm", "addmm", "bmm", "linear", "matmul")):
            self.seen.add((args[0].dtype, torch.backends.cuda.matmul.fp32_precision))
        return func(*args, **(kwargs or {}))


@pytest.mark.parametrize("per_backend", [False, True])
def test_a_training_run_neither_changes_the_result_nor_is_changed(per_backend):
    expected = decompose(tiny_model("roberta"), IDS, TOKENS, MASK, rule="shapley")
    model = tiny_model("roberta").train()
    model.classifier.eval()
    modes, weights = [module.training for module in model.modules()], copy.deepcopy(model.state_dict())
    random_state, attention = torch.get_rng_state(), model.config._attn_implementation
    try:
        if per_backend:
            torch.backends.cuda.matmul.fp32_precision = "tf32"
        else:
            torch.set_float32_matmul_precision("medium")
        with torch.autocast("cpu", torch.bfloat16), Precisions() as precisions:
            parts = decompose(model, IDS, TOKENS, MASK, rule="shapley")
            token_contributions(model, IDS, MASK)
        assert torch.backends.cuda.matmul.fp32_precision == "tf32"
        assert per_backend or torch.get_float32_matmul_precision() == "medium"
    finally:
        torch.set_float32_matmul_precision("highest")
    same(parts, expected)
    assert precisions.seen == {(torch.float32, "ieee")}
    assert not parts.focus.requires_grad and all(parameter.grad is None for parameter in model.parameters())
    assert modes == [module.training for module in model.modules()]
    assert model.config._attn_implementation == attention
    assert torch.equal(random_state, torch.get_rng_state())
    assert_close(model.state_dict(), weights, atol=0, rtol=0)


def test_the_backward_pass_works_in_inference_mode_and_on_weights_made_in_it():
    expected = token_contributions(tiny_model("gpt2"), IDS, MASK).tokens
    with torch.inference_mode():
        model = tiny_model("gpt2")
        assert_close(token_contributions(model, IDS, MASK).tokens, expected)
    assert_close(token_contributions(model, IDS, MASK).tokens, expected)


def test_growth_is_the_largest_ratio_of_norms_at_the_token_that_is_read():
    model, states = tiny_model("gpt2", "lm"), []
    growth = decompose(model, IDS, TOKENS, positions=[6, 6, 6]).growth
    for block in model.transformer.h:
        block.register_forward_hook(lambda _, __, output: states.append(output[:, 6]))
    for token in (1, 6):
        states.clear()
        ablated(model, IDS[0], TOKENS[0, token], 6, 0)
        assert_close(growth[0, token], max((x - y).norm() / x.norm() for x, y in states).float())


def test_streams_that_overflow_are_flagged_and_spoil_no_others():
    model = tiny_model("llama", num_hidden_layers=24)
    for layer in model.model.layers:
        layer.mlp.down_proj.weight.data *= 1.5**layer.self_attn.layer_idx
    results = sweep(model, IDS, TOKENS, partition_layers=[0], rules=["shapley", "marginal"])
    overflowed = ~results["shapley", 0].focus.isfinite().all(2)
    assert 0 < overflowed.sum() < overflowed.numel()
    assert (results["shapley", 0].growth[overflowed] > RUNAWAY_GROWTH).all()
    assert results["marginal", 0].growth.max() < RUNAWAY_GROWTH


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_all_arithmetic_happens_on_the_models_device(architecture):
    """Like a GPU's, the meta device's tensors refuse to mix with the CPU's."""
    model, inputs = tiny_model(architecture, "lm").to("meta"), (MASK, [4, 4, 4], [[1], [2], [3]])
    for parts in sweep(model, IDS, TOKENS, *inputs, partition_layers=[0], rules=RULES).values():
        assert parts.rest.is_meta and parts.growth.is_meta
    assert token_contributions(model, IDS, *inputs).bias.is_meta


def arithmetic(model, *arguments, **options):
    """Operations in the linear layers, which are nearly all of a real model's."""
    decompose(model, *arguments, **options)  # the first-use check is not counted
    with FlopCounterMode(display=False) as counter:
        decompose(model, *arguments, **options)
    counts = counter.get_flop_counts()["Global"]
    return counts[torch.ops.aten.mm] + counts[torch.ops.aten.addmm]


def test_no_arithmetic_is_spent_on_what_cannot_matter():
    model, first = tiny_model("gpt2", "lm"), TOKENS[:1, :1]
    cost = arithmetic(model, IDS[:1, :5], first[..., :5], outputs=[4])
    assert arithmetic(model, IDS[1:2], first, MASK[1:2], outputs=[4]) == cost
    assert arithmetic(model, IDS[:1], first, positions=[4], outputs=[4]) == cost
    assert arithmetic(model, IDS[:1], torch.cat([first, first & False], 1), positions=[4], outputs=[4]) == cost
    assert arithmetic(tiny_model("gpt2", "lm", vocab_size=999), IDS[:1, :5], first[..., :5], outputs=[4]) == cost
    # Starting four tokens later spares those four the values, outputs and MLP of every block but the last (its values),
    # except that the first block's values are only ever computed for the group's own tokens.
    spared = 4 * 2 * (2 * (2 * 16 * 16 + 2 * 16 * 24) + 16 * 16 - 16 * 16)
    assert arithmetic(model, IDS[:1, :5], TOKENS[:1, 4:5, :5], outputs=[4]) == cost - spared


@pytest.mark.parametrize("architecture", ["roberta", "gpt2", "llama"])
def test_every_rule_finds_the_planted_word_that_decides_the_label(architecture):
    def items(n):
        ids, labels, places = torch.randint(7, 64, (n, 9)), torch.randint(4, (n,)), torch.randint(1, 8, (n,))
        ids[:, 0], ids[:, -1], ids[torch.arange(n), places] = 0, 2, 3 + labels
        return ids, labels, places

    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        config = tiny_config(architecture, num_labels=4, num_hidden_layers=2, hidden_size=32)
        model = AutoModelForSequenceClassification.from_config(config).eval()
        optimizer = torch.optim.Adam(model.parameters(), lr=2e-3, fused=True)
        for _ in range(150):
            ids, labels, _ = items(32)
            optimizer.zero_grad()
            model(ids, labels=labels).loss.backward()
            optimizer.step()
        ids, labels, places = items(200)
    words = torch.eye(9, dtype=torch.bool)[1:-1].expand(200, -1, -1)
    for (rule, _), parts in sweep(model, ids, words, partition_layers=[0], rules=RULES).items():
        assert (parts.logits.argmax(1) == labels).all()
        for_the_label = parts.focus[torch.arange(200), :, labels] - parts.focus.mean(2)
        assert (for_the_label.argmax(1) + 1 == places).float().mean() >= 0.95, rule


def test_a_variant_is_refused_rather_than_misread():
    with pytest.raises(SprlError, match="logits differ"):
        decompose(tiny_model("bert", "lm", is_decoder=True), IDS, TOKENS, positions=[1, 1, 1])
    hooked = tiny_model("llama").half()
    hooked.model.layers[1].mlp.register_forward_hook(lambda _, __, output: output * 1.1)
    with pytest.raises(SprlError, match="logits differ"):
        token_contributions(hooked, IDS)
    rope = {"rope_type": "longrope", "factor": 2.0, "short_factor": [1.0, 1.0], "long_factor": [2.0, 2.0]}
    with pytest.raises(SprlError, match="LongRoPE"):
        decompose(tiny_model("llama", rope_parameters=rope), IDS, TOKENS)
    wrapped = tiny_model("bert")
    wrapped.classifier = torch.nn.Sequential(wrapped.classifier)
    with pytest.raises(SprlError, match="Merge any adapters"):
        decompose(wrapped, IDS, TOKENS)
    for headless in (AutoModel, AutoModelForTokenClassification):
        with pytest.raises(SprlError, match="no head"):
            decompose(headless.from_config(tiny_config("bert")), IDS, TOKENS)
    with pytest.raises(SprlError, match="type 'electra'"):
        decompose(tiny_model("electra"), IDS, TOKENS)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"rule": "shap"}, "The rules are shapley, marginal"),
        ({"partition_layer": 3}, "0 to 2"),
        ({"partition_layer": -1}, "0 to 2"),
        ({"focus": TOKENS[:, 0]}, r"shape \(3, groups, 8\)"),
        ({"focus": IDS[:, None]}, "must be boolean"),
        ({"positions": None}, "needs `positions`"),
        ({"positions": [1, 7, 1]}, "points at padding"),
        ({"positions": [1, 8, 1]}, "between 0 and 7"),
        ({"outputs": [64]}, "between 0 and 63"),
        ({"outputs": [0.5]}, "integers"),
        ({"input_ids": IDS + 64}, "between 0 and 63"),
        ({"attention_mask": MASK & False}, "at least one token"),
        ({"input_ids": IDS.repeat(1, 17)[:, :129], "attention_mask": None}, "129 tokens.*at most 128"),
    ],
)
def test_bad_arguments_are_named(change, message):
    arguments = {"input_ids": IDS, "focus": TOKENS, "attention_mask": MASK, "positions": [1, 1, 1]}
    with pytest.raises(SprlError, match=message):
        decompose(tiny_model("roberta", "lm"), **{**arguments, **change})
