"""`sprl imperfective`."""

from sprl.cli.output import deliver, output_folder
from sprl.files import write_json


def imperfective(
    model: str,
    *,
    corpus: str = "ewt",
    words: str | None = None,
    pairs: str | None = None,
    pairs_per_verb: int = 5,
    pairs_per_class: int = 100,
    outlier_layer: int | None = None,
    standardize: bool = False,
    seed: int = 0,
    output: str | None = None,
) -> None:
    """Compare telic and atelic verbs' similarity to themselves in the simple past and the past progressive.

    Args:
        model: A name on the Hugging Face hub, a model's folder or a run.
        corpus: As for `sprl scales`. Building pairs takes ewt (EWT 1.2) or CoNLL-U.
        words: As for `sprl scales`. Pairs are built for the classes of its scale named telicity.
        pairs: A table with the columns verb, class, simple and progressive, in place of built pairs.
        pairs_per_verb: The most pairs to build for one verb.
        pairs_per_class: The most pairs to build for the telic verbs, and for the atelic ones.
        outlier_layer: Where to look for outliers. The default is a third of the way up: the paper's layer 4 of 12.
        standardize: Give every dimension mean 0 and variance 1, so that a few huge ones cannot swamp the rest.
        seed: Picks the pairs and the scales' contexts.
        output: The folder for tables, figures and report.html. The default is a new one under results/.
    """
    from sprl.data.verbs_source import VerbSource

    folder = output_folder(output, "imperfective", model, [words, pairs])
    source = VerbSource(
        corpus,
        words,
        durations=False,
        pairs=pairs,
        pairs_per_verb=pairs_per_verb,
        pairs_per_class=pairs_per_class,
        seed=seed,
    )
    tense_pairs, data = source.tense_pairs, source.contexts

    from sprl.models.loading import best_device, load_model
    from sprl.report.imperfective import imperfective_findings
    from sprl.studies.imperfective import study_imperfective

    network, tokenizer = load_model(model)
    tables = study_imperfective(network.to(best_device()), tokenizer, tense_pairs, data, outlier_layer, standardize)
    settings = {"model": model, "outlier_layer": outlier_layer, "standardize": standardize}
    write_json(folder / "provenance.json", {**settings, "data": source.provenance})
    deliver(imperfective_findings(tables, f"The imperfective paradox in {model}"), folder)
