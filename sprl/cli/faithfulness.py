"""`sprl faithfulness`."""

from typing import Literal

from sprl.cli.output import deliver, output_folder
from sprl.errors import SprlError
from sprl.studies.faithfulness_protocol import MEASURES, METHODS, PERTURBATIONS, Protocol

MAX_WORDS = 256  # the work grows with the square of a sentence's length


def faithfulness(
    model: str,
    *,
    sentences: str | None = None,
    split: Literal["validation", "test"] = "validation",
    items: int = 100,
    slow_items: int = 20,
    properties: list[str] | None = None,
    shortest: int = 5,
    longest: int = 20,
    methods: tuple[str, ...] = METHODS,
    perturbations: tuple[str, ...] = PERTURBATIONS,
    measures: tuple[str, ...] = MEASURES,
    seed: int = 0,
    output: str | None = None,
) -> None:
    """Test whether the words that each attribution method ranks highest really decide a model's answers.

    Args:
        model: A run, or the hub name or folder of a classifier.
        sentences: A table with a `sentence` column and, for a run, `predicate` and `argument`. A run has its own.
        split: Which of a run's own examples to use.
        items: How many items to draw at random.
        slow_items: How many of them integrated gradients and SHAP explain.
        properties: The properties to explain, as in [volition,awareness]. If unset, all.
        shortest: The fewest words in an item, punctuation included.
        longest: The most words in an item.
        methods: The methods to compare, as in [marginal,occlusion]. A random order is always among them.
        perturbations: The ways of taking words out, as in [deletion].
        measures: Take the top words out (comprehensiveness), keep only them (sufficiency), or both.
        seed: Decides the items, the random orders and the words that are swapped in.
        output: The folder for the tables, the figure and the page. If unset, a new one under results/.
    """
    protocol = Protocol(methods, perturbations, measures, slow_items=slow_items, seed=seed)
    if items < 1:
        raise SprlError("--items must be at least 1.")
    if not max(protocol.sizes) < shortest <= longest <= MAX_WORDS:
        raise SprlError(f"--shortest and --longest must be in order, from {max(protocol.sizes) + 1} to {MAX_WORDS}.")
    folder = output_folder(output, "faithfulness", model, [sentences])

    from sprl.report.faithfulness import faithfulness_findings
    from sprl.studies.faithfulness import faithfulness as study
    from sprl.studies.faithfulness_items import load_items

    lengths = range(shortest, longest + 1)
    subject, chosen = load_items(model, sentences, split, properties or (), items, lengths, seed)
    deliver(faithfulness_findings(study(subject, chosen, protocol)), folder)
