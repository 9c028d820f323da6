"""What the argument, its modifiers, the predicate and the other arguments contribute to each property."""

import hashlib
from collections.abc import Sequence
from itertools import product

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from sprl.attribution import RUNAWAY_GROWTH, Decomposition, sweep
from sprl.data.example import ROLES, Example
from sprl.errors import SprlError
from sprl.models.batching import focus_on, map_batches, pad
from sprl.models.classifier import Classifier
from sprl.models.loading import frozen
from sprl.studies.evidence import evidence
from sprl.studies.spread import Spread, here

RULES = ("shapley", "marginal")
SPANS = (*ROLES, "CONTROL")

# Passives add, drop and re-inflect these, and they tell the model the voice, so none is an irrelevant word.
_VOICE_WORDS = frozenset(
    {"by", "be", "am", "is", "are", "was", "were", "been", "being", "do", "does", "did", "have", "has", "had"}
    | {"get", "gets", "got", "will", "would", "not", "n't", "nt", "'s", "'m", "'re", "'ve", "'d", "'ll"}
)


def span_contributions(
    classifier: Classifier,
    examples: Sequence[Example],
    rules: Sequence[str] = RULES,
    partition_layer: int = 0,
    spread: Spread = here,
) -> pd.DataFrame:
    """A row for each example, rule, span and property. Empty spans have none. docs/analyses.md lists the columns."""
    return _span_table(classifier, examples, SPANS, rules, [partition_layer], spread)


def layer_contributions(
    classifier: Classifier, examples: Sequence[Example], rules: Sequence[str] = RULES, spread: Spread = here
) -> pd.DataFrame:
    """The four roles' rows of `span_contributions` at every partition layer, from one ordinary forward pass."""
    return _span_table(classifier, examples, ROLES, rules, range(classifier.model.config.num_hidden_layers), spread)


def control_word(example: Example) -> tuple[int, ...]:
    """One word outside the pair and its roles, or none if there is no such word.

    The word with the least hash wins. Neither word order nor the other examples matter, so a passive gets its
    source's word, and every process picks the same one.
    """
    taken = {*example.predicate, *example.argument, *(word for role in ROLES for word in example.roles[role])}
    spellings = (word.lower().replace("’", "'") for word in example.sentence.words)
    ranked = sorted(
        (hashlib.sha256(f"{example.sentence_id} {word}".encode()).digest(), index)
        for index, word in enumerate(spellings)
        if index not in taken and word not in _VOICE_WORDS and any(map(str.isalnum, word))
    )
    return tuple(index for _, index in ranked[:1])


def _span_table(
    classifier: Classifier,
    examples: Sequence[Example],
    spans: Sequence[str],
    rules: Sequence[str],
    layers: Sequence[int],
    spread: Spread,
) -> pd.DataFrame:
    settings = list(product(dict.fromkeys(rules), layers))
    if not examples or not settings:
        raise SprlError("Contributions need at least one example and one rule.")

    def measure(part: Sequence[Example]) -> list[np.ndarray]:
        tokens = classifier.encode(part)
        words = [[control_word(e) if span == "CONTROL" else e.roles[span] for span in spans] for e in part]

        def measure_batch(batch: list[int]) -> np.ndarray:
            sentences = [tokens[index] for index in batch]
            ids, mask = pad(sentences, classifier.tokenizer.pad_token_id, classifier.device)
            focus = focus_on(sentences, [words[index] for index in batch], classifier.device)
            parts = sweep(classifier.model, ids, focus, mask, partition_layers=layers, rules=rules)
            measures = [_measures(classifier, parts[setting], focus.sum(-1)) for setting in settings]
            return torch.stack(measures, dim=1).cpu().numpy()

        with frozen(classifier):
            return map_batches(measure_batch, tokens, "Decomposing spans", max_tokens=1024)

    return _tidy(np.stack(spread(measure, examples)), examples, settings, spans, classifier.properties)


def _measures(classifier: Classifier, parts: Decomposition, lengths: Tensor) -> Tensor:
    """(batch, spans, properties, 4): token count, positive and negative evidence per token, and growth."""
    positive, negative = evidence(classifier.by_property(parts.focus / lengths[..., None]))
    columns = (lengths[..., None].to(positive), positive, negative, parts.growth[..., None])
    return torch.stack(torch.broadcast_tensors(*columns), dim=-1)


def _tidy(
    measures: np.ndarray,
    examples: Sequence[Example],
    settings: Sequence[tuple[str, int]],
    spans: Sequence[str],
    properties: Sequence[str],
) -> pd.DataFrame:
    """Flatten (examples, settings, spans, properties, 4). Labels are categories: a sweep has millions of rows."""
    example, setting, span, property_ = cells = np.nonzero(measures[..., 0])
    tokens, positive, negative, growth = measures[cells].T
    rules, layers = zip(*settings, strict=True)

    def labels(values: Sequence[str], chosen: np.ndarray) -> pd.Categorical:
        return pd.Categorical(values, categories=list(dict.fromkeys(values))).take(chosen)

    described = ("id", "sentence_id", "source", "voice", "position")
    return pd.DataFrame(
        {
            **{name: labels([getattr(e, name) for e in examples], example) for name in described},
            "generated": np.take([e.generated for e in examples], example),
            "rule": labels(rules, setting),
            "layer": np.take(layers, setting),
            "span": labels(spans, span),
            "property": labels(properties, property_),
            "tokens": tokens.astype(int),
            "contribution": positive - negative,
            "positive": positive,
            "negative": negative,
            "growth": growth,
            "runaway": growth > RUNAWAY_GROWTH,
        }
    )
