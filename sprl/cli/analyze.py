"""`sprl analyze`."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, Literal, get_args

from sprl.cli.output import deliver, output_folder
from sprl.data.example import Example
from sprl.data.sampling import sample
from sprl.data.store import load_rated
from sprl.data.verbnet import VerbNet, load_verbnet
from sprl.errors import SprlError
from sprl.files import write_text
from sprl.models.run import RunFolder

if TYPE_CHECKING:
    from sprl.report.findings import Findings

Study = Literal["claims", "contributions", "layers", "divergences", "verbnet", "training"]  # in the page's order


def analyze(
    run: str,
    *,
    split: Literal["validation", "test"] = "test",
    source: str | None = None,
    pairs: int | None = None,
    layer_pairs: int = 200,
    seed: int = 0,
    studies: Study | list[Study] | None = None,
    verbnet: str | None = None,
    output: str | None = None,
) -> None:
    """Run the proto-role paper's studies on a run's best model, under the shapley and marginal rules.

    Args:
        run: The run's folder.
        split: Which of the run's own examples to use.
        source: Use only the pairs of one source, such as v2, which is the paper's choice. If unset, all.
        pairs: The size of a random sample of pairs. If unset, all.
        layer_pairs: How many of those go through the sweep over layers, which is the slow study.
        seed: Picks the samples.
        studies: One study, or several, as in [contributions,claims]. If unset, all.
        verbnet: VerbNet 3.4's folder or archive, or the word download. If unset, Figure 4 is left out.
        output: The folder for tables, figures and report.html. If unset, a new one under results/.
    """
    if min(layer_pairs, 1 if pairs is None else pairs) < 1:
        raise SprlError("--pairs and --layer_pairs must be at least 1.")
    wanted = [studies] if isinstance(studies, str) else studies or get_args(Study)
    stored, folder = RunFolder.open(run), output_folder(output, "analyze", run)
    lexicon = load_verbnet(verbnet) if verbnet and "verbnet" in wanted else None
    examples = sample(_examples(stored, split, source), pairs, seed)

    from sprl.report.page import render, section

    for name, findings in _studies(stored, wanted, examples, sample(examples, layer_pairs, seed), lexicon):
        deliver(findings, folder / name)  # as each ends, so that stopping the sweep loses nothing else
        print()
    page = folder / "report.html"
    sections = [section(folder / name, page) for name in get_args(Study) if name in wanted]
    title = f"The proto-role studies on {stored.path.resolve().name} ({split} data)"
    write_text(page, render("studies.html", title=title, sections=sections))
    print(f"All studies: {page}")


def _examples(run: RunFolder, split: str, source: str | None) -> list[Example]:
    run.finished_model()
    examples = load_rated(run.data).splits[split]
    if not examples:
        raise SprlError(f"{run.path} has no {split} pairs. Choose the other --split.")
    if source and source.lower() not in (sources := {example.source for example in examples}):
        raise SprlError(f"--source {source}: this run's {split} pairs come from {' and '.join(sorted(sources))}.")
    return [example for example in examples if not source or example.source == source.lower()]


def _studies(
    run: RunFolder, wanted: Sequence[str], examples: list[Example], swept: list[Example], lexicon: VerbNet | None
) -> Iterator[tuple[str, "Findings"]]:
    """The quick studies first. Four of them read one table, which is computed once, and only if it is needed."""
    from sprl.models.classifier import Classifier
    from sprl.report.claims import claim_findings
    from sprl.report.contributions import contribution_findings
    from sprl.report.divergences import divergence_findings
    from sprl.report.findings import Findings
    from sprl.report.layers import layer_findings
    from sprl.report.training import training_findings
    from sprl.report.verbnet import verbnet_findings
    from sprl.studies.contributions import layer_contributions, span_contributions
    from sprl.studies.verbnet import verbnet_answers

    classifier = cache(lambda: Classifier.load(run.path))
    table = cache(lambda: span_contributions(classifier(), examples))
    layers, answers = None, verbnet_answers(examples, lexicon) if lexicon else None
    if "training" in wanted:
        yield "training", training_findings(run.analyses("contributions", "validation"))
    if "contributions" in wanted:
        yield "contributions", contribution_findings(table(), property_figures=True)
    if "divergences" in wanted:
        yield "divergences", divergence_findings(table())
    if answers is not None:
        yield "verbnet", verbnet_findings(table(), answers)
    elif "verbnet" in wanted:
        note = "Figure 4 is left out: it needs VerbNet 3.4. Add --verbnet download, or --verbnet FOLDER or ARCHIVE."
        yield "verbnet", Findings("VerbNet", notes=[note])
    if "layers" in wanted:
        layers = layer_contributions(classifier(), swept)
        yield "layers", layer_findings(layers)
    if "claims" in wanted:
        yield "claims", claim_findings(table(), layers, answers)
