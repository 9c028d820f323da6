"""How long the commands take to start, and how each grows with its input.

python -m benchmarks.commands startup    beside importing Lightning
python -m benchmarks.commands scaling    at the usual size and at ten times it

`scaling` uses a tiny random model with RoBERTa's tokenizer. A real one's arithmetic would hide all the rest.
"""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from unittest.mock import patch

from jsonargparse import auto_cli

from benchmarks.measure import in_new_process, print_rows, race, resident_megabytes
from sprl.cli.main import main
from sprl.files import cache_folder


def startup(repeats: int = 5) -> None:
    """The best of `repeats`, with a warm cache."""
    commands = {"import lightning": ["-c", "import lightning"]}
    commands |= {f"sprl {words}": ["-m", "sprl", *words.split()] for words in ("--help", "data stats")}
    run = partial(subprocess.run, check=True, capture_output=True)
    results = race({name: partial(run, [sys.executable, *words]) for name, words in commands.items()}, repeats)
    unit = results["import lightning"].seconds
    print_rows(["Command", "Seconds", "Ratio"], [(name, r.seconds, r.seconds / unit) for name, r in results.items()])


def scaling(only: str = "", agreement_data: str | None = None) -> None:
    """Each command in a new process, and then again in that process, which is what its Python twin costs."""
    os.environ["WANDB_MODE"] = "disabled"

    def rows() -> Iterator[tuple]:
        for (name, size, small), (*_, large) in zip(*jobs, strict=True):
            if only in name:
                measured = (in_new_process(_twice, [*map(str, words)]) for words in (small, large))
                yield name, size, *(" → ".join(pair) for pair in zip(*measured, strict=True))

    with TemporaryDirectory() as scratch:
        jobs = [in_new_process(_jobs, Path(scratch, f"times-{times}"), times, agreement_data) for times in (1, 10)]
        print_rows(["Command", "Usual size", "Command, s", "Python, s", "Peak, MiB"], rows())


def _twice(words: list[str]) -> tuple[str, str, str]:
    downloads = cache_folder() / "downloads"

    def once() -> str:
        with TemporaryDirectory() as folder, Path(os.devnull).open("w") as nothing:
            Path(folder, "downloads").symlink_to(downloads)
            os.environ["SPRL_CACHE"] = folder  # with nothing prepared, or the second call would skip the corpus
            os.chdir(folder)  # results go to the working folder
            with redirect_stdout(nothing), redirect_stderr(nothing):
                start = perf_counter()
                main(words)
                return f"{perf_counter() - start:.1f}"

    cold, peak = once(), resident_megabytes()
    return cold, once(), f"{peak:.0f}"


def _jobs(folder: Path, times: int, agreement_data: str | None) -> list[tuple[str, str, list]]:
    """Make the inputs, at `times` the usual size, and list the commands that read them."""
    from benchmarks.embeddings import write
    from sprl.report.rows import write_rows
    from tests.judgments.simulated import simulated_ratings

    folder.mkdir()
    model, corpus, table = _tiny_model(folder / "model"), folder / "corpus.conllu.gz", folder / "rated.csv"
    write(str(corpus), 50_000 * times)
    rows = ((f"The dog saw the cat {n} times.", "saw", "the cat", 1 + n % 5) for n in range(2000 * times))
    write_rows([("sentence", "predicate", "argument", "volition"), *rows], table)
    simulated_ratings(0, participants=62 * times).to_csv(ratings := folder / "ratings.csv", index=False)
    fit = ["fit", f"--model.name={model}", "--trainer.max_steps=1"]
    fit += [f"--{name}.when=never" for name in ("contributions", "scales", "faithfulness")]
    run, other = _runs(folder, times, fit)
    text = " ".join(["Kim saw Lee", *islice(cycle(["near", "the", "old", "house"]), 20 * times - 3)])
    fast = "--methods=[marginal,shapley,additive,occlusion]"
    treebank = [f"--pairs_per_class={20 * times}", f"--pairs_per_verb={2 * times}"]  # EWT
    data = [f"--data={Path(agreement_data).resolve()}"] if agreement_data else []
    return [
        ("data passivize", "50,000 words", ["data", "passivize", corpus]),
        ("fit on a table, one step", "2,000 rows", [*fit, f"--data.table={table}"]),
        ("predict", "2,000 rows", ["predict", run, table]),
        ("explain", "20 words", ["explain", run, text, "--predicate=saw", "--argument=Kim"]),
        ("test", "V2's test pairs", ["test", run]),
        ("compare", "two such runs", ["compare", run, other, "--output=report.html"]),
        ("analyze", "V2's test pairs", ["analyze", run, f"--layer_pairs={200 * times}"]),
        ("faithfulness", "20 items", ["faithfulness", run, f"--items={20 * times}", fast]),
        ("agreement", "120 sentences", ["agreement", model, f"--sample={60 * times}", *data]),
        ("judgments analyze", "62 participants", ["judgments", "analyze", ratings]),
        ("scales", "50,000 words", ["scales", model, f"--corpus={corpus}", "--durations=false"]),
        ("imperfective", "20 pairs a class", ["imperfective", model, *treebank]),
    ]


def _tiny_model(folder: Path) -> Path:
    from transformers import AutoTokenizer

    from tests.tiny import tiny_model

    tokenizer = AutoTokenizer.from_pretrained("FacebookAI/roberta-base")
    sizes = {"vocab_size": len(tokenizer), "pad_token_id": tokenizer.pad_token_id, "max_position_embeddings": 514}
    tiny_model("roberta", "lm", **sizes).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def _runs(folder: Path, times: int, fit: list[str]) -> list[Path]:
    """Two runs whose test data are V2's, `times` over."""
    from sprl.data.decomp import load_decomp

    rated = load_decomp()
    copies = [(n, e) for n in range(times) for e in rated.splits["test"]]
    test = [replace(e, id=f"{n}-{e.id}", sentence_id=f"{n}-{e.sentence_id}") for n, e in copies]
    rated = replace(rated, splits={name: examples[:32] for name, examples in rated.splits.items()} | {"test": test})
    runs = [folder / "first", folder / "second"]
    with patch("sprl.data.module.load_decomp", lambda _: rated), redirect_stdout(sys.stderr):
        for rate, run in enumerate(runs, 1):
            main([*fit, f"--model.learning_rate=0.00{rate}", f"--run_dir={run}"])
    return runs


if __name__ == "__main__":
    auto_cli([startup, scaling])
