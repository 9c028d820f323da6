"""A transformer with markers and a proto-role head: everything needed to label a pair, and nothing about training."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import torch
from torch import Tensor, nn
from transformers import AutoModelForSequenceClassification, PreTrainedModel, PreTrainedTokenizerBase

from sprl.data.example import Example
from sprl.errors import SprlError
from sprl.files import atomic
from sprl.models.batching import map_batches
from sprl.models.heads import ARCHITECTURES, classify
from sprl.models.loading import best_device, frozen, load_config, load_model, translated
from sprl.models.packing import Packed, max_tokens, pack
from sprl.models.tokens import ARGUMENT_MARKER, PREDICATE_MARKER, Tokens, tokenize_marked

_CLASS_NAMES = {2: ("",), 3: (":1-2", ":3", ":4-5")}


class Classifier(nn.Module):
    """Logits are (examples, properties, 1), or (examples, properties, 3) for the ratings 1-2, 3 and 4-5.

    `model` is an ordinary Hugging Face classifier, whose outputs are those logits flattened.
    """

    def __init__(self, model: PreTrainedModel, tokenizer: PreTrainedTokenizerBase) -> None:
        super().__init__()
        self.model, self.tokenizer = model, tokenizer
        self.properties: tuple[str, ...] = tuple(model.config.sprl["properties"])
        self.classes: int = model.config.sprl["classes"]

    @classmethod
    def new(cls, name: str, properties: Sequence[str], classes: int = 2, dropout: float = 0.1) -> Self:
        """Give a pretrained model markers and an untrained head, both drawn from torch's global generator."""
        config = load_config(name)
        if config.model_type not in ARCHITECTURES:
            raise SprlError(f"{name} is a {config.model_type} model. sprl trains {', '.join(ARCHITECTURES)}.")
        labels = [name + suffix for name in properties for suffix in _CLASS_NAMES[classes]]
        trained_for = getattr(config, "sprl", None)
        config.sprl = {"properties": list(properties), "classes": classes}
        if trained_for not in (None, config.sprl):  # its head's rows would silently stand for other properties
            raise SprlError(f"{name} was trained for {trained_for}, so it cannot start a run for {config.sprl}.")
        config.id2label = dict(enumerate(labels))
        config.label2id = {label: index for index, label in enumerate(labels)}
        config.problem_type = "multi_label_classification"
        for setting in config.to_dict():
            if setting.endswith(("dropout", "dropout_prob", "pdrop")):
                setattr(config, setting, dropout)
        if config.model_type == "modernbert":
            config.classifier_pooling = "cls"
        model, tokenizer = load_model(name, AutoModelForSequenceClassification, new_head=True, config=config)
        _add_tokens(model, tokenizer)
        return cls(model, tokenizer)

    @classmethod
    def load(cls, run: str | Path, device: torch.device | None = None) -> Self:
        """A run's best model, in eval mode, by default on the best device."""
        if not hasattr(load_config(run), "sprl"):
            raise SprlError(f"{run} is not a run: sprl did not train it. `sprl fit` makes one under runs/.")
        return cls(*load_model(run, AutoModelForSequenceClassification)).to(device or best_device()).eval()

    def save(self, folder: Path) -> None:
        """Write a folder that plain `from_pretrained` reads too."""
        with atomic(folder) as draft, translated(f"Cannot save {folder}"):
            self.model.save_pretrained(draft)
            self.tokenizer.save_pretrained(draft)

    @property
    def device(self) -> torch.device:
        return self.model.device

    @property
    def thresholds(self) -> dict[str, float]:
        """The probabilities that gave each property its best F1 on validation data, when the model was saved."""
        return getattr(self.model.config, "sprl_checkpoint", {}).get("thresholds", {})

    def encode(self, examples: Sequence[Example]) -> list[Tokens]:
        """Marked tokens. A sentence that is too long is refused, never cut."""
        encoded, limit = tokenize_marked(self.tokenizer, examples), max_tokens(self.model.config)
        for example, tokens in zip(examples, encoded, strict=True):
            if len(tokens) > limit:
                raise SprlError(
                    f"{example.id}: the sentence has {len(tokens)} tokens and this model reads at most {limit}. "
                    "Shorten it to the part around the predicate and the argument."
                )
        return encoded

    def forward(self, packed: Packed, with_markers: bool = False) -> Any:
        """The logits and, if asked, the markers' states too: (examples, predicate and argument, 2, width)."""
        logits, states = classify(self.model, packed, self._markers_in(packed) if with_markers else packed.first[:0])
        logits = self.by_property(logits).clone()  # FSDP cannot hook a view
        return (logits, states) if with_markers else logits

    def _markers_in(self, packed: Packed) -> Tensor:
        markers = self.tokenizer.convert_tokens_to_ids([PREDICATE_MARKER, ARGUMENT_MARKER])
        return torch.stack([(packed.ids == marker).nonzero().view(-1, 2) for marker in markers], dim=1)

    @property
    def output_layer(self) -> nn.Module:
        """The last layer of the head."""
        body = set(self.model.base_model.modules())
        return [module for module in self.model.modules() if isinstance(module, nn.Linear) and module not in body][-1]

    def by_property(self, outputs: Tensor) -> Tensor:
        """Unflatten the model's outputs, or contributions to them, into (..., properties, 1 or 3)."""
        return outputs.unflatten(-1, (len(self.properties), -1))

    def logits(self, tokens: Sequence[Tokens]) -> Tensor:
        """Logits on the CPU for any number of sentences, with dropout off."""

        def work(batch: list[int]) -> Tensor:
            return self(pack([tokens[index] for index in batch], self.device)).cpu()

        with frozen(self):
            rows = map_batches(work, tokens, "Labelling")
        return torch.stack(rows) if rows else self.by_property(torch.empty(0, self.model.config.num_labels))


def probability(logits: Tensor) -> Tensor:
    """The probability of a rating above 3: (..., 1 or 3) to (...)."""
    return logits[..., 0].sigmoid() if logits.shape[-1] == 1 else logits.softmax(-1)[..., -1]


def is_positive(logits: Tensor) -> Tensor:
    """Whether a rating above 3 is the likeliest class."""
    return logits[..., 0] > 0 if logits.shape[-1] == 1 else logits.argmax(-1) == 2


def _add_tokens(model: PreTrainedModel, tokenizer: PreTrainedTokenizerBase) -> None:
    """Add the markers, and the padding token that decoders lack and Hugging Face's batches need."""
    known = len(tokenizer)
    tokenizer.add_tokens([PREDICATE_MARKER, ARGUMENT_MARKER], special_tokens=True)
    if tokenizer.pad_token is None:
        tokenizer.add_special_tokens({"pad_token": "<|pad|>"})
    model.config.pad_token_id = tokenizer.pad_token_id
    if len(tokenizer) > model.get_input_embeddings().num_embeddings:
        model.resize_token_embeddings(len(tokenizer), mean_resizing=False)
    # transformers' own new rows are almost identical, so the two markers would start as one.
    with torch.no_grad():
        rows = model.get_input_embeddings().weight
        spread, mean = torch.std_mean(rows[:known], dim=0)
        rows[known : len(tokenizer)] = mean + spread * torch.randn(len(tokenizer) - known, rows.shape[1])
