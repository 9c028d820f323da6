"""The speed and memory of `sprl predict`.

python -m benchmarks.predict speed RUN    beside transformers' pipeline, on the run's validation pairs
python -m benchmarks.predict memory       for 10,000 and 100,000 rows, with a tiny random model (Linux)
"""

import os
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from jsonargparse import auto_cli

from benchmarks.measure import print_against_sprl, race
from sprl.data.example import SHARED_PROPERTIES, Example
from sprl.data.phrases import OFFSET_COLUMNS, PAIR_COLUMNS, example_from_phrases
from sprl.data.unlabelled import TREE_COLUMNS, cells_of
from sprl.errors import SprlError
from sprl.report.rows import write_rows


def speed(run: str, pairs: int = 512, repeats: int = 3) -> None:
    """The best of `repeats`, with both models loaded. sprl's time includes reading the table."""
    import numpy as np
    from transformers import pipeline

    import sprl
    from sprl.data.store import load_rated
    from sprl.models.run import RunFolder

    folder, labeler = RunFolder.open(run), sprl.load(run)
    if labeler.classifier.classes != 2:
        raise SystemExit("The pipeline cannot give a three-class run's probabilities.")
    rows, texts = [], []
    for example in load_rated(folder.data).splits["validation"]:
        cells = dict(zip(TREE_COLUMNS, cells_of(example), strict=True))
        try:
            texts.append(_marked(example_from_phrases(*(cells[name] for name in PAIR_COLUMNS + OFFSET_COLUMNS))))
        except SprlError:  # the treebank splits a word that plain text does not, such as "Im"
            continue
        rows.append(list(cells.values()))
    rows, texts = rows[:pairs], texts[:pairs]
    tokenizer = labeler.classifier.tokenizer
    if not tokenizer("").input_ids:  # it adds no start token of its own
        texts = [(tokenizer.bos_token or tokenizer.eos_token) + text for text in texts]
    peer = pipeline("text-classification", str(folder.model), top_k=None, device=labeler.classifier.device)

    def piped(by_length: bool) -> np.ndarray:
        order = np.argsort([len(text) * by_length for text in texts], kind="stable")
        results = peer([texts[index] for index in order], batch_size=32)
        scores = [{item["label"]: item["score"] for item in result} for result in results]
        return np.array([[score[name] for name in labeler.properties] for score in scores])[order.argsort()]

    with TemporaryDirectory() as scratch:
        write_rows([TREE_COLUMNS, *rows], table := Path(scratch, "pairs.csv"))
        ways: dict[str, Callable[[], np.ndarray]] = {
            "sprl": lambda: labeler.predict(table)[list(labeler.properties)].to_numpy(),
            "pipeline": partial(piped, False),
            "pipeline, sorted by length": partial(piped, True),
        }
        print(f"{run}, {len(rows)} pairs")
        print_against_sprl(race(ways, repeats), tolerance=1e-4)


def _marked(example: Example) -> str:
    """The text that gives the pipeline sprl's tokens: a word's leading space goes inside its marker."""
    from sprl.models.tokens import ARGUMENT_MARKER, PREDICATE_MARKER

    sentence = example.sentence
    words = [" " * space + word for space, word in zip(sentence.space_before, sentence.words, strict=True)]
    for span, marker in ((example.predicate, PREDICATE_MARKER), (example.argument, ARGUMENT_MARKER)):
        words[span[0]] = marker + words[span[0]]
        words[span[-1]] += marker
    return "".join(words)


def memory(sizes: tuple[int, ...] = (10_000, 100_000)) -> None:
    """The peak resident memory of the whole command. A real model's weights would hide any growth."""
    with TemporaryDirectory() as scratch:
        run, table = Path(scratch, "run"), Path(scratch, "pairs.csv")
        # In a process of its own: a child's peak starts from its parent's.
        subprocess.run([sys.executable, "-m", "benchmarks.predict", "tiny", scratch], check=True)
        for size in sizes:
            rows = ((f"The dog saw the cat by Kim {n} times.", "saw", "the cat", n) for n in range(size))
            write_rows(chain([(*PAIR_COLUMNS, "id")], rows), table)
            command = subprocess.Popen([sys.executable, "-m", "sprl", "predict", run, table], stdout=subprocess.PIPE)
            written = sum(1 for _ in command.stdout or ()) - 1
            print(f"{written:,} rows: {os.wait4(command.pid, 0)[2].ru_maxrss / 1024:.0f} MiB")


def tiny(folder: Path) -> None:
    """Save an untrained three-layer model as `folder/run`."""
    from sprl.models.classifier import Classifier
    from tests.tokenizers import save_tiny_pretrained

    Classifier.new(str(save_tiny_pretrained("roberta", folder / "base")), SHARED_PROPERTIES).save(folder / "run")


if __name__ == "__main__":
    auto_cli([speed, memory, tiny])
