"""Penn Treebank brackets (Marcus et al., 1993), as in Treebank-3's `.mrg` files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from sprl.errors import SprlError

MAX_DEPTH = 200  # the Wall Street Journal's deepest tree has under 50 levels

_TOKEN = re.compile(r"\(\s*(?P<tag>[^\s()]+)\s+(?P<form>[^\s()]+)\s*\)|\(\s*(?P<label>[^\s()]*)|(?P<close>\))")


@dataclass(eq=False, slots=True)
class Node:
    category: str  # a word's Penn tag, or a phrase's label without its suffixes
    functions: frozenset[str] = frozenset()  # SBJ in NP-SBJ-1
    coindex: str | None = None  # 1 in NP-SBJ-1
    form: str | None = None  # None for a phrase
    children: list["Node"] = field(default_factory=list)
    parent: "Node | None" = field(default=None, repr=False)

    @property
    def is_trace(self) -> bool:
        return self.category == "-NONE-"

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def leaves(self) -> list["Node"]:
        """Words and traces, in order."""
        return [node for node in self.walk() if node.form is not None]

    def words(self) -> list["Node"]:
        return [leaf for leaf in self.leaves() if not leaf.is_trace]


def parse_brackets(text: str, name: str) -> list[Node]:
    """The trees of one file, without the unlabelled bracket around each."""
    top = Node("")
    open_nodes = [top]
    for token in _TOKEN.finditer(text):
        if token["close"]:
            open_nodes.pop()
        else:
            node = (
                Node(token["tag"].partition("|")[0], form=token["form"]) if token["form"] else _phrase(token["label"])
            )
            node.parent = open_nodes[-1]
            open_nodes[-1].children.append(node)
            if node.form is None:
                open_nodes.append(node)
        if not 0 < len(open_nodes) <= MAX_DEPTH:
            break
    if open_nodes != [top]:
        raise SprlError(f"{name}: the brackets of tree {len(top.children)} do not balance. Is the file whole?")
    trees = [tree.children[0] if not tree.category and len(tree.children) == 1 else tree for tree in top.children]
    for tree in trees:
        tree.parent = None
    return trees


def _phrase(label: str) -> Node:
    category, *suffixes = label.partition("=")[0].split("-")  # =1 marks gapping, which points at no trace
    coindex = next(filter(str.isdigit, suffixes), None)
    return Node(category.partition("|")[0], frozenset(filter(str.isalpha, suffixes)), coindex)
