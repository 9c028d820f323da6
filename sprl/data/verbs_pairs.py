"""Sentences in the simple past beside the same sentences in the past progressive."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import chain, zip_longest

from sprl.data.corpora import lemmas_in
from sprl.data.corpora_text import words_by_form
from sprl.data.progressive import Unsuitable, is_simple_past, progressive_pair
from sprl.data.trees import Tree
from sprl.data.verbs import Scale
from sprl.data.verbs_contexts import Context, Sample
from sprl.errors import SprlError

TELIC, ATELIC = "telic", "atelic"
MIN_VERBS = 2  # in a class


@dataclass(frozen=True, slots=True)
class TensePair:
    group: str  # TELIC or ATELIC
    simple: Context
    progressive: Context  # points at the participle, not at its auxiliary

    @property
    def verb(self) -> str:
        return self.simple.word


@dataclass(frozen=True)
class TensePairs:
    pairs: list[TensePair]
    skipped: Mapping[str, int] = field(default_factory=dict)  # simple pasts that gave no pair, by reason

    def checked(self, source: str) -> "TensePairs":
        for group in (TELIC, ATELIC):
            if (verbs := len({pair.verb for pair in self.pairs if pair.group == group})) < MIN_VERBS:
                raise SprlError(
                    f"{source} has pairs for {verbs} {group} verbs, and the tests need {MIN_VERBS} or more."
                )
        return self


def build_pairs(
    trees: Iterable[Tree], telicity: Scale, per_verb: int = 5, per_class: int = 100, seed: int = 0
) -> TensePairs:
    """A seeded sample in one pass. A class's places go round its verbs in turn, so that it has as many as possible."""
    groups = dict.fromkeys(telicity.high.words, TELIC) | dict.fromkeys(telicity.low.words, ATELIC)
    verbs = dict.fromkeys(groups, "VERB")
    forms = words_by_form(verbs)
    samples: dict[str, Sample[TensePair]] = defaultdict(lambda: Sample(per_verb, seed))
    skipped: Counter[str] = Counter()
    for tree in trees:
        for index, verb in lemmas_in(tree, verbs, forms).items():
            if not is_simple_past(tree, index):
                continue
            try:
                simple, progressive = progressive_pair(tree, index, verb)
            except Unsuitable as reason:
                skipped[str(reason)] += 1
            else:
                samples[verb].offer(f"{index} {simple.sentence.text}", TensePair(groups[verb], simple, progressive))

    pairs = []
    for group in (TELIC, ATELIC):
        members = sorted(verb for verb in samples if groups[verb] == group)
        random.Random(seed).shuffle(members)
        in_turn = chain.from_iterable(zip_longest(*(samples[verb].items for verb in members)))
        pairs += sorted([pair for pair in in_turn if pair][:per_class], key=lambda pair: pair.verb)
    return TensePairs(pairs, dict(skipped.most_common()))
