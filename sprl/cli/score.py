"""`sprl validate` and `sprl test`."""

from sprl.cli.output import deliver, output_folder


def validate(run: str, *, output: str | None = None) -> None:
    """Score a run's best model on its validation data.

    Args:
        run: The run's folder.
        output: A folder for the tables and the figure. By default, a new one under results/.
    """
    _score(run, "validation", output)


def test(run: str, *, output: str | None = None) -> None:
    """Score a run's best model on its test data.

    Args:
        run: The run's folder.
        output: A folder for the tables and the figure. By default, a new one under results/.
    """
    _score(run, "test", output)


def _score(run: str, split: str, output: str | None) -> None:
    from sprl.models.run import RunFolder

    stored, folder = RunFolder.open(run).data, output_folder(output, split, run)

    from sprl.data.store import load_rated
    from sprl.models.classifier import Classifier
    from sprl.report.scores import score_findings
    from sprl.studies.scores import predict_split, score

    rated = load_rated(stored)
    predictions = predict_split(Classifier.load(run), rated, split)
    deliver(score_findings(predictions, score(predictions), rated.provenance["protocol"]), folder)
