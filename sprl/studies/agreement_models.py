"""Masked, causal and LSTM language models, in the one form that the agreement study needs."""

import pickle
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Self

import torch
from torch import nn
from transformers import MODEL_FOR_MASKED_LM_MAPPING, AutoModelForCausalLM, AutoModelForMaskedLM

from sprl.attribution import LstmLanguageModel
from sprl.attribution.adapt import require_supported
from sprl.data.example import Sentence
from sprl.errors import SprlError
from sprl.files import open_text
from sprl.models.loading import best_device, load_config, load_model
from sprl.models.tokens import NO_WORD, Tokens, tokenize

INITIAL_STATE = NO_WORD - 1  # the "word" of the tokens that set up an LSTM's state
_UNKNOWN = -1


@dataclass(frozen=True)
class LanguageModel:
    network: Any  # a Hugging Face model or an LstmLanguageModel
    tokenize: Callable[[Sequence[Sentence]], list[Tokens]]
    unknown_id: int | None
    mask_id: int | None = None  # None if the model reads left to right

    @property
    def is_lstm(self) -> bool:
        return isinstance(self.network, LstmLanguageModel)

    @classmethod
    def of_transformer(cls, model: Any, tokenizer: Any) -> Self:
        is_masked = type(model.config) in MODEL_FOR_MASKED_LM_MAPPING
        if is_masked and tokenizer.mask_token_id is None:
            raise SprlError("This masked language model's tokenizer has no mask token.")
        mask_id = tokenizer.mask_token_id if is_masked else None
        return cls(model, partial(tokenize, tokenizer), tokenizer.unk_token_id, mask_id)

    @classmethod
    def of_lstm(cls, model: LstmLanguageModel, vocabulary: Sequence[str]) -> Self:
        """A word-level model. If it knows `<eos>`, it starts from the state that the end of a sentence leaves."""
        if (size := model.embedding.num_embeddings) != len(vocabulary):
            raise SprlError(f"The vocabulary has {len(vocabulary)} words, but the LSTM's embedding has {size}.")
        ids = {word: index for index, word in enumerate(vocabulary)}
        start = [ids[word] for word in (".", "<eos>") if word in ids and "<eos>" in ids]

        def encode(sentence: Sentence) -> Tokens:
            known = [ids.get(word, ids.get(word.lower(), _UNKNOWN)) for word in sentence.words]
            return Tokens(start + known, [INITIAL_STATE] * len(start) + list(range(len(known))))

        return cls(model, lambda sentences: [encode(sentence) for sentence in sentences], _UNKNOWN)


def loader(name: str) -> Callable[[], LanguageModel]:
    """Check a name now and load it later, so that a slip in the last of many names costs no work."""
    folder = Path(name).expanduser()
    if (folder / "model.pt").is_file() and not (folder / "config.json").exists():
        return partial(_load_lstm, folder)
    config = load_config(name)
    require_supported(config.model_type)
    kind = AutoModelForMaskedLM if type(config) in MODEL_FOR_MASKED_LM_MAPPING else AutoModelForCausalLM

    def load() -> LanguageModel:
        model, tokenizer = load_model(name, kind)
        return LanguageModel.of_transformer(model.to(best_device()), tokenizer)

    return load


def _load_lstm(folder: Path) -> LanguageModel:
    """`vocab.txt`, and a state dict with the names of PyTorch's word language model example."""
    with open_text(folder / "vocab.txt") as file:
        vocabulary = file.read().split()
    try:
        state = torch.load(folder / "model.pt", map_location="cpu", weights_only=True)
        (words, width), hidden = state["encoder.weight"].shape, state["decoder.weight"].shape[1]
        layers = sum(name.startswith("rnn.weight_ih") for name in state)
        with torch.device("meta"):  # nothing random is drawn
            modules = {
                "encoder": nn.Embedding(words, width),
                "rnn": nn.LSTM(width, hidden, layers, bias="rnn.bias_ih_l0" in state),
                "decoder": nn.Linear(hidden, words, bias="decoder.bias" in state),
            }
        whole: Any = nn.ModuleDict(modules)
        whole.load_state_dict(state, assign=True)
    except (pickle.UnpicklingError, EOFError, LookupError, TypeError, ValueError, RuntimeError):
        raise SprlError(
            f"{folder / 'model.pt'} must be the state dict of a left-to-right LSTM whose modules are named encoder, "
            "rnn and decoder. Save it with torch.save(model.state_dict(), path)."
        ) from None
    return LanguageModel.of_lstm(LstmLanguageModel(*whole.to(best_device()).values()), vocabulary)
