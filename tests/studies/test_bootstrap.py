import numpy as np
import pandas as pd
import pytest
from scipy import stats

from sprl.studies.bootstrap import mean_intervals, resampled_means


def test_intervals_match_scipys_and_repeating_a_sentences_rows_does_not_narrow_them():
    values = np.random.default_rng(0).exponential(size=80)
    table = pd.DataFrame({"sentence_id": range(80), "value": values, "group": "a"})
    expected = stats.bootstrap([values], np.mean, method="percentile", random_state=0).confidence_interval
    for rows in (table, pd.concat([table] * 10)):
        [found] = mean_intervals(rows, "value", ["group"]).to_dict("records")
        assert found["mean"] == pytest.approx(values.mean())
        assert (found["low"], found["high"]) == pytest.approx(tuple(expected), abs=0.02)


def test_groups_share_their_draws_and_one_sentence_gives_no_interval():
    first = pd.DataFrame({"sentence_id": range(20), "value": np.arange(20.0), "group": "a"})
    table = pd.concat([first, first.assign(value=first["value"] + 1, group="b"), first[:1].assign(group="c")])
    means = resampled_means(table, "value", ["group"])
    assert np.allclose(means.loc["b"] - means.loc["a"], 1) and means.loc["a"].std() > 1
    assert mean_intervals(table, "value", ["group"])["low"].isna().tolist() == [False, False, True]
