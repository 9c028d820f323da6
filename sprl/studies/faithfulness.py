"""Do the words that a method ranks highest matter? Take them out, or keep only them, and see how the model answers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd
from torch import Tensor

from sprl.data.example import Example
from sprl.errors import SprlError
from sprl.models.classifier import Classifier
from sprl.models.loading import frozen
from sprl.models.packing import max_tokens
from sprl.progress import track
from sprl.studies.contributions import RULES as REPORTED_RULES
from sprl.studies.faithfulness_methods import Subject, require_packages
from sprl.studies.faithfulness_protocol import SLOW, Protocol
from sprl.studies.perturbations import Ids, Item, perturb, sentence_key, stand_ins, stock_of
from sprl.studies.spread import Spread, here

COLUMNS = ("id", "sentence_id", "method", "perturbation", "measure", "size", "property", "fall", "seconds")
QUICK = Protocol((*REPORTED_RULES, "occlusion"), ("deletion",), ("comprehensiveness",), sizes=(1,), random_orders=8)
QUICK_SENTENCES, QUICK_WORDS = 32, range(5, 31)
_CHUNK = 64  # items whose perturbed inputs are scored together


@dataclass(frozen=True)
class _Trial:
    labels: tuple[Any, ...]  # the first of COLUMNS, up to the property
    whole: Ids
    perturbed: list[Ids]  # one for each order of the words
    contrast: Tensor
    seconds: float


def faithfulness(
    subject: Subject, items: Sequence[Item], protocol: Protocol | None = None, spread: Spread = here
) -> pd.DataFrame:
    """A row for each item, method, perturbation, measure, size and property. docs/faithfulness.md has the columns."""
    protocol = protocol or Protocol()
    if not items:
        raise SprlError("Faithfulness needs at least one item.")
    table = _falls(subject, items, protocol, spread)
    typical = sorted(items, key=lambda item: len(item.words))[len(items) // 2]
    passes = {method: subject.passes(method, typical) for method in protocol.judged if method != "random"}
    return table.assign(passes=table["method"].map(passes))


def quick_faithfulness(classifier: Classifier, examples: Sequence[Example], spread: Spread = here) -> pd.DataFrame:
    """The cheap check in a run's report: delete the top word of a few short sentences, for every property.

    All methods and properties share a sentence's few one-word deletions, which buys much power for little work.
    The table is empty if no sentence has a fit length.
    """
    by_length = sorted(examples, key=lambda example: (example.generated, len(example.sentence.words)))
    firsts: dict[str, Item] = {}
    for item in items_of(classifier, [e for e in by_length if len(e.sentence.words) in QUICK_WORDS]):
        if len(item.words) in QUICK_WORDS:
            firsts.setdefault(item.sentence_id, item)
    subject = Subject.of(classifier.model, classifier.tokenizer)
    return _falls(subject, list(firsts.values())[:QUICK_SENTENCES], QUICK, spread)


def items_of(classifier: Classifier, examples: Sequence[Example]) -> list[Item]:
    encoded = zip(examples, classifier.encode(examples), strict=True)
    return [Item(e.id, e.sentence_id or sentence_key(e.sentence), e.sentence, tokens) for e, tokens in encoded]


def _falls(subject: Subject, items: Sequence[Item], protocol: Protocol, spread: Spread) -> pd.DataFrame:
    require_packages(protocol.judged)
    stock, limit = stock_of(items), max_tokens(subject.model.config)
    for item in items:
        if len(item.words) <= max(protocol.sizes):
            raise SprlError(f"{item.id}: taking out {max(protocol.sizes)} words would leave none.")

    def measure(numbers: Sequence[int]) -> list[list[tuple[Any, ...]]]:
        rows = []
        for start in range(0, len(numbers), _CHUNK):
            chunk = {number: tuple(items[number].tokens.ids) for number in numbers[start : start + _CHUNK]}
            logits = subject.logits(_fitting(ids, items[number], limit) for number, ids in chunk.items())
            trials = [
                list(_trials(subject, items[number], number, subject.contrasts(logits[ids]), protocol, stock))
                for number, ids in track(chunk.items(), f"Explaining items from {start + 1} of {len(numbers)}")
            ]
            logits |= subject.logits(
                _fitting(ids, items[number], limit)
                for number, its_trials in zip(chunk, trials, strict=True)
                for trial in its_trials
                for ids in trial.perturbed
            )
            rows += [[_row(trial, logits) for trial in its_trials] for its_trials in trials]
        return rows

    with frozen(subject.model):
        return pd.DataFrame([row for rows in spread(measure, range(len(items))) for row in rows], columns=COLUMNS)


def _fitting(ids: Ids, item: Item, limit: int) -> Ids:
    if len(ids) > limit:  # swapping can lengthen a sentence
        raise SprlError(f"{item.id}: this takes {len(ids)} tokens, and the model reads {limit}. Lower --longest.")
    return ids


def _trials(
    subject: Subject, item: Item, number: int, contrasts: Tensor, protocol: Protocol, stock: Sequence[Ids]
) -> Iterator[_Trial]:
    """Rank an item's words by each method, and make the inputs that will judge each ranking."""
    words, random = np.array(list(item.words)), np.random.default_rng([protocol.seed, number])
    shuffled = random.permutation(len(words))
    replacements = {name: stand_ins(item, name, subject.mask_id, stock, random) for name in protocol.perturbations}
    for method, perturbations in protocol.judged.items():
        if method in SLOW and number >= protocol.slow_items:
            continue
        started = perf_counter()
        if method == "random":  # turns of one order put different words first, which steadies the mean
            turns = {len(words) * turn // protocol.random_orders for turn in range(protocol.random_orders)}
            orders = [[np.roll(shuffled, turn) for turn in turns]] * len(contrasts)
        else:  # ties fall at random, or a method that gave all words 0 would be judged on word order
            scores = subject.attribute(method, item, contrasts).numpy()[shuffled]
            orders = [[shuffled[np.argsort(-column, kind="stable")]] for column in scores.T]
        seconds = perf_counter() - started
        for how, measure, size in product(perturbations, dict.fromkeys(protocol.measures), sorted({*protocol.sizes})):
            taken = slice(size) if measure == "comprehensiveness" else slice(size, None)
            for name, contrast, its_orders in zip(subject.properties, contrasts, orders, strict=True):
                perturbed = [perturb(item.tokens, {*words[order[taken]]}, replacements[how]) for order in its_orders]
                labels = (item.id, item.sentence_id, method, how, measure, size, name)
                yield _Trial(labels, tuple(item.tokens.ids), perturbed, contrast, seconds)


def _row(trial: _Trial, logits: dict[Ids, Tensor]) -> tuple[Any, ...]:
    falls = [float((logits[trial.whole] - logits[ids]) @ trial.contrast) for ids in trial.perturbed]
    return (*trial.labels, sum(falls) / len(falls), trial.seconds)
