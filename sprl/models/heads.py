"""Each architecture's own classification head, applied to the one token of each packed sentence that it reads."""

from collections.abc import Callable

from torch import Tensor
from transformers import PreTrainedModel

from sprl.models.packing import Packed

_ENCODER_HEADS: dict[str, Callable[[PreTrainedModel, Tensor], Tensor]] = {
    "bert": lambda model, x: model.classifier(model.dropout(model.bert.pooler(x[:, None]))),
    "roberta": lambda model, x: model.classifier(x[:, None]),
    "xlm-roberta": lambda model, x: model.classifier(x[:, None]),
    "distilbert": lambda model, x: model.classifier(model.dropout(model.pre_classifier(x).relu())),
    "modernbert": lambda model, x: model.classifier(model.drop(model.head(x))),
}
DECODERS = ("gpt2", "gpt_neox", "llama", "mistral", "qwen2", "qwen3")
ARCHITECTURES = (*_ENCODER_HEADS, *DECODERS)


def classify(model: PreTrainedModel, hidden: Tensor, packed: Packed) -> Tensor:
    """(tokens, width) hidden states to (sentences, outputs) logits."""
    if model.config.model_type in DECODERS:
        return model.score(hidden[packed.last])
    return _ENCODER_HEADS[model.config.model_type](model, hidden[packed.first])
