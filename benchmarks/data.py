"""How right the prepared data are.

python -m benchmarks.data sources [--folder FOLDER]    the wheel's pairs beside the original release's
python -m benchmarks.data spacing FILE.conllu          the rules of spacing beside a treebank's own record
python -m benchmarks.data passives TREEBANK            how many clauses with a subject and an object get a passive
"""

from contextlib import suppress
from dataclasses import replace

from jsonargparse import auto_cli

from sprl.data.conll import read_conllu
from sprl.data.corpora import Corpus
from sprl.data.originals import EWT, V2_RATINGS, read_published
from sprl.data.pairs import Release
from sprl.data.passives import NoPassive, passivize
from sprl.data.spacing import sentence_of
from sprl.data.trees import Tree
from sprl.data.uds import read_wheel
from sprl.data.v2 import read_v2


def sources(folder: str | None = None) -> None:
    def ratings(release: Release) -> dict[tuple, dict[str, list[int]]]:
        return {
            (pair.tree.id, pair.verb, pair.argument): {name: sorted(given) for name, given in pair.ratings.items()}
            for pair in release.pairs
        }

    texts = {file.name: read_published(file, folder) for file in (V2_RATINGS, *EWT)}
    wheel, original = ratings(read_wheel()), ratings(read_v2(texts, bulkfiltered=False))
    alike = sum(original.get(pair) == given for pair, given in wheel.items())
    print(f"{len(wheel):,} pairs: {len(wheel.keys() & original):,} with the same span, {alike:,} with the same ratings")


def spacing(file: str) -> None:
    recorded, guessed = [], []
    for tree in read_conllu(file):
        recorded.append([word.space_after is not False for word in tree.words[:-1]])
        blank = Tree(tree.id, tuple(replace(word, space_after=None) for word in tree.words))
        guessed.append(list(sentence_of(blank).space_before[1:]))
    gaps = [pair for both in zip(recorded, guessed, strict=True) for pair in zip(*both, strict=True)]
    print(f"{sum(a == b for a, b in gaps) / len(gaps):.1%} of {len(gaps):,} gaps are right")
    print(f"{sum(map(list.__eq__, recorded, guessed)) / len(recorded):.1%} of sentences are right")
    print(f"{sum(a for a, _ in gaps) / len(gaps):.1%} of gaps hold a space")


def passives(treebank: str) -> None:
    clauses = made = 0
    for tree in Corpus.named(treebank).trees():
        for verb, word in enumerate(tree.words):
            if word.upos == "VERB" and tree.children(verb, "nsubj") and tree.children(verb, "obj"):
                clauses += 1
                with suppress(NoPassive):
                    made += bool(passivize(tree, verb))
    print(f"{made:,} of {clauses:,} clauses ({made / clauses:.1%})")


if __name__ == "__main__":
    auto_cli([sources, spacing, passives])
