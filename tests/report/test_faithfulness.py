import numpy as np
import pandas as pd
import pytest
from scipy import stats

from sprl.report.faithfulness import faithfulness_findings, summarize


def falls(items, noise=0.3, measure="comprehensiveness", **gains):
    """Each item has a large fall of its own, which only a paired comparison sees past."""
    random = np.random.default_rng(0)
    own = random.normal(0, 5, items)
    return pd.concat(
        pd.DataFrame({"id": range(items), "method": method, "fall": own + gain + random.normal(0, noise, items)})
        for method, gain in {"random": 0, **gains}.items()
    ).assign(sentence_id=lambda t: t["id"], measure=measure, perturbation="deletion", size=1, property="volition")


def test_gains_are_paired_and_their_intervals_match_students():
    table = falls(300, marginal=0.8, occlusion=1)
    row, wide = summarize(table).iloc[0], table.pivot(index="id", columns="method", values="fall")
    interval = stats.ttest_rel(wide["marginal"], wide["random"]).confidence_interval()
    assert (row["gain_low"], row["gain_high"]) == pytest.approx(interval, abs=0.01)
    means = wide.mean() - wide["random"].mean()
    assert row["share"] == pytest.approx(means["marginal"] / means["occlusion"])
    assert row["share_low"] < 0.8 < row["share_high"]


def test_repeating_a_sentence_does_not_narrow_an_interval():
    table = falls(30, marginal=1)
    repeated = pd.concat(table.assign(id=table["id"] + 100 * copy) for copy in range(4))
    assert summarize(repeated)["gain_low"][0] == pytest.approx(summarize(table)["gain_low"][0])


def test_under_sufficiency_a_smaller_fall_is_a_gain():
    assert summarize(falls(20, 0, "sufficiency", marginal=-2))["gain"][0] == pytest.approx(2)


def test_a_slow_method_is_compared_on_its_own_items():
    table = falls(100, 0, marginal=1, occlusion=2, shap=1.5)
    table.loc[(table["method"] == "occlusion") & (table["id"] >= 20), "fall"] += 10
    row = summarize(table[(table["method"] != "shap") | (table["id"] < 20)]).set_index("method").loc["shap"]
    assert row[["items", "gain", "share", "lead"]].tolist() == pytest.approx([20, 1.5, 0.75, 0.5])


@pytest.mark.parametrize(
    ("table", "verdict"),
    [
        (falls(40, shapley=0.9, occlusion=1), "rule beats chance"),
        (falls(40, shapley=-0.05, occlusion=1), "does not beat chance"),
        (falls(40, shapley=-1), "does not beat chance"),
        (falls(12, 3, shapley=0.5, occlusion=0.5), "too few"),
        (falls(3, shapley=-1, occlusion=1), "too few"),
        (falls(1, shapley=1, occlusion=1), "too few"),
    ],
)
def test_a_rule_fails_on_evidence_and_never_for_lack_of_it(table, verdict):
    findings = faithfulness_findings(table)
    assert verdict in findings.notes[0]
    assert set(findings.scalars) == {"shapley_gain", "shapley_share"}
