"""Decomp V2 as the wheel restates it, in Universal Decompositional Semantics 2.0 (White et al., 2020)."""

import io
import json
import zipfile
from collections.abc import Iterable
from typing import Any

from sprl.data.pairs import Pair, Release, span_of
from sprl.data.roles import NOMINAL_ARGUMENTS
from sprl.data.trees import Tree
from sprl.data.wheel import wheel_member, wheel_trees

SPLIT_NAMES = {"train": "train", "dev": "validation", "test": "test"}

_RELATIVE_PRONOUNS = {"that", "which", "who", "whom"}


def read_wheel() -> Release:
    with zipfile.ZipFile(io.BytesIO(wheel_member("protoroles.zip"))) as archive:
        graphs = json.loads(archive.read("protoroles.json"), object_hook=_ratings_only)["data"]
    return read_graphs(graphs, wheel_trees())


def _ratings_only(node: dict[str, Any]) -> Any:
    """Shrink each property to its ratings while the JSON is decoded. UDS counts them from 0."""
    values = node.get("value", {}).values()
    return tuple(value + 1 for value in values) if values and all(isinstance(v, int) for v in values) else node


def read_graphs(graphs: dict[str, Any], trees: Iterable[Tree]) -> Release:
    """`graphs` maps a tree's id to its edges, named like `...-pred-4%%...-arg-6` after their head words."""
    release = Release("v2")
    for tree in trees:
        for edge, layers in graphs.get(tree.id, {}).items():
            if "location" in layers["protoroles"]:  # an adjunct, rated on other properties
                continue
            verb, named = (int(node.rpartition("-")[2]) - 1 for node in edge.split("%%"))
            if (head := _own_argument(tree, verb, named)) is None:
                release.dropped["the argument does not depend on the predicate"] += 1
                continue
            position = "subject" if tree.words[head].base_relation == "nsubj" else "object"
            split = SPLIT_NAMES[tree.id.split("-")[1]]
            release.pairs.append(Pair(tree, verb, span_of(tree, head), position, split, layers["protoroles"]))
    return release


def _own_argument(tree: Tree, verb: int, named: int) -> int | None:
    """In "the dog that barked", UDS names the antecedent, but the raters were shown the relative pronoun."""
    arguments = tree.children(verb, *NOMINAL_ARGUMENTS)
    if named in arguments:
        return named
    pronouns = [head for head in arguments if tree.words[head].form.lower() in _RELATIVE_PRONOUNS]
    wh_words = [head for head in arguments if tree.words[head].xpos in ("WDT", "WP")]
    return next(iter(wh_words + pronouns), None) if tree.words[verb].head == named else None
