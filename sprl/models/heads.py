"""Each architecture's own classification head, applied to the one token of each packed sentence that it reads."""

from collections.abc import Callable

import torch
from torch import Tensor
from transformers import PreTrainedModel

from sprl.models.packing import Packed, run_packed

_ENCODER_HEADS: dict[str, Callable[[PreTrainedModel, Tensor], Tensor]] = {
    "bert": lambda model, x: model.classifier(model.dropout(model.bert.pooler(x[:, None]))),
    "roberta": lambda model, x: model.classifier(x[:, None]),
    "xlm-roberta": lambda model, x: model.classifier(x[:, None]),
    "distilbert": lambda model, x: model.classifier(model.dropout(model.pre_classifier(x).relu())),
    "modernbert": lambda model, x: model.classifier(model.drop(model.head(x))),
}
DECODERS = ("gpt2", "gpt_neox", "llama", "mistral", "qwen2", "qwen3")
ARCHITECTURES = (*_ENCODER_HEADS, *DECODERS)


def classify(model: PreTrainedModel, packed: Packed, watched: Tensor) -> tuple[Tensor, Tensor]:
    """(sentences, outputs) logits, and the last layer's states at the `watched` tokens."""
    is_decoder = model.config.model_type in DECODERS
    read = packed.last if is_decoder else packed.first
    # A decoder's last token can be a marker, and a row that was listed twice would get its gradient twice.
    needed = torch.cat([read, watched.flatten()]).unique() if watched.numel() else read
    states = run_packed(model, packed, needed).last_hidden_state[0]
    hidden = states[read]
    logits = model.score(hidden) if is_decoder else _ENCODER_HEADS[model.config.model_type](model, hidden)
    return logits, states[watched]
