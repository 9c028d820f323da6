"""From a predicate and an argument in a tree to an `Example`, in the sentence's own voice and in the passive."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace

from sprl.data.example import PASSIVE_SUFFIX, Example, Sentence
from sprl.data.roles import NOMINAL_ARGUMENTS, SUBJECTS, agents, is_passive, roles_of
from sprl.data.spacing import sentence_of
from sprl.data.trees import Tree

Ratings = Mapping[str, tuple[int, ...]]


@dataclass(frozen=True)
class Pair:
    """A rated predicate and argument, still tied to their tree."""

    tree: Tree
    verb: int
    argument: tuple[int, ...]  # its words, in order
    position: str
    split: str
    ratings: Ratings

    @property
    def surrounds_predicate(self) -> bool:
        """If so, there is no place for the argument's markers."""
        return self.argument[0] <= self.verb <= self.argument[-1]


@dataclass
class Release:
    """What a reader found in one version of Decomp."""

    source: str  # as in `Example.source`
    pairs: list[Pair] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)  # pairs, by reason


def span_of(tree: Tree, head: int) -> tuple[int, ...]:
    """An argument as Decomp V2 delimits it: from the first to the last word under its head."""
    words = tree.subtree(head)
    return tuple(range(words[0], words[-1] + 1))


def examples_in(tree: Tree) -> Iterator[Example]:
    """Every verb with each of its own nominal subjects, objects and agents, unrated and in sentence order."""
    sentence = sentence_of(tree)
    for verb, word in enumerate(tree.words):
        if word.upos != "VERB":
            continue
        for head in sorted(tree.children(verb, *NOMINAL_ARGUMENTS) + agents(tree, verb)):
            # Of "a man came who ...", mark the part that holds the head.
            near_side = [index for index in tree.subtree(head) if (index < verb) == (head < verb)]
            position = "subject" if tree.words[head].base_relation in SUBJECTS else "object"
            yield _example(tree, sentence, verb, range(near_side[0], near_side[-1] + 1), position)


def rated_example(pair: Pair, source: str) -> Example:
    example = _example(pair.tree, sentence_of(pair.tree), pair.verb, pair.argument, pair.position)
    return _one_full_stop(replace(example, ratings=pair.ratings, source=source))


def passive_example(active: Example, tree: Tree, moved: Mapping[int, int]) -> Example | None:
    """`active` in the passive `tree`, whose words came from where `moved` says. None if the argument came apart."""
    verb = moved[active.predicate.start]
    roles = {role: tuple(sorted(moved[i] for i in words if i in moved)) for role, words in active.roles.items()}
    own = roles["ARG"] + roles["MOD"]
    if not own:
        return None
    start, stop = min(own), max(own) + 1
    # Its quotes, brackets and preposition stay inside the markers, unless the move left them behind.
    followed = {moved[index] for index in active.argument if index in moved}
    while start - 1 in followed:
        start -= 1
    while stop in followed:
        stop += 1
    if any(start <= index < stop for index in roles["PRED"] + roles["OTHER"]):
        return None
    is_subject = any(head in own for head in tree.children(verb, *SUBJECTS))
    passive = replace(
        active,
        sentence=sentence_of(tree),
        predicate=range(verb, verb + 1),
        argument=range(start, stop),
        roles=roles,
        id=active.id + PASSIVE_SUFFIX,
        voice="passive",
        position="subject" if is_subject else "object",
        generated=True,
    )
    return _one_full_stop(passive)


def _one_full_stop(example: Example) -> Example:
    """People end a sentence on "Corp." with one full stop, where a treebank has two."""
    words, spaces = example.sentence.words, example.sentence.space_before
    is_doubled = len(words) > 1 and words[-1] == "." and words[-2].endswith(".") and not spaces[-1]
    if is_doubled and example.argument.stop < len(words):
        return replace(example, sentence=Sentence(words[:-1], spaces[:-1]))
    return example


def _example(tree: Tree, sentence: Sentence, verb: int, argument: Collection[int], position: str) -> Example:
    start, stop = min(argument), max(argument) + 1
    # An agent's "by" stays outside the markers, in the treebanks' passives as in the generated ones.
    if stop - start > 1 and any(start in tree.children(agent, "case") for agent in agents(tree, verb)):
        start += 1
    return Example(
        sentence,
        predicate=range(verb, verb + 1),
        argument=range(start, stop),
        roles=roles_of(tree, verb, argument),
        id=f"{tree.id}/{verb + 1}/{min(argument) + 1}-{stop}",  # words are counted from 1, as in CoNLL-U
        sentence_id=tree.id,
        lemma=tree.words[verb].lemma,
        voice="passive" if is_passive(tree, verb) else "active",
        position=position,
    )
