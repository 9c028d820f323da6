"""Do the words that a method ranks highest matter? Take them out, or keep only them, and see how the model answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import torch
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

COLUMNS = ("id", "sentence_id", "method", "perturbation", "measure", "size", "property", "seconds", "fall")
QUICK = Protocol((*REPORTED_RULES, "occlusion"), ("deletion",), ("comprehensiveness",), sizes=(1,), random_orders=8)
QUICK_SENTENCES, QUICK_WORDS = 32, range(5, 31)
_CHUNK = 64  # items whose perturbed inputs are scored together


Row = tuple[Any, ...]


@dataclass(frozen=True, eq=False)
class _Case:
    """An item with its random draws, which so depend neither on the method nor on how the work is shared out."""

    item: Item
    shuffled: np.ndarray
    replacements: dict[str, dict[int, Ids]]  # by perturbation
    for_slow: bool

    def random_orders(self, count: int) -> list[np.ndarray]:
        """Turns of one order put different words first, which steadies their mean."""
        return [np.roll(self.shuffled, turn) for turn in {len(self.shuffled) * n // count for n in range(count)}]

    def ranked(self, scores: Tensor) -> np.ndarray:
        """Ties fall at random, or a method that gave every word 0 would be judged on word order."""
        return self.shuffled[np.argsort(-scores.numpy()[self.shuffled], kind="stable")]

    def perturbed(self, order: np.ndarray, perturbation: str, measure: str, size: int) -> Ids:
        words = list(self.item.words)
        taken = order[:size] if measure == "comprehensiveness" else order[size:]
        return perturb(self.item.tokens, {words[place] for place in taken}, self.replacements[perturbation])


class _Trial(NamedTuple):
    labels: Row
    inputs: list[Ids]  # one for each order of the words
    contrast: Tensor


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
    cases = [_case(item, number, subject.mask_id, protocol, stock, limit) for number, item in enumerate(items)]

    def measure(part: Sequence[_Case]) -> list[list[Row]]:
        starts = track(range(0, len(part), _CHUNK), "Faithfulness")
        return [rows for start in starts for rows in _judge(subject, part[start : start + _CHUNK], protocol)]

    with frozen(subject.model):
        return pd.DataFrame([row for rows in spread(measure, cases) for row in rows], columns=COLUMNS)


def _case(item: Item, number: int, mask_id: int, protocol: Protocol, stock: Sequence[Ids], limit: int) -> _Case:
    if len(item.words) <= max(protocol.sizes):
        raise SprlError(f"{item.id}: taking out {max(protocol.sizes)} words would leave none.")
    random = np.random.default_rng([protocol.seed, number])
    shuffled = random.permutation(len(item.words))
    replacements = {how: stand_ins(item, how, mask_id, stock, random) for how in protocol.perturbations}
    added = sum(max(0, len(ids) - len(item.words[word])) for word, ids in replacements.get("swapping", {}).items())
    if len(item.ids) + added > limit:
        raise SprlError(f"{item.id}: this needs {len(item.ids) + added} tokens, and the model reads at most {limit}.")
    return _Case(item, shuffled, replacements, number < protocol.slow_items)


def _judge(subject: Subject, cases: Sequence[_Case], protocol: Protocol) -> list[list[Row]]:
    """Each case's rows. All the perturbed inputs are gathered first, so that none is run twice."""
    logits = subject.logits(case.item.ids for case in cases)
    contrasts = {case: subject.contrasts(logits[case.item.ids]) for case in cases}
    trials: dict[_Case, list[_Trial]] = {case: [] for case in cases}
    for method in protocol.judged:
        chosen, started = [case for case in cases if case.for_slow or method not in SLOW], perf_counter()
        if method == "random":
            orders = [[case.random_orders(protocol.random_orders)] * len(subject.properties) for case in chosen]
        else:
            scores = subject.attribute(method, [case.item for case in chosen], [contrasts[case] for case in chosen])
            orders = [[[case.ranked(column)] for column in its.T] for case, its in zip(chosen, scores, strict=True)]
        seconds = (perf_counter() - started) / max(1, len(chosen))
        for case, by_property in zip(chosen, orders, strict=True):
            for name, contrast, its_orders in zip(subject.properties, contrasts[case], by_property, strict=True):
                trials[case] += [
                    _Trial(
                        (method, *test, name, seconds), [case.perturbed(order, *test) for order in its_orders], contrast
                    )
                    for test in protocol.tests(method)
                ]
    logits |= subject.logits(ids for its in trials.values() for trial in its for ids in trial.inputs)

    def row(item: Item, trial: _Trial) -> Row:
        perturbed = torch.stack([logits[ids] for ids in trial.inputs]).mean(0)
        return (item.id, item.sentence_id, *trial.labels, float((logits[item.ids] - perturbed) @ trial.contrast))

    return [[row(case.item, trial) for trial in trials[case]] for case in cases]
