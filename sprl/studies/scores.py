"""How well a model's labels agree with people's."""

import pandas as pd

from sprl.data.example import RatedData
from sprl.models.calibration import with_thresholds
from sprl.models.classifier import Classifier
from sprl.models.metrics import comparisons, majority_answers, prediction_rows, prediction_table, scores
from sprl.studies.bootstrap import mean_intervals


def predict_split(classifier: Classifier, rated: RatedData, split: str) -> pd.DataFrame:
    examples, majority = rated.splits[split], majority_answers(rated.splits["train"], classifier.properties)
    table = prediction_table(list(prediction_rows(examples, classifier.logits(classifier.encode(examples)), majority)))
    # On the data that chose them, the thresholds would flatter the model.
    return with_thresholds(table, classifier.thresholds) if split == "test" else table


def score(predictions: pd.DataFrame) -> pd.DataFrame:
    """The scores, with each accuracy's 95% interval from resampling sentences."""
    compared = comparisons(predictions)
    compared["right"] = 100.0 * (compared["answer"] == compared["truth"])
    group = ["source", "voice", "system", "property"]
    bounds = mean_intervals(pd.concat([compared, compared.assign(property="all")]), "right", group)
    bounds = bounds.rename(columns={"low": "accuracy_low", "high": "accuracy_high", "clusters": "sentences"})
    return scores(compared).merge(bounds.drop(columns="mean"), on=group)
