"""From the readers' pairs to three splits of examples, with passives, and an account of what was left out."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sprl.data.example import SPLITS, Example, RatedData
from sprl.data.pairs import Pair, Release, passive_example, rated_example
from sprl.data.passives import NoPassive, passivize
from sprl.progress import track

Splits = dict[str, list[Example]]


def assemble(releases: Sequence[Release], properties: tuple[str, ...], passives: bool) -> RatedData:
    """The provenance has an account of each source, and notes that sum them up."""
    splits: Splits = {split: [] for split in SPLITS}
    accounts = {release.source: _add_release(release, splits, properties, passives) for release in releases}
    notes = [note for source, account in accounts.items() for note in _notes(source.upper(), account)]
    counts = {split: len(examples) for split, examples in splits.items()}
    return RatedData(splits, properties, {"examples": counts, "sources": accounts, "notes": notes})


def _add_release(release: Release, splits: Splits, properties: tuple[str, ...], passives: bool) -> dict[str, Any]:
    dropped = release.dropped.copy()
    clauses: dict[tuple[str, int], list[tuple[Pair, Example]]] = defaultdict(list)
    for pair in sorted(release.pairs, key=lambda pair: (pair.tree.id, pair.verb, pair.argument)):
        ratings = {name: given for name in properties if (given := pair.ratings.get(name))}
        if pair.surrounds_predicate:
            dropped["the argument's span holds the predicate"] += 1
        elif not ratings:
            dropped["no ratings"] += 1
        else:
            example = rated_example(replace(pair, ratings=ratings), release.source)
            splits[pair.split].append(example)
            clauses[pair.tree.id, pair.verb].append((pair, example))

    kept = [rated for clause in clauses.values() for rated in clause]
    in_train = {example.sentence.words for pair, example in kept if pair.split == "train"}
    leaks = Counter(pair.split for pair, example in kept if example.sentence.words in in_train)
    return {
        "released": len(kept) + dropped.total(),
        "kept": {split: sum(pair.split == split for pair, _ in kept) for split in SPLITS},
        "dropped": dict(dropped.most_common()),
        "sentence_in_train": {split: leaks[split] for split in ("validation", "test")},
        "passives": _add_passives(list(clauses.values()), splits) if passives else None,
    }


def _add_passives(clauses: list[list[tuple[Pair, Example]]], splits: Splits) -> dict[str, Any]:
    made, transitive, transitive_made, pairs = 0, 0, 0, 0
    skipped: Counter[str] = Counter()
    for clause in track(clauses, "Making passives"):
        is_transitive = {"nsubj", "obj"} <= {relation for pair, _ in clause for relation in _relations(pair)}
        transitive += is_transitive
        try:
            examples = _passives(clause)
        except NoPassive as refusal:
            skipped[refusal.reason] += 1
            continue
        for (pair, _), example in zip(clause, examples, strict=True):
            splits[pair.split].append(example)
        made, transitive_made, pairs = made + 1, transitive_made + is_transitive, pairs + len(examples)
    return {
        "predicates": len(clauses),
        "made": made,
        "pairs": pairs,
        "skipped": dict(skipped.most_common()),
        "rated_subject_and_object": {"predicates": transitive, "made": transitive_made},
    }


def _passives(clause: list[tuple[Pair, Example]]) -> list[Example]:
    first, _ = clause[0]
    passive = passivize(first.tree, first.verb)
    # V1 can rate a subject that belongs to another clause, which the passive would leave where it is.
    if any((pair.position == "subject") != ("nsubj" in _relations(pair)) for pair, _ in clause):
        raise NoPassive("the rated subject is not the clause's own")
    examples = [passive_example(example, passive.tree, passive.moved) for _, example in clause]
    if None in examples:
        raise NoPassive("a rated argument would come apart")
    return [example for example in examples if example]


def _relations(pair: Pair) -> set[str]:
    return {pair.tree.words[head].relation for head in pair.tree.children(pair.verb) if head in pair.argument}


def _notes(name: str, account: dict[str, Any]) -> list[str]:
    kept, leaks = account["kept"], account["sentence_in_train"]
    by_split = ", ".join(f"{count:,} {split}" for split, count in kept.items())
    note = f"{name}: {sum(kept.values()):,} of {account['released']:,} pairs ({by_split})"
    if passives := account["passives"]:
        note += f", and {passives['pairs']:,} more in {passives['made']:,} generated passives"
    notes = [f"{note}."]
    if account["dropped"]:
        notes.append(f"{name} pairs left out: {'; '.join(f'{why} ({n:,})' for why, n in account['dropped'].items())}.")
    if any(leaks.values()):
        notes.append(
            f"{name} leaks: {leaks['test']:,} of {kept['test']:,} test pairs and {leaks['validation']:,} of "
            f"{kept['validation']:,} validation pairs have their sentence in train."
        )
    return notes
