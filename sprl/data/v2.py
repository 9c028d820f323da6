"""The original Decomp V2 (White et al., 2016): a table of ratings that points into EWT 1.2."""

import html
from collections.abc import Mapping

from sprl.data.conll import parse_conllu
from sprl.data.originals import EWT, V2_RATINGS, rating, tsv_rows
from sprl.data.pairs import Pair, Release
from sprl.data.trees import Tree
from sprl.data.uds import SPLIT_NAMES
from sprl.errors import SprlError

_PAIR_COLUMNS = ("Sentence.ID", "Pred.Token", "Arg.Tokens.Begin", "Arg.Tokens.End", "Gram.Func", "Arg.Phrase")


def read_v2(texts: Mapping[str, str], bulkfiltered: bool) -> Release:
    """`texts` holds the table and EWT's three files, by name. Pilots are left out: most repeat later pairs."""
    name = V2_RATINGS.name
    datasets = ("bulkfiltered",) if bulkfiltered else ("bulkfiltered", "bulkunfiltered")
    ratings: dict[tuple[str, ...], dict[str, tuple[int, ...]]] = {}
    columns = ("Dataset", "Property", "Response", *_PAIR_COLUMNS)
    for line, (dataset, property_, response, *pair) in tsv_rows(texts[name], name, columns):
        if dataset in datasets:
            given = ratings.setdefault(tuple(pair), {})
            given[property_] = given.get(property_, ()) + rating(response, name, line)

    rated_sentences = {pair[0] for pair in ratings}
    trees: dict[str, tuple[Tree, str]] = {}
    for file, (ud_split, split) in zip(EWT, SPLIT_NAMES.items(), strict=True):
        for number, tree in enumerate(parse_conllu(texts[file.name].split("\n"), file.name), 1):
            if f"{file.name} {number}" in rated_sentences:
                trees[f"{file.name} {number}"] = Tree(f"ewt-{ud_split}-{number}", tree.words), split

    release = Release("v2")
    for (sentence, *indices, function, phrase), given in ratings.items():
        if not all(map(str.isdecimal, indices)):
            raise SprlError(f"{name}: a pair in {sentence} has the word numbers {indices}, which are not all numbers.")
        if sentence not in trees:
            raise _mismatch(f"it rates the sentence {sentence!r}, which these files lack")
        tree, split = trees[sentence]
        verb, first, last = map(int, indices)
        found = " ".join(word.form for word in tree.words[first : last + 1])
        if found.lower() != html.unescape(phrase).lower() or not first <= last < len(tree.words) > verb:
            raise _mismatch(f"in {sentence} it rates {html.unescape(phrase)!r}, where these files have {found!r}")
        if not any(first <= head <= last for head in tree.children(verb)):
            release.dropped["the argument does not depend on the predicate"] += 1
            continue
        position = "subject" if function.startswith("nsubj") else "object"
        release.pairs.append(Pair(tree, verb, tuple(range(first, last + 1)), position, split, given))
    return release


def _mismatch(evidence: str) -> SprlError:
    return SprlError(f"Decomp V2 needs release 1.2 of EWT, and these trees are of another release: {evidence}.")
