"""`sprl predict`"""

from sprl.data.unlabelled import read_unlabelled
from sprl.progress import say
from sprl.report.rows import checked_target, write_rows


def predict(run: str, file: str, output: str | None = None) -> None:
    """Print your file's rows as CSV, each with the probability of every property.

    Args:
        run: A folder that `sprl fit` made.
        file: A table (CSV, TSV, JSON Lines or xlsx) with the columns sentence, predicate and argument; or a .conllu or
            plain .txt file, in which every verb's subjects and objects are found.
        output: A .csv or .tsv file to write instead.
    """
    pairs = read_unlabelled(file)
    target = checked_target(output, pairs.path)

    from sprl.models.classifier import Classifier
    from sprl.studies.predictions import predicted_rows

    write_rows(predicted_rows(Classifier.load(run), pairs), target)
    if target:
        say(f"Predictions: {target}")
