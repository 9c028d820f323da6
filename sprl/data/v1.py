"""Decomp V1 (Reisinger et al., 2015): a table of ratings that points into the Penn Treebank."""

import re
import zlib
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from sprl.data.inflection import verb_forms
from sprl.data.originals import V1_RATINGS, find_texts, rating, tsv_rows
from sprl.data.pairs import Pair, Release
from sprl.data.ptb import Node, parse_brackets
from sprl.data.ptb_dependencies import to_dependencies
from sprl.data.trees import Tree
from sprl.data.uds import SPLIT_NAMES
from sprl.errors import SprlError
from sprl.progress import track

NOT_COVERED = "the sentence is not in the treebank"
MISFIT = "the pair does not fit the treebank's tree"
MAX_MISFIT_SHARE = 0.05  # past this, the trees are not the ones that were rated

_COLUMNS = ("Sentence.ID", "Pred.Token", "Arg.Pos", "Split", "Roleset", "Gram.Func", "Property", "Response")
_POINTER = re.compile(r"(\d{4})_(\d+) (\d+) (\d+:\d+(?:,\d+:\d+)*) (train|dev|test)")


@dataclass
class _Rated:
    tree_number: int
    verb_leaf: int  # leaves are counted from 0, with traces
    pieces: str  # "leaf:height", joined by commas
    split: str
    lemma: str
    is_subject: bool
    ratings: dict[str, tuple[int, ...]] = field(default_factory=dict)


def read_treebank(place: str) -> dict[str, str]:
    """The text of each Wall Street Journal file, by name."""
    texts: dict[str, str] = {}
    for name, text in find_texts(Path(place).expanduser(), r"wsj_\d{4}\.mrg"):
        if texts.setdefault(name, text).split() != text.split():
            raise SprlError(f"{place} has two different files named {name}. Set `treebank` to the folder of one.")
    if not texts:
        raise SprlError(
            f"{place} has no file like wsj_0001.mrg. `treebank` should hold Treebank-3's parsed/mrg/wsj, "
            "or the corpora/treebank/combined of NLTK's sample."
        )
    return texts


def read_v1(table: str, treebank: Mapping[str, str], by_sentence: bool) -> Release:
    release = Release("v1")
    for name, rated_pairs in track(_by_file(table).items(), "Reading the Treebank"):
        if name not in treebank:
            release.dropped[NOT_COVERED] += len(rated_pairs)
            continue
        roots = parse_brackets(treebank[name], name)
        for rated in rated_pairs.values():
            found = _resolve(rated, roots, name)
            if isinstance(found, str):
                release.dropped[found] += 1
            else:
                release.pairs.append(replace(found, split=_split_of(found.tree)) if by_sentence else found)
    covered = len(release.pairs) + release.dropped.total() - release.dropped[NOT_COVERED]
    if release.dropped[MISFIT] > MAX_MISFIT_SHARE * covered:
        raise SprlError(
            f"{release.dropped[MISFIT]:,} of {covered:,} V1 pairs do not fit the treebank's trees. V1 needs them as "
            "Treebank-3 has them, in order and with their -NONE- traces."
        )
    return release


def _by_file(table: str) -> dict[str, dict[str, _Rated]]:
    files: dict[str, dict[str, _Rated]] = defaultdict(dict)
    for line, (*place, roleset, function, property_, response) in tsv_rows(table, V1_RATINGS.name, _COLUMNS):
        if not (pointer := _POINTER.fullmatch(" ".join(place))):
            raise SprlError(f"{V1_RATINGS.name}, line {line}: {' '.join(place)!r} is not like '0003_21 4 0:1 train'.")
        file, tree, verb, pieces, split = pointer.groups()
        pairs = files[f"wsj_{file}.mrg"]
        if pointer[0] not in pairs:
            lemma = roleset.partition(".")[0]
            pairs[pointer[0]] = _Rated(int(tree), int(verb), pieces, SPLIT_NAMES[split], lemma, function == "subj")
        name = "change_of_possession" if property_ == "changes_possession" else property_
        ratings = pairs[pointer[0]].ratings
        ratings[name] = ratings.get(name, ()) + rating(response, V1_RATINGS.name, line)
    return files


def _resolve(rated: _Rated, roots: list[Node], file: str) -> Pair | str:
    """The pair, or the reason to drop it."""
    try:
        root = roots[rated.tree_number]
        leaves = root.leaves()
        predicate = leaves[rated.verb_leaf]
        pieces = [_climb(leaves, *map(int, piece.split(":"))) for piece in rated.pieces.split(",")]
    except IndexError:
        return MISFIT
    if not _is_form_of(str(predicate.form).lower(), rated.lemma):
        return MISFIT

    words = root.words()
    verb = words.index(predicate)
    argument = tuple(sorted({words.index(word) for piece in pieces for word in piece.words()}))
    if not argument:
        return "the argument is a trace"
    tree = to_dependencies(root, f"{file.removesuffix('.mrg')}-{rated.tree_number}")
    if any(tree.words[i].upos != "PUNCT" for i in range(argument[0], argument[-1]) if i not in argument):
        return "the argument is in separate pieces"

    tree = Tree(tree.id, (*tree.words[:verb], replace(tree.words[verb], lemma=rated.lemma), *tree.words[verb + 1 :]))
    is_subject = rated.is_subject or any(head in argument for head in tree.children(verb, "nsubj"))
    return Pair(tree, verb, argument, "subject" if is_subject else "object", rated.split, rated.ratings)


def _climb(leaves: list[Node], leaf: int, height: int) -> Node:
    node = leaves[leaf]
    for _ in range(height):
        if node.parent is None:
            raise IndexError(height)
        node = node.parent
    return node


def _is_form_of(form: str, lemma: str) -> bool:
    """Spelling is a better check than the tag: the Treebank tags some of PropBank's verbs as nouns."""
    return form.startswith(lemma[:3]) or any(form in forms for forms in verb_forms(lemma).values())


def _split_of(tree: Tree) -> str:
    """80, 10 and 10%. Going by the text keeps repeated sentences together, and does not depend on the coverage."""
    tenth = zlib.crc32(" ".join(word.form for word in tree.words).encode()) % 10
    return {8: "validation", 9: "test"}.get(tenth, "train")
