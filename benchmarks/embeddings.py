"""Verb embeddings at all layers beside minicons, and the cost of sampling a large corpus.

python -m benchmarks.embeddings speed     on EWT's contexts of the paper's verbs (pip install minicons)
python -m benchmarks.embeddings memory    for corpora of 1 and 10 million words (Linux)
python -m benchmarks.embeddings untagged TREEBANK    how well the verbs are found once a treebank's tags are gone
"""

import gzip
import os
import random
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from jsonargparse import auto_cli

from benchmarks.measure import print_against_sprl, race
from sprl.data.corpora import Corpus, lemmas_in
from sprl.data.corpora_text import Finder
from sprl.data.spacing import sentence_of
from sprl.data.trees import Tree
from sprl.data.verbs import paper_verbs
from sprl.data.verbs_contexts import Context, sample_contexts
from sprl.data.verbs_source import VerbSource
from sprl.data.wheel import wheel_trees

MODELS = ("google-bert/bert-base-uncased", "openai-community/gpt2")


def speed(models: tuple[str, ...] = MODELS, contexts: int = 256, repeats: int = 2) -> None:
    """The best of `repeats`, from text to vectors. minicons gets batches of 32 and no gradients."""
    # minicons looks for the word's tokens as they would be after a space, and fails where they are not.
    found = [c for c in VerbSource(durations=False).contexts.studied if c.sentence.space_before[c.index]]
    sample = random.Random(0).sample(found, min(contexts, len(found)))
    for name in models:
        results = race(_ways(name, sample), repeats)
        print(f"\n{name}, {len(sample)} contexts")
        # Where a word occurs twice, minicons takes the last occurrence, whichever was asked for.
        print_against_sprl(results, tolerance=1e-3)


def _ways(name: str, contexts: list[Context]) -> dict[str, Callable[[], np.ndarray]]:
    import torch
    from minicons.cwe import CWE

    from sprl.models.loading import best_device, load_model
    from sprl.probes.embeddings import embed

    model, tokenizer = load_model(name)
    peer = CWE(name, str(best_device()))
    ends = [context.sentence.word_ends[context.index] for context in contexts]
    queries = [(c.sentence.text, (end - len(c.form), end)) for c, end in zip(contexts, ends, strict=True)]

    @torch.no_grad()
    def with_minicons(by_length: bool) -> np.ndarray:
        order = np.argsort([len(text) * by_length for text, _ in queries], kind="stable")
        batches = ([queries[index] for index in order[start : start + 32]] for start in range(0, len(order), 32))
        found = [torch.stack(peer.extract_representation(batch, layer="all"), dim=1) for batch in batches]
        return torch.cat(found).cpu().numpy()[order.argsort()]

    return {
        "sprl": partial(embed, model.to(best_device()), tokenizer, contexts),
        "minicons": partial(with_minicons, False),
        "minicons, sorted by length": partial(with_minicons, True),
    }


def memory(sizes: tuple[int, ...] = (1_000_000, 10_000_000), suffixes: tuple[str, ...] = ("txt", "conllu")) -> None:
    """Peak resident memory and CPU time of sampling contexts. The corpora are EWT over and over, each copy numbered."""
    with TemporaryDirectory() as scratch:
        for suffix in suffixes:
            for size in sizes:
                corpus, command = f"{scratch}/corpus.{suffix}.gz", [sys.executable, "-m", "benchmarks.embeddings"]
                # In a process of its own: a child's peak starts from its parent's.
                subprocess.run([*command, "write", corpus, str(size)], check=True)
                usage = os.wait4(subprocess.Popen([*command, "sample", corpus]).pid, 0)[2]
                print(f"{size:,} words of {suffix}: {usage.ru_maxrss / 1024:.0f} MiB, {usage.ru_utime:.0f} CPU seconds")


def write(path: str, words: int) -> None:
    """Save a gzipped corpus. A number starts every sentence, so that no two are the same."""
    is_text = path.endswith(".txt.gz")

    def after_number(tree: Tree) -> str:
        if is_text:
            return f" {sentence_of(tree).text}\n\n"
        rows = [(n, w.form, w.lemma, w.upos, w.xpos, "_", w.head + 2, w.relation) for n, w in enumerate(tree.words, 2)]
        lines = "".join("\t".join(map(str, [*row, "_", "_\n"])) for row in rows)
        return f"\t_\tNUM\tCD\t_\t0\troot\t_\t_\n{lines}\n"

    sentences = [(len(tree.words), after_number(tree)) for tree in wheel_trees()]
    with gzip.open(path, "wt", encoding="utf-8", compresslevel=1) as file:
        for number, (length, text) in enumerate(cycle(sentences)):
            file.write(f"{number}{text}" if is_text else f"1\t{number}{text}")
            if (words := words - length) <= 0:
                return


def sample(corpus: str) -> None:
    """Sample the paper's verbs, with no cache."""
    verbs = paper_verbs()
    found = sample_contexts(Corpus.named(corpus).occurrences(verbs.parts_of_speech), verbs)
    print(f"{len(found.studied):,} contexts of {sum(found.frequencies.values()):,} occurrences")


def untagged(treebank: Path) -> None:
    """Precision and recall against the treebank's tags, counting each sentence's verbs by lemma."""
    verbs = paper_verbs().parts_of_speech
    finder, tagged, found, both = Finder(verbs), 0, 0, 0
    for tree in Corpus.named(str(treebank)).trees():
        right = Counter(lemmas_in(tree, verbs, {}).values())
        guessed = Counter(context.word for context in finder.in_lines([sentence_of(tree).text]))
        tagged, found, both = tagged + right.total(), found + guessed.total(), both + (right & guessed).total()
    print(f"{tagged:,} tagged verbs; precision {both / found:.3f}, recall {both / tagged:.3f}")


if __name__ == "__main__":
    auto_cli([speed, memory, untagged, write, sample])
