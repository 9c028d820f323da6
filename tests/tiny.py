"""Tiny seeded models of every supported architecture."""

import torch
import transformers

ENCODERS = ("bert", "roberta", "xlm-roberta", "distilbert", "modernbert")
DECODERS = ("gpt2", "gpt_neox", "llama", "mistral", "qwen2", "qwen3")
ARCHITECTURES = ENCODERS + DECODERS

_SIZE = {"vocab_size": 64, "hidden_size": 16, "num_hidden_layers": 3, "num_attention_heads": 4}
_SHARED = {"max_position_embeddings": 130, "num_labels": 3, "pad_token_id": 1, "bos_token_id": 0, "eos_token_id": 2}
_WIDE = {"intermediate_size": 24}
_GROUPED = {**_WIDE, "num_key_value_heads": 2}
# Windows are shorter than a test sentence, so that ignoring one shows.
_PARTICULAR = {
    "distilbert": {"hidden_dim": 24},
    "modernbert": {
        **_WIDE,
        "local_attention": 4,
        "global_attn_every_n_layers": 2,
        "cls_token_id": 0,
        "sep_token_id": 2,
    },
    "gpt2": {"n_inner": 24},
    "gpt_neox": {**_WIDE, "rotary_pct": 0.5},
    "llama": _GROUPED,
    "mistral": {**_GROUPED, "sliding_window": 4},
    "qwen2": {**_GROUPED, "use_sliding_window": True, "sliding_window": 4, "max_window_layers": 1},
    "qwen3": {**_GROUPED, "head_dim": 6},
}


def tiny_config(architecture, **overrides):
    """A config of 3 layers, 16 dimensions, 3 labels and 64 tokens, of which 0, 1 and 2 are start, padding and end."""
    settings = {**_SIZE, **_SHARED, **_PARTICULAR.get(architecture, _WIDE), **overrides}
    return transformers.AutoConfig.for_model(architecture, **settings)


def tiny_model(architecture, head="classifier", seed=0, **overrides):
    """A model in eval mode. `head` is "classifier", "lm" (masked or causal, as fits) or "base" (none).

    Hugging Face starts biases at 0, gains at 1 and weights so small that the model is nearly linear, which would hide
    most mistakes. So every parameter is drawn again.
    """
    auto = {
        "base": transformers.AutoModel,
        "classifier": transformers.AutoModelForSequenceClassification,
        "lm": transformers.AutoModelForMaskedLM if architecture in ENCODERS else transformers.AutoModelForCausalLM,
    }[head]
    with torch.random.fork_rng(devices=[]):
        model = auto.from_config(tiny_config(architecture, **overrides))
    generator = torch.Generator().manual_seed(seed)
    for name, parameter in model.named_parameters():
        is_gain = parameter.ndim == 1 and name.endswith("weight")
        parameter.data.normal_(1.0 if is_gain else 0.0, 0.25, generator=generator)
    return model.eval()
