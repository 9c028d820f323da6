"""What an explanation is of: a model's input, and the weighted sums of its logits that are to be split."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import torch
from torch import Tensor
from transformers import (
    AutoModelForCausalLM,
    AutoModelForMaskedLM,
    AutoModelForSequenceClassification,
    PreTrainedModel,
    PreTrainedTokenizerBase,
)

from sprl.data.example import Example, Sentence
from sprl.data.phrases import phrase_text, split_words
from sprl.data.spacing import natural
from sprl.data.tables import column_key
from sprl.errors import SprlError
from sprl.models.classifier import Classifier, probability
from sprl.models.heads import ARCHITECTURES, DECODERS
from sprl.models.loading import best_device, frozen, load_config, load_model
from sprl.models.packing import max_tokens
from sprl.models.tokens import Tokens, tokenize, with_start_token
from sprl.studies.evidence import net_evidence

BLANK = "___"  # the word that a masked language model fills in; its own mask's spelling is ordinary text


@dataclass(frozen=True)
class Reading:
    sentence: Sentence
    tokens: Tokens
    outputs: Sequence[str]
    contrasts: Tensor  # (outputs, logits)
    probabilities: Sequence[float]  # NaN for a regression
    measure: str  # what the contrasts are, in words
    position: int | None = None  # the token at which a language model is read
    roles: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    predicate: str = ""
    argument: str = ""


def pair_reading(classifier: Classifier, example: Example, targets: Sequence[str]) -> Reading:
    """A run's properties for one pair, by default all."""
    [tokens] = classifier.encode([example])
    chosen = list(dict.fromkeys(_index_of(name, classifier.properties) for name in targets or classifier.properties))
    each_logit = classifier.by_property(torch.eye(classifier.model.config.num_labels))
    return Reading(
        example.sentence,
        tokens,
        [classifier.properties[index] for index in chosen],
        net_evidence(each_logit).T[chosen],
        probability(classifier.logits([tokens]))[0, chosen].tolist(),
        "the log-odds of a rating above 3"
        if classifier.classes == 2
        else "the logit of a rating above 3 minus the logits of the other two classes",
        roles=example.roles,
        predicate=phrase_text(example.sentence, example.predicate),
        argument=phrase_text(example.sentence, example.argument),
    )


def load_with_head(name: str | Path) -> tuple[PreTrainedModel, PreTrainedTokenizerBase]:
    """A hub model or a folder, as the classifier or language model that it was saved as."""
    config = load_config(name)
    if config.model_type not in ARCHITECTURES:
        raise SprlError(f"{name} is a {config.model_type} model. sprl explains {', '.join(ARCHITECTURES)}.")
    kind = AutoModelForCausalLM if config.model_type in DECODERS else AutoModelForMaskedLM
    if any(saved.endswith("ForSequenceClassification") for saved in config.architectures or ()):
        kind = AutoModelForSequenceClassification
    model, tokenizer = load_model(name, kind)
    return model.to(best_device()), tokenizer


