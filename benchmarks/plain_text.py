"""How many of a treebank's pairs `sprl predict` finds in the same sentences as plain text.

python -m benchmarks.plain_text en_ewt-ud-test.conllu
"""

import sys
from collections.abc import Iterable

from sprl.data.conll import read_conllu
from sprl.data.pairs import examples_in
from sprl.data.phrases import phrase_text
from sprl.data.plain_text import parse_text
from sprl.data.spacing import sentence_of
from sprl.data.trees import Tree


def pairs(trees: Iterable[Tree]) -> set[tuple[str, ...]]:
    return {
        (phrase_text(e.sentence, e.predicate), phrase_text(e.sentence, e.argument), e.voice, e.position)
        for tree in trees
        for e in examples_in(tree)
    }


def main(treebank: str) -> None:
    wanted = found = right = 0
    for tree in read_conllu(treebank):
        gold, parsed = pairs([tree]), pairs(parse_text(sentence_of(tree).text))
        wanted, found, right = wanted + len(gold), found + len(parsed), right + len(gold & parsed)
    print(f"{wanted:,} pairs in the treebank: precision {right / found:.1%}, recall {right / wanted:.1%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
