"""Find a model's adapter, and prove on first use that it computes what the model does."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from weakref import WeakSet

import torch

from sprl.attribution.architectures import ADAPTERS
from sprl.attribution.network import Network, OrdinaryPass, Sentences
from sprl.attribution.precision import AsFloat32, full_precision
from sprl.errors import SprlError

_HEADS = ("ForSequenceClassification", "ForMaskedLM", "ForCausalLM", "LMHeadModel")
_checked: WeakSet[Any] = WeakSet()


def require_supported(kind: str) -> None:
    if kind not in ADAPTERS:
        raise SprlError(f"Cannot decompose a model of type {kind!r}. The supported types are {', '.join(ADAPTERS)}.")


def adapt(model: Any) -> Network:
    model = getattr(model, "_orig_mod", model)  # inside torch.compile's wrapper
    name = type(model).__name__
    require_supported(kind := getattr(getattr(model, "config", None), "model_type", name))
    head = next((head for cls in type(model).__mro__ for head in _HEADS if cls.__name__.endswith(head)), None)
    if head is None:
        raise SprlError(
            f"{name} has no head that can be decomposed. Load the model with AutoModelForSequenceClassification, "
            "AutoModelForMaskedLM or AutoModelForCausalLM."
        )
    if (getattr(model.config, "rope_parameters", None) or {}).get("rope_type") == "longrope":
        raise SprlError(
            "Cannot decompose a model with LongRoPE, whose positions depend on the longest text in a batch."
        )
    try:
        network = ADAPTERS[kind](model, head == "ForSequenceClassification")
    except AttributeError as error:
        raise SprlError(f"This {name} is a variant that cannot be decomposed: {error}.") from error
    if model not in _checked and network.device.type != "meta":  # which has shapes but no values
        _check(model, network)
        _checked.add(model)
    return network


def _check(model: Any, network: Network) -> None:
    """Compare logits on two made-up sentences. A language model is read half-way, where a wrong mask would show."""
    length = min(12, model.config.max_position_embeddings - network.reserved_positions)
    vocabulary = len(model.get_input_embeddings().weight)
    ids = torch.randint(vocabulary, (2, length), generator=torch.Generator().manual_seed(0))
    if (pad := model.config.pad_token_id) is not None:
        ids[ids == pad] = (pad + 1) % vocabulary
    position = {"anywhere": length // 2, "last": length - 1}.get(network.reads, 0)
    real = torch.ones_like(ids, dtype=torch.bool)
    with full_precision(network.device):
        sentences = Sentences(ids, torch.zeros_like(ids), real, torch.full((2,), position), None)
        ours = OrdinaryPass(network, sentences).logits
        with _plain_evaluation(model), AsFloat32():  # one by one, as a decoder with no pad token demands
            theirs = torch.cat([model(input_ids=row[None].to(model.device), return_dict=True).logits for row in ids])
    theirs = (theirs[:, position] if network.reads == "anywhere" else theirs).to(ours)
    if not theirs.isfinite().all():
        raise SprlError("The model's own logits are not finite, so there is nothing to decompose.")
    if (gap := (ours - theirs).abs().max()) > 1e-3 * theirs.abs().max() + 1e-5 or gap.isnan():
        raise SprlError(
            f"This {type(model).__name__} is a variant that cannot be decomposed: its logits differ by {gap:.2g} from "
            f"those of a standard {model.config.model_type} model with the same weights."
        )


@contextmanager
def _plain_evaluation(model: Any) -> Iterator[None]:
    """No dropout, and attention that works in float32 on any device."""
    modes, attention = {module: module.training for module in model.modules()}, model.config._attn_implementation
    try:
        model.eval()
        model.config._attn_implementation = "eager"
        yield
    finally:
        model.config._attn_implementation = attention
        for module, mode in modes.items():
            module.training = mode
