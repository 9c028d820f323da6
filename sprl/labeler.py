"""Prediction and explanation, as Python users and the commands call them."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar, overload

import pandas as pd
from transformers import PreTrainedModel, PreTrainedTokenizerBase

from sprl.data.phrases import example_from_phrases
from sprl.data.targets import named_pairs, parsed_pairs
from sprl.data.unlabelled import read_unlabelled
from sprl.errors import SprlError
from sprl.models.classifier import Classifier, probability
from sprl.report.explain import Explanation
from sprl.report.rows import checked_target, write_rows
from sprl.studies.explain import word_contributions
from sprl.studies.explain_readings import load_with_head, pair_reading, text_reading
from sprl.studies.predictions import predicted_rows

T = TypeVar("T", str, int)


class Labeler:
    """What `sprl.load` returns."""

    def __init__(self, run: str | Path) -> None:
        self.run = run
        self.classifier = Classifier.load(run)
        self.properties, self.thresholds = self.classifier.properties, self.classifier.thresholds

    def __repr__(self) -> str:
        return f"Labeler({str(self.run)!r})"

    @overload
    def predict(self, source: str | Path) -> pd.DataFrame: ...

    @overload
    def predict(
        self,
        source: str,
        predicate: str,
        argument: str,
        *,
        predicate_start: int | None = None,
        argument_start: int | None = None,
    ) -> dict[str, float]: ...

    def predict(
        self,
        source: str | Path,
        predicate: str | None = None,
        argument: str | None = None,
        *,
        predicate_start: int | None = None,
        argument_start: int | None = None,
    ) -> dict[str, float] | pd.DataFrame:
        """The probability of a rating above 3 for each property: of one pair in a sentence, or of a file's pairs."""
        if predicate is not None and argument is not None:
            example = example_from_phrases(str(source), predicate, argument, predicate_start, argument_start)
            [probabilities] = probability(self.classifier.logits(self.classifier.encode([example]))).tolist()
            return dict(zip(self.properties, probabilities, strict=True))
        is_file = os.path.isfile(Path(source).expanduser())  # noqa: PTH113 (Path's raises on a long sentence)
        if predicate is not None or argument is not None or not is_file:
            raise SprlError(f"There is no file {str(source)!r}. A sentence needs both a `predicate` and an `argument`.")
        header, *rows = predicted_rows(self.classifier, read_unlabelled(source))
        return pd.DataFrame(rows, columns=list(header))

    def write_predictions(self, file: str | Path, output: str | Path) -> None:
        """Label a file into a CSV or TSV file, in the same memory whatever its size."""
        pairs = read_unlabelled(file)
        write_rows(predicted_rows(self.classifier, pairs), checked_target(output, pairs.path))

    def explain(
        self,
        sentence: str,
        predicate: str | None = None,
        argument: str | Sequence[str] | None = None,
        *,
        modifier: str | Sequence[str] | None = None,
        predicate_start: int | None = None,
        argument_start: int | Sequence[int] | None = None,
        parse: str | Path | None = None,
        target: str | Sequence[str] | None = None,
        rule: str | Sequence[str] | None = None,
        layer: int | Sequence[int] = 0,
        shap: bool = False,
    ) -> Explanation:
        """What each word and span contributes to each property. The options are those of `sprl explain`."""
        arguments, modifiers, starts = _listed(argument), _listed(modifier), _listed(argument_start)
        if parse is not None:
            if modifiers or starts or predicate_start is not None:
                raise SprlError("A parse gives the modifiers and the places, so leave out modifier and the offsets.")
            examples = parsed_pairs(sentence, str(parse), predicate, arguments)
        elif predicate is None or not arguments:
            raise SprlError("A run explains a pair. Give a predicate and an argument, or a parse to find them in.")
        else:
            examples = named_pairs(sentence, predicate, arguments, modifiers, predicate_start, starts)
        readings = [pair_reading(self.classifier, example, _listed(target)) for example in examples]
        model, tokenizer = self.classifier.model, self.classifier.tokenizer
        table = word_contributions(model, tokenizer, readings, _listed(rule), _listed(layer), shap)
        return Explanation(Path(self.run).resolve().name, sentence, readings[0].measure, table)


def explain_text(
    model: str | Path | PreTrainedModel,
    sentence: str,
    tokenizer: PreTrainedTokenizerBase | None = None,
    *,
    target: str | Sequence[str] | None = None,
    against: str | None = None,
    rule: str | Sequence[str] | None = None,
    layer: int | Sequence[int] = 0,
    shap: bool = False,
) -> Explanation:
    """What each word contributes to a classifier's label or a language model's word. This is `sprl.explain`."""
    if isinstance(model, str | Path):
        model, tokenizer = load_with_head(model)
    if tokenizer is None:
        raise SprlError("A model that is already loaded needs its `tokenizer` too.")
    if hasattr(model.config, "sprl"):  # without its markers it would answer about no pair at all
        raise SprlError("A run explains a pair: use sprl.load(run).explain(sentence, predicate, argument).")
    reading = text_reading(model, tokenizer, sentence, _listed(target), against)
    table = word_contributions(model, tokenizer, [reading], _listed(rule), _listed(layer), shap)
    return Explanation(Path(model.name_or_path).name or type(model).__name__, sentence, reading.measure, table)


def _listed(given: T | Sequence[T] | None) -> list[T]:
    if given is None:
        return []
    return [given] if isinstance(given, str | int) else list(given)
