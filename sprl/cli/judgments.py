"""`sprl judgments`: the human experiment of the proto-role paper's section 5."""

from sprl.cli.output import deliver, output_folder
from sprl.files import write_text


def make(*, words: str | None = None, verbnet: str | None = None, seed: int = 0, output: str | None = None) -> None:
    """Write the stimuli, counterbalanced lists and a survey page.

    Args:
        words: A table with one item set a row, in the columns name, verb, adjective, animate and inanimate, and
            optionally past, pseudo_verb, pseudo_adjective and pseudo_noun. Default: 16 model-written sets.
        verbnet: Check the verbs against VerbNet 3.4: its folder or archive, or the word `download`.
        seed: Picks the pseudo-words and the order of trials.csv.
        output: The folder to write, which must not hold an experiment already. Default: a new one under results/.
    """
    from sprl.data.verbnet import load_verbnet
    from sprl.report.judgments_survey import materials, survey_page
    from sprl.studies.judgments.checks import doubtful_words
    from sprl.studies.judgments.lists import practice_trials, trial_lists
    from sprl.studies.judgments.words import read_sets, with_pseudo_words

    folder = output_folder(output, "judgments materials", inputs=[words])
    sets = with_pseudo_words(read_sets(words), seed)
    trials, practice = trial_lists(sets, seed), practice_trials()
    doubts = doubtful_words(sets, None if verbnet is None else load_verbnet(verbnet))
    notes = [] if words else ["The real words are sprl's own, which a language model wrote, and not the paper's."]
    notes.append("The verbs were checked against VerbNet." if verbnet else "The verbs were not checked: see --verbnet.")
    findings = materials(sets, trials, practice, doubts, notes)
    write_text(folder / "survey.html", survey_page(trials, practice))
    deliver(findings, folder)
    print(f"Survey: {folder / 'survey.html'}")


def simulate(run: str, *, words: str | None = None, output: str | None = None) -> None:
    """Give a fine-tuned model the experiment's words, under the shapley and marginal rules.

    Args:
        run: A finished run's folder.
        words: The item sets, as for `make`, whose sets.csv will do. Default: the 16 model-written sets.
        output: The folder to write, which `analyze --models` reads. Default: a new one under results/.
    """
    from sprl.models.run import RunFolder
    from sprl.studies.judgments.words import read_sets

    folder = output_folder(output, "judgments", run, [words])
    finished, sets = RunFolder.open(run), read_sets(words)

    from sprl.models.classifier import Classifier
    from sprl.report.judgments import model_findings
    from sprl.studies.judgments.simulation import model_ratings

    contributions = model_ratings(Classifier.load(finished.finished_model()), sets)
    deliver(model_findings(contributions, finished.path.resolve().name), folder)


def analyze(
    *ratings: str,
    models: str | list[str] | None = None,
    participant: str = "participant",
    trial: str = "trial",
    rating: str = "rating",
    label: str = "People",
    output: str | None = None,
) -> None:
    """Compare the conditions in people's ratings, and set models beside them.

    Args:
        ratings: Tables with a row for each answer, or folders of the survey page's downloads.
        models: A folder that `simulate` wrote, or several, as in [results/roberta,results/gpt2].
        participant: The column that tells participants apart.
        trial: The column of trial ids, which is not needed beside item, position, condition and property.
        rating: The column of ratings: 1 to 5, or the scale's words.
        label: What figures call the raters.
        output: The folder to write. Default: a new one under results/.
    """
    from sprl.report.judgments import rating_findings, read_model_means
    from sprl.studies.judgments.ratings import rating_files, read_ratings

    files, simulations = rating_files(ratings), [models] if isinstance(models, str) else models or []
    folder = output_folder(output, "judgments analysis", inputs=[*files, *simulations])
    model_means = read_model_means(simulations)
    deliver(rating_findings(read_ratings(files, participant, trial, rating), model_means, label), folder)


judgments = {"make": make, "simulate": simulate, "analyze": analyze}
