"""Label a file of any size, holding only a chunk of it in memory."""

import pickle
from collections.abc import Iterator, Sequence
from itertools import islice
from tempfile import TemporaryFile

from sprl.data.tables import column_key
from sprl.data.unlabelled import Unlabelled
from sprl.models.classifier import Classifier, probability
from sprl.progress import track

CHUNK = 2048  # pairs; enough for the batcher to find sentences of like length


def predicted_rows(classifier: Classifier, pairs: Unlabelled) -> Iterator[Sequence[str | int | float]]:
    """The header, then each input row followed by its probabilities.

    All rows are checked and tokenized first, into a temporary file, so that a mistake in the last one costs no
    labelling and leaves no partial output.
    """
    with TemporaryFile() as spool:
        chunks, rows = 0, track(pairs.rows, "Reading")
        while chunk := list(islice(rows, CHUNK)):
            cells, examples = zip(*chunk, strict=True)
            pickle.dump((cells, classifier.encode(examples)), spool)
            chunks += 1
        spool.seek(0)
        yield (*pairs.columns, *_unused_names(classifier.properties, pairs.columns))
        for _ in track(range(chunks), f"Chunks of {CHUNK:,} pairs") if chunks > 1 else [0]:
            cells, tokens = pickle.load(spool)
            for row, probabilities in zip(cells, probability(classifier.logits(tokens)).tolist(), strict=True):
                yield (*row, *probabilities)


def _unused_names(properties: Sequence[str], columns: Sequence[str]) -> Sequence[str]:
    """A table of ratings already has columns named after properties."""
    taken = set(map(column_key, columns))
    while taken.intersection(map(column_key, properties)):
        properties = [f"predicted_{name}" for name in properties]
    return properties
