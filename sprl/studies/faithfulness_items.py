"""Which model and which items a faithfulness study runs on."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

import numpy as np
from transformers import AutoModelForSequenceClassification, PreTrainedTokenizerBase

from sprl.data.example import Example, Sentence
from sprl.data.phrases import PAIR_COLUMNS, example_from_row, split_words
from sprl.data.store import load_rated
from sprl.data.tables import read_rows
from sprl.errors import SprlError
from sprl.models.classifier import Classifier
from sprl.models.loading import best_device, load_config, load_model
from sprl.models.run import RunFolder
from sprl.models.tokens import tokenize
from sprl.progress import say
from sprl.studies.faithfulness import items_of
from sprl.studies.faithfulness_methods import Subject
from sprl.studies.perturbations import Item, sentence_key

T = TypeVar("T")


def load_items(
    name: str,
    table: str | None = None,
    split: str = "validation",
    properties: Sequence[str] = (),
    count: int = 100,
    lengths: range = range(5, 21),
    seed: int = 0,
) -> tuple[Subject, list[Item]]:
    """A model, and a random `count` of its items with a number of words in `lengths`. Input is read first."""
    if hasattr(load_config(name), "sprl"):
        examples = _pairs(table) if table else load_rated(RunFolder.open(name).data).splits[split]
        chosen = _sample(((e, e.sentence) for e in examples), count, lengths, seed)
        classifier = Classifier.load(name)
        model, tokenizer, items = classifier.model, classifier.tokenizer, items_of(classifier, chosen)
    elif table:
        rows = _sample(((row, row[1]) for row in _sentences(table)), count, lengths, seed)
        model, tokenizer = load_model(name, AutoModelForSequenceClassification)
        model, items = model.to(best_device()), _items(tokenizer, rows)
    else:
        raise SprlError(f"{name} is not a run, so it has no data. Give --sentences, a table with a `sentence` column.")
    # One token can swallow two words, which may leave too few.
    return Subject.of(model, tokenizer, properties), [item for item in items if len(item.words) >= lengths.start]


def _pairs(table: str) -> Iterable[Example]:
    return map(example_from_row, read_rows(table, PAIR_COLUMNS))


def _sentences(table: str) -> Iterable[tuple[str, Sentence]]:
    for row in read_rows(table, ["sentence"]):
        try:
            yield row.where, split_words(row["sentence"])
        except SprlError as error:
            raise SprlError(f"{row.where}: {error}") from None


def _items(tokenizer: PreTrainedTokenizerBase, rows: Sequence[tuple[str, Sentence]]) -> list[Item]:
    encoded = zip(rows, tokenize(tokenizer, [sentence for _, sentence in rows]), strict=True)
    return [Item(where, sentence_key(sentence), sentence, tokens) for (where, sentence), tokens in encoded]


def _sample(candidates: Iterable[tuple[T, Sentence]], count: int, lengths: range, seed: int) -> list[T]:
    """In random order, so that the first few, which the slow methods get, are a fair sample too."""
    fit = [candidate for candidate, sentence in candidates if len(sentence.words) in lengths]
    span = f"{lengths.start} to {lengths.stop - 1} words"
    if not fit:
        raise SprlError(f"No sentence has {span}. Change --shortest or --longest.")
    say(f"Using {min(count, len(fit))} of the {len(fit)} items that have {span}")
    return [fit[index] for index in np.random.default_rng(seed).permutation(len(fit))[:count]]
