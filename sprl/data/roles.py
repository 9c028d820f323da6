"""A verb's arguments and voice, and which words fill the four spans that attribution reports on."""

from collections.abc import Collection, Iterator

from sprl.data.example import ROLES
from sprl.data.inflection import word_set
from sprl.data.trees import ROOT, Tree

SUBJECTS = ("nsubj", "csubj")
NOMINAL_ARGUMENTS = ("nsubj", "obj", "iobj")  # the ones that Decomp V2 rates

_PART_OF_HEAD = {"det", "compound", "flat", "fixed", "nummod", "conj", "cc", "goeswith"}
_IN_NO_ROLE = {"case", "mark"}
# "By Friday", "by 3%" and "by mistake" name no agent.
_NOT_AGENTS = word_set(
    "monday tuesday wednesday thursday friday saturday sunday january february march april may june july august "
    "september october november december today tomorrow tonight noon midnight morning evening night day week month "
    "year year-end time end deadline then now am pm a.m. p.m. % percent way far mistake accident chance"
)


def is_passive(tree: Tree, verb: int) -> bool:
    word = tree.words[verb]
    if tree.children(verb, "aux:pass", "nsubj:pass", "csubj:pass") or word.feats.get("Voice") == "Pass":
        return True
    if word.xpos != "VBN" or word.head == ROOT or tree.children(verb, "aux", *SUBJECTS):
        return False
    # A bare participle modifies a noun, or shares the auxiliary of the verb that it is conjoined with.
    return word.base_relation == "acl" or (word.base_relation == "conj" and is_passive(tree, word.head))


def agents(tree: Tree, verb: int) -> list[int]:
    """The heads of a passive's by-phrases. UD v1, and some parsers, give them no label of their own."""
    if labelled := tree.children(verb, "obl:agent", "nmod:agent"):
        return labelled
    if not is_passive(tree, verb):
        return []
    return [
        head
        for head in tree.children(verb, "obl", "nmod")
        if any(tree.words[case].form.lower() == "by" for case in tree.children(head, "case"))
        and tree.words[head].form.lower() not in _NOT_AGENTS
        and tree.words[head].upos != "NUM"
    ]


def roles_of(tree: Tree, verb: int, argument: Collection[int]) -> dict[str, tuple[int, ...]]:
    """The words of each role, for the argument that consists of the given words. No word has two roles."""
    core = [*tree.children(verb, *SUBJECTS, *NOMINAL_ARGUMENTS), *agents(tree, verb)]
    # A span can take in words that lie in a gap of the argument. They are not the argument's.
    heads = [head for head in core if head in argument] or [i for i in argument if tree.words[i].head not in argument]
    roles = {index: role for head in heads for index, role in _inner_roles(tree, head) if index in argument}
    for head in set(core).difference(heads):
        for index, _ in _inner_roles(tree, head):
            roles.setdefault(index, "OTHER")
    for index in (verb, *tree.children(verb, "compound:prt")):
        if index not in argument:
            roles[index] = "PRED"
    return {name: tuple(sorted(i for i, role in roles.items() if role == name)) for name in ROLES}


def _inner_roles(tree: Tree, head: int) -> Iterator[tuple[int, str]]:
    """ARG or MOD for each word under `head` that is neither punctuation nor the phrase's own preposition."""
    nucleus, modifiers = [head], []
    for index in nucleus:
        for child in tree.children(index):
            word = tree.words[child]
            if word.base_relation in _PART_OF_HEAD or word.upos == "DET":  # UD v1 attaches "no" as a negator
                nucleus.append(child)
            elif word.base_relation not in _IN_NO_ROLE:
                modifiers += tree.subtree(child)
    for role, indices in (("ARG", nucleus), ("MOD", modifiers)):
        yield from ((index, role) for index in indices if index == head or not _is_punctuation(tree, index))


def _is_punctuation(tree: Tree, index: int) -> bool:
    return tree.words[index].upos == "PUNCT" or tree.words[index].relation == "punct"
