"""`sprl data`: look at the data without training."""

import json
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from sprl.data.example import Example
from sprl.data.phrases import phrase_text
from sprl.data.settings import DecompSettings
from sprl.errors import SprlError
from sprl.files import atomic
from sprl.progress import say


def stats(*, output: str | None = None, **settings: Any) -> None:
    """Count pairs by split, voice and position, as in the proto-role paper's Table 4, and what was left out.

    Args:
        output: A folder for counts.csv and provenance.json.
    """
    from sprl.cli.output import output_folder, print_table
    from sprl.data.counts import count_pairs, skipped_passives, table_4
    from sprl.data.decomp import load_decomp

    folder = output and output_folder(output, "data")
    rated = load_decomp(DecompSettings(**settings))
    counts = count_pairs(rated)
    if folder:
        from sprl.files import write_json
        from sprl.report.findings import write_table

        write_table(folder / "counts.csv", counts)
        write_json(folder / "provenance.json", rated.provenance)
    print(rated.provenance["protocol"], "\nPairs, with generated passives", sep="\n")
    print_table(table_4(counts, "pairs"))
    print("Ratings of one property, which is what the paper's table counts")
    print_table(table_4(counts, "ratings"))
    if not (skipped := skipped_passives(rated)).empty:
        print("Rated predicates that got no passive")
        print_table(skipped)
    print(*rated.provenance["notes"], sep="\n")


def export(*, output: str | None = None, **settings: Any) -> None:
    """Write every example as a line of JSON, which `sprl predict` can read.

    Args:
        output: A file to write instead of standard output.
    """
    from sprl.data.decomp import load_decomp

    chosen = DecompSettings(**settings)
    if output and not output.endswith(".jsonl"):  # no input does, so an earlier export can be replaced anywhere
        _check_not_input(output, chosen.folder, chosen.treebank)
    rated = load_decomp(chosen)
    records = (_record(example, split) for split, examples in rated.splits.items() for example in examples)
    _write_lines((json.dumps(record, ensure_ascii=False) for record in records), output)
    say("\n".join(rated.provenance["notes"]))


def passivize(file: str, *, output: str | None = None) -> None:
    """Print a passive sentence for each clause that has a safe one, and count the others by reason.

    Args:
        file: Parsed sentences in CoNLL-U, plain or gzipped, with UD v1 or v2 labels.
        output: A file to write instead of standard output.
    """
    from sprl.data import passives
    from sprl.data.conll import read_conllu
    from sprl.data.spacing import sentence_of

    if output:
        _check_not_input(output, file)
    verbs = 0
    skipped: Counter[str] = Counter()

    def sentences() -> Iterator[str]:
        nonlocal verbs
        for tree in read_conllu(Path(file).expanduser()):
            for verb in (index for index, word in enumerate(tree.words) if word.upos == "VERB"):
                verbs += 1
                try:
                    yield sentence_of(passives.passivize(tree, verb).tree).text
                except passives.NoPassive as refusal:
                    skipped[refusal.reason] += 1
        if not verbs:
            raise SprlError(f"{file} has no word whose UPOS, the fourth column, is VERB.")

    _write_lines(sentences(), output)
    say(f"Made passives of {verbs - skipped.total():,} of {verbs:,} verbs.")
    for reason, count in skipped.most_common():
        say(f"{count:>8,} skipped: {reason}")


def _record(example: Example, split: str) -> dict[str, Any]:
    sentence = example.sentence
    record: dict[str, Any] = {"id": example.id, "split": split, "sentence": sentence.text}
    for name, span in (("predicate", example.predicate), ("argument", example.argument)):
        start = sentence.start_of(span.start)
        record |= {name: phrase_text(sentence, span), f"{name}_start": start, f"{name}_words": list(span)}
    others = ("sentence_id", "source", "lemma", "voice", "position", "generated", "roles", "ratings")
    return record | {"words": sentence.words} | {name: getattr(example, name) for name in others}


def _check_not_input(output: str, *inputs: str | None) -> None:
    target = Path(output).expanduser().resolve()
    for given in filter(None, inputs):
        if target.is_file() and target.is_relative_to(Path(given).expanduser().resolve()):
            raise SprlError(f"--output {output} would replace input that is read from {given}. Name another file.")


def _write_lines(lines: Iterable[str], output: str | None) -> None:
    if output is None:
        sys.stdout.writelines(f"{line}\n" for line in lines)
        return
    if (target := Path(output).expanduser()).is_dir():
        raise SprlError(f"--output {output} is a folder. Name a file.")
    with atomic(target) as draft, draft.open("w", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in lines)


data = {"stats": stats, "export": export, "passivize": passivize}
