"""Which corpus a name stands for, and where a list's words occur in it, found one sentence at a time."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from sprl.data import corpora_bnc, corpora_datasets, corpora_text
from sprl.data.conll import read_conllu
from sprl.data.inflection import verb_tag
from sprl.data.spacing import sentence_of
from sprl.data.trees import Tree
from sprl.data.verbs_contexts import Context
from sprl.data.wheel import wheel_trees
from sprl.errors import SprlError
from sprl.files import open_text
from sprl.progress import say, track

EWT = "ewt"

# A folder stands for its files of the first format that it has, so a treebank's LICENSE.txt is not read as text.
_SUFFIXES = {"conllu": (".conllu", ".conll"), "bnc": (".xml",), "text": (".txt",)}


@dataclass(frozen=True)
class Corpus:
    name: str
    format: str  # EWT, "datasets" or a key of _SUFFIXES
    files: tuple[Path, ...] = ()

    @classmethod
    def named(cls, name: str) -> "Corpus":
        if name == EWT:
            if Path(EWT).exists():
                say(f"The corpus {EWT} is EWT 1.2 from Decomp. For your own folder of that name, write ./{EWT}.")
            return cls(EWT, EWT)
        on_hub = name.startswith(corpora_datasets.PREFIX)
        path = corpora_datasets.location(name) if on_hub else Path(name).expanduser()
        if on_hub or corpora_datasets.is_saved(path):
            return cls(name, "datasets", _files(path))
        if not name.strip() or not path.exists():
            raise SprlError(f"There is no corpus at {name!r}. Name {EWT}, a file, a folder or hf:DATASET.")
        files = _files(path)
        for its_format, suffixes in _SUFFIXES.items():
            if found := tuple(file for file in files if file.name.lower().removesuffix(".gz").endswith(suffixes)):
                return cls(name, its_format, found)
        raise SprlError(f"{name} is not, and does not hold, a .conllu, .xml (BNC) or .txt file, plain or gzipped.")

    def trees(self) -> Iterator[Tree]:
        if self.format == EWT:
            return wheel_trees()
        if self.format != "conllu":
            raise SprlError(f"{self.name} is not parsed. Tense pairs are built from CoNLL-U, or read from `pairs`.")
        return (tree for file in self.files for tree in read_conllu(file))

    def occurrences(self, parts_of_speech: Mapping[str, str]) -> Iterator[Context]:
        if self.format in (EWT, "conllu"):
            yield from _in_trees(self.trees(), parts_of_speech)
        elif self.format == "datasets":
            yield from corpora_datasets.occurrences(self.name, parts_of_speech)
        else:
            finder = corpora_text.Finder(parts_of_speech) if self.format == "text" else None
            for path in self.files:
                with open_text(path) as file:
                    if finder:
                        yield from finder.in_lines(corpora_text.lines_of(file, path))
                    else:
                        yield from corpora_bnc.occurrences(file, path, parts_of_speech)


def corpora_named(names: Sequence[str]) -> list[Corpus]:
    corpora = [Corpus.named(name) for name in names]
    files = [file for corpus in corpora for file in corpus.files if corpus.format != "datasets"]
    if not corpora or len(set(files)) < len(files) or len(set(corpora)) < len(corpora):
        raise SprlError(f"Name at least one corpus, and each file once, not {list(names)}.")
    return corpora


def occurrences(corpora: Sequence[Corpus], parts_of_speech: Mapping[str, str]) -> Iterator[Context]:
    return track((found for corpus in corpora for found in corpus.occurrences(parts_of_speech)), "Finding contexts")


def lemmas_in(tree: Tree, parts_of_speech: Mapping[str, str], forms: Mapping[str, list[str]]) -> dict[int, str]:
    """The list's words in a tree, by index. Where no word has a lemma of its own, inflected `forms` stand in."""
    lemmas = [word.lemma.lower() for word in tree.words]
    if all(lemma == word.form.lower() for lemma, word in zip(lemmas, tree.words, strict=True)):
        lemmas = [
            lemma if verb_tag(word) in ("VB", "VBP") else forms.get(lemma, [lemma])[0]  # "to found" is not "find"
            for lemma, word in zip(lemmas, tree.words, strict=True)
        ]
    return {i: lemma for i, lemma in enumerate(lemmas) if parts_of_speech.get(lemma) == tree.words[i].upos}


def _in_trees(trees: Iterable[Tree], parts_of_speech: Mapping[str, str]) -> Iterator[Context]:
    forms = corpora_text.words_by_form(parts_of_speech)
    for tree in trees:
        if found := lemmas_in(tree, parts_of_speech, forms):
            sentence = sentence_of(tree)
            yield from (Context(word, sentence, index) for index, word in found.items())


def _files(path: Path) -> tuple[Path, ...]:
    found = sorted(path.rglob("*")) if path.is_dir() else [path]
    return tuple(file.resolve() for file in found if file.is_file() and not file.name.startswith("."))