def text_reading(
    model: PreTrainedModel, tokenizer: PreTrainedTokenizerBase, text: str, targets: Sequence[str], against: str | None
) -> Reading:
    """A classifier's labels or a language model's words, by default the likeliest."""
    sentence = split_words(text)
    if any(kind.__name__.endswith("ForSequenceClassification") for kind in type(model).__mro__):
        [tokens], position = tokenize(tokenizer, [sentence]), None
    elif model.config.model_type in DECODERS:
        tokens = with_start_token(tokenizer, *tokenize(tokenizer, [sentence]))
        position = max(tokens.of(range(len(sentence.words))), default=0)
    else:
        tokens, position = _masked(tokenizer, sentence)
    if not tokens.of(range(len(sentence.words))):
        raise SprlError("The sentence is empty.")
    if len(tokens) > (limit := max_tokens(model.config)):
        raise SprlError(f"The sentence has {len(tokens)} tokens, and this model reads at most {limit}.")
    with frozen(model):
        ids = torch.tensor([tokens.ids], device=model.device)
        logits = model(input_ids=ids, attention_mask=torch.ones_like(ids)).logits[0].float().cpu()

    names = [*targets, *([] if against is None else [against])]
    if position is None:
        labels = [model.config.id2label[index] for index in range(len(logits))]
        found, noun = [_index_of(name, labels) for name in names], "label"
    else:
        is_spaced = model.config.model_type in DECODERS or sentence.space_before[tokens.words[position]]
        found, logits = [_token_of(tokenizer, name, is_spaced) for name in names], logits[position]
        noun = "word"

    def name_of(index: int) -> str:
        name = labels[index] if position is None else tokenizer.decode([index])
        return name.strip() or repr(name)

    rival = None if against is None else found.pop()
    likeliest = [index for index in logits.argsort(descending=True)[:2].tolist() if index != rival]
    chosen = list(dict.fromkeys(found)) or likeliest[:1] or [0]
    if rival in chosen:
        raise SprlError(f"{against!r} cannot be explained against itself.")

    contrasts = torch.nn.functional.one_hot(torch.tensor(chosen), len(logits)).float()
    probabilities, measure = _probabilities(model, logits), f"the {noun}'s logit"
    if rival is not None:
        contrasts[:, rival], measure = -1, f"{measure} minus that of “{name_of(rival)}”"
    elif _is_softmax(model, logits):  # raising all logits changes nothing, so one alone has no meaningful sign
        contrasts -= (1 - contrasts) / (len(logits) - 1)
        measure = "the log-odds" if len(logits) == 2 else f"{measure} minus the mean of the other {noun}s' logits"
    outputs = list(map(name_of, chosen))
    return Reading(sentence, tokens, outputs, contrasts, probabilities[chosen].tolist(), measure, position)


def _is_softmax(model: PreTrainedModel, logits: Tensor) -> bool:
    return len(logits) > 1 and model.config.problem_type in (None, "single_label_classification")


def _probabilities(model: PreTrainedModel, logits: Tensor) -> Tensor:
    if _is_softmax(model, logits):
        return logits.softmax(0)
    return logits.sigmoid() if model.config.problem_type == "multi_label_classification" else logits * torch.nan


def _masked(tokenizer: PreTrainedTokenizerBase, sentence: Sentence) -> tuple[Tokens, int]:
    """The tokens with one mask for the blank, and its position."""
    blanks = [index for index, word in enumerate(sentence.words) if word.startswith(BLANK)]
    if len(blanks) != 1:
        raise SprlError(f"A masked language model needs one {BLANK} for the word to predict: 'The dogs {BLANK} here.'")
    words = tuple("x" if index in blanks else word for index, word in enumerate(sentence.words))
    [tokens] = tokenize(tokenizer, [replace(sentence, words=words)])  # a letter joins no punctuation beside it
    if not (own := tokens.of(blanks)):
        raise SprlError(f"Put a space before {BLANK}.")
    before, after = slice(own[0]), slice(own[-1] + 1, None)
    ids = [*tokens.ids[before], tokenizer.mask_token_id, *tokens.ids[after]]
    return Tokens(ids, [*tokens.words[before], *blanks, *tokens.words[after]]), own[0]


def _token_of(tokenizer: PreTrainedTokenizerBase, word: str, is_spaced: bool) -> int:
    spelled = " " * (is_spaced and natural(["x", word]).space_before[1]) + word
    ids = tokenizer.encode(spelled, add_special_tokens=False, split_special_tokens=True)
    if len(ids) != 1 or ids == [tokenizer.unk_token_id]:
        pieces = tokenizer.convert_ids_to_tokens(ids)
        raise SprlError(f"{word!r} is not one token of this model, which spells it {pieces}, so it has no one logit.")
    return ids[0]


def _index_of(name: str, names: Sequence[str]) -> int:
    if name in names:
        return names.index(name)
    if column_key(name) not in (keys := list(map(column_key, names))):
        raise SprlError(f"The model has no output {name!r}. Its outputs are {', '.join(names)}.")
    return keys.index(column_key(name))
