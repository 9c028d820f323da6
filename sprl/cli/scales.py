"""`sprl scales`."""

from sprl.cli.output import deliver, output_folder
from sprl.files import write_json


def scales(
    model: str,
    *,
    corpus: str = "ewt",
    words: str | None = None,
    contexts_per_word: int = 20,
    min_contexts: int = 1,
    draws: int = 1000,
    seeds: str = "",
    standardize: bool = False,
    start_token: bool = True,
    durations: bool = True,
    seed: int = 0,
    output: str | None = None,
) -> None:
    """Project verbs on the stativity, telicity and durativity scales, or your words on yours, at every layer.

    Args:
        model: A name on the Hugging Face hub, a model's folder or a run.
        corpus: Where contexts come from, with commas between several: ewt (EWT 1.2); a file or folder of CoNLL-U, the
            BNC's XML or plain text; or a datasets corpus, as hf:NAME[:CONFIG[:SPLIT[:COLUMN]]].
        words: A table with the columns word and class, and perhaps scale and pos, in place of the paper's 200 verbs.
        contexts_per_word: How many contexts to sample for a word, where the corpus has that many.
        min_contexts: Leave out words that have fewer contexts.
        draws: How many times to draw the 3 + 3 seed words. 1 is the paper's method.
        seeds: The single draw's seed words, with commas between them. A class with none named gets three at random.
        standardize: Give every dimension mean 0 and variance 1, so that a few huge ones cannot swamp the rest.
        start_token: Put the start token before a word that would be a decoder's first token, whose state is huge.
        durations: Check durativity against people's ratings in UDS-Time, which Decomp's wheel holds.
        seed: Picks the contexts and the draws.
        output: The folder for tables, figures and report.html. The default is a new one under results/.
    """
    from sprl.data.verbs_source import VerbSource
    from sprl.studies.scales import check_settings, study_scales

    folder, named = output_folder(output, "scales", model, [words]), seeds.replace(",", " ").split()
    source = VerbSource(corpus, words, contexts_per_word, min_contexts, durations, seed=seed)
    data = source.contexts
    check_settings(data, draws, named)

    from sprl.models.loading import best_device, load_model
    from sprl.report.scales import scale_findings

    network, tokenizer = load_model(model)
    tables = study_scales(network.to(best_device()), tokenizer, data, draws, named, standardize, start_token, seed)
    settings = {"model": model, "draws": draws, "seeds": named, "standardize": standardize, "start_token": start_token}
    write_json(folder / "provenance.json", {**settings, "data": source.provenance})
    deliver(scale_findings(tables, f"Semantic scales in {model}"), folder)
