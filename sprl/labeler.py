"""A trained run, as Python users meet it."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, overload

from sprl.data.phrases import example_from_phrases
from sprl.data.unlabelled import read_unlabelled
from sprl.errors import SprlError
from sprl.models.classifier import Classifier, probability
from sprl.report.rows import checked_target, write_rows
from sprl.studies.predictions import predicted_rows

if TYPE_CHECKING:
    import pandas as pd


class Labeler:
    """What `sprl.load` returns."""

    def __init__(self, run: str | Path) -> None:
        self.run = run
        self.classifier = Classifier.load(run)
        self.properties = self.classifier.properties

    def __repr__(self) -> str:
        return f"Labeler({str(self.run)!r})"

    @overload
    def predict(self, source: str | Path) -> "pd.DataFrame": ...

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
    ) -> "dict[str, float] | pd.DataFrame":
        """The probability of a rating above 3 for each property: of one pair in a sentence, or of a file's pairs."""
        if predicate is not None and argument is not None:
            example = example_from_phrases(str(source), predicate, argument, predicate_start, argument_start)
            [probabilities] = probability(self.classifier.logits(self.classifier.encode([example]))).tolist()
            return dict(zip(self.properties, probabilities, strict=True))
        if predicate is not None or argument is not None or not os.path.exists(Path(source).expanduser()):  # noqa: PTH110 (a sentence may be too long for a path)
            raise SprlError(f"There is no file {str(source)!r}. A sentence needs both a `predicate` and an `argument`.")
        import pandas as pd

        header, *rows = predicted_rows(self.classifier, read_unlabelled(source))
        return pd.DataFrame(rows, columns=list(header))

    def write_predictions(self, file: str | Path, output: str | Path) -> None:
        """Label a file into a CSV or TSV file, in the same memory whatever its size."""
        pairs = read_unlabelled(file)
        write_rows(predicted_rows(self.classifier, pairs), checked_target(output, pairs.path))
