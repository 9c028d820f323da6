"""Find a list's words in a corpus, one sentence at a time."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from sprl.data.conll import read_conllu
from sprl.data.spacing import sentence_of
from sprl.data.trees import Tree
from sprl.data.verbs_contexts import Context
from sprl.data.wheel import wheel_trees
from sprl.errors import SprlError
from sprl.progress import track

EWT = "ewt"

Source = str | Path  # EWT or a file


def sources_of(corpus: Sequence[str]) -> list[Source]:
    """What the user's names stand for. A folder stands for the corpus files in and under it."""
    sources: list[Source] = []
    for name in corpus:
        path = Path(name).expanduser()
        if name == EWT:
            sources.append(name)
        elif path.is_dir() and (found := sorted(path.resolve().rglob("*.conllu*"))):
            sources += found
        elif path.is_file():
            sources.append(path.resolve())
        else:
            raise SprlError(f"There is no corpus at {name}.")
    return list(dict.fromkeys(sources))


def occurrences(sources: Sequence[Source], parts_of_speech: Mapping[str, str]) -> Iterator[Context]:
    for source in sources:
        trees = read_conllu(source) if isinstance(source, Path) else wheel_trees()
        yield from _in_trees(track(trees, "Finding contexts"), parts_of_speech)


def _in_trees(trees: Iterable[Tree], parts_of_speech: Mapping[str, str]) -> Iterator[Context]:
    for tree in trees:
        found = [i for i, word in enumerate(tree.words) if parts_of_speech.get(word.lemma.lower()) == word.upos]
        if found:
            sentence = sentence_of(tree)
            yield from (Context(tree.words[index].lemma.lower(), sentence, index) for index in found)
