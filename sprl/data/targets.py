"""The pairs of one sentence that a user wants explained, with as many of their roles as can be known."""

from collections.abc import Sequence
from dataclasses import replace

from sprl.data.conll import read_conllu
from sprl.data.example import Example
from sprl.data.pairs import examples_in
from sprl.data.phrases import example_from_phrases, find_phrase, phrase_text, split_words
from sprl.data.plain_text import parse_text
from sprl.data.trees import Tree
from sprl.errors import SprlError


def named_pairs(
    sentence: str,
    predicate: str,
    arguments: Sequence[str],
    modifiers: Sequence[str] = (),
    predicate_start: int | None = None,
    argument_starts: Sequence[int] = (),
) -> list[Example]:
    """An example for each argument. `modifiers` are its MOD, and the other arguments its OTHER."""
    if len(argument_starts) not in (0, len(arguments)):
        raise SprlError("Give an argument_start for every argument, or for none.")
    starts: Sequence[int | None] = argument_starts or [None] * len(arguments)
    phrases = list(zip(arguments, starts, strict=True))
    examples = [
        example_from_phrases(sentence, predicate, argument, predicate_start, start, beside=phrases)
        for argument, start in phrases
    ]
    inside = [word for example in examples for word in example.argument]
    if len(set(inside)) < len(inside):
        raise SprlError("The arguments overlap each other.")
    modifying: set[int] = set()
    for phrase in modifiers:
        places = [place for place in find_phrase(examples[0].sentence.words, phrase) if set(place) <= set(inside)]
        if len(places) != 1:
            raise SprlError(f"The modifier {phrase!r} must be inside an argument once, and is {len(places)} times.")
        modifying.update(places[0])

    def with_roles(example: Example) -> Example:
        own = set(example.argument)
        if own <= modifying:
            raise SprlError("An argument needs a word that is not a modifier.")
        roles = {"ARG": own - modifying, "MOD": own & modifying, "OTHER": set(inside) - own}
        return replace(example, roles={**example.roles, **{role: tuple(sorted(roles[role])) for role in roles}})

    return list(map(with_roles, examples))


def parsed_pairs(sentence: str, parse: str, predicate: str | None, arguments: Sequence[str]) -> list[Example]:
    """The pairs in the sentence's tree, or those of them that have this predicate and hold one of these phrases."""
    found = [example for tree in _trees(sentence, parse) for example in examples_in(tree)]

    def holds(example: Example, words: Sequence[int], phrase: str) -> bool:
        return bool(find_phrase(split_words(phrase_text(example.sentence, words)).words, phrase))

    of_verb = [e for e in found if predicate is None or holds(e, sorted({*e.predicate, *e.roles["PRED"]}), predicate)]
    matches = [[e for e in of_verb if holds(e, e.argument, phrase)] for phrase in arguments] or [of_verb]
    if not all(matches):
        listed = "; ".join(
            f"{phrase_text(e.sentence, e.predicate)}, {phrase_text(e.sentence, e.argument)}" for e in found
        )
        raise SprlError(f"The parse has no such pair. Its predicates and arguments are: {listed or 'none'}.")
    return [example for example in of_verb if any(example in match for match in matches)]


def _trees(sentence: str, parse: str) -> list[Tree]:
    if parse == "spacy":
        return parse_text(" ".join(sentence.split()))
    letters = "".join(sentence.split())
    for tree in read_conllu(parse):
        if "".join("".join(word.form for word in tree.words).split()) == letters:
            return [tree]
    raise SprlError(f"{parse} has no tree with exactly this sentence's words.")
