import math
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from sprl.data.example import PROTO_AGENT
from sprl.models.classifier import Classifier
from sprl.report.contributions import contribution_findings
from sprl.report.training import training_findings
from sprl.studies.contributions import span_contributions
from tests.studies.pairs import PAIRS, planted

SIZES = {"ARG": 4.0, "PRED": -2.0, "MOD": 1.0, "OTHER": 1.0, "CONTROL": 50.0}


def test_means_and_intervals_are_those_of_sentences():
    table = planted(lambda row: SIZES[row.span] * (1 if row.property in PROTO_AGENT else -1), noise=0.2)
    summary = contribution_findings(table).tables["by_group"].set_index(["group", "voice", "position", "span", "sign"])
    for group, sign in [("proto-agent", "positive"), ("proto-patient", "negative")]:
        row = summary.loc[group, "passive", "object", "ARG", sign]
        by_sentence = table.query("span == 'ARG' and property == 'volition'").groupby("sentence_id")["positive"].mean()
        interval = stats.bootstrap([by_sentence], np.mean, method="percentile", random_state=0).confidence_interval
        assert row["mean"] == pytest.approx(by_sentence.mean())
        assert (row["low"], row["high"]) == pytest.approx(interval, abs=0.025)
        assert row["sentences"] == 60
    assert summary.loc[("proto-agent", "passive", "object", "ARG", "negative"), "mean"] == 0


def test_shares_leave_out_the_control_and_give_empty_spans_nothing():
    table = planted(lambda row: SIZES[row.span], sentences=2, noise=0)
    table = table[(table["sentence_id"] == 0) | (table["span"] != "ARG")]
    expected = {"ARG": (4 / 8 + 0) / 2, "PRED": (2 / 8 + 2 / 4) / 2, "MOD": (1 / 8 + 1 / 4) / 2}
    scalars = contribution_findings(table).scalars
    assert {span: scalars[f"marginal/{span}_share"] for span in expected} == pytest.approx(expected)


@pytest.mark.parametrize(("sentences_away", "unstable"), [(1, False), (2, True)])
def test_a_panel_is_unstable_past_five_percent(sentences_away, unstable):
    table = planted(lambda row: 1.0, sentences=20)
    table["runaway"] = (table["sentence_id"] < sentences_away) & (table["voice"] == "passive")
    findings = contribution_findings(table)
    marks = findings.tables["by_group"].groupby("voice")["unstable"].agg(set)
    assert marks.to_dict() == {"active": {False}, "passive": {unstable}}
    titles = [axes.get_title() for axes in findings.figures["evidence_marginal"].axes]
    assert sum("unstable" in title for title in titles) == 4 * unstable


def test_an_overflow_is_drawn_as_unstable_and_gives_no_scalar(tmp_path):
    table = planted(lambda row: np.inf if row.span == "ARG" else 1.0, sentences=3, properties=["volition"])
    findings = contribution_findings(table.assign(runaway=table["span"] == "ARG"))
    findings.save(tmp_path)
    assert math.isnan(findings.scalars["marginal/ARG_share"])
    assert findings.scalars["marginal/runaway"] == pytest.approx(0.2)
    assert all("unstable" in axes.get_title() for axes in findings.figures["evidence_marginal"].axes)


def test_one_example_with_one_property_of_the_users_own(pretrained, tiny_run, tmp_path):
    example = replace(PAIRS[-1], voice="unknown", position="unknown")
    table = span_contributions(Classifier.new(pretrained("bert"), ["$cost$"]), [example])
    findings = contribution_findings(table, property_figures=True)
    findings.save(tmp_path)
    usual = contribution_findings(span_contributions(Classifier.load(tiny_run()), PAIRS))
    assert list(findings.scalars) == list(usual.scalars)
    assert findings.scalars["marginal/ARG_share"] + findings.scalars["marginal/PRED_share"] == pytest.approx(1)
    assert set(findings.tables["by_group"]["group"]) == {"ungrouped"}
    assert findings.tables["by_group"]["low"].isna().all()
    assert "Kim" not in (tmp_path / "contributions.csv").read_text()


def test_training_curves_follow_the_saved_steps(tmp_path):
    for step, size in {100: 3.0, 0: 1.0}.items():
        findings = contribution_findings(planted(lambda row, size=size: size if row.span == "ARG" else 1.0, 3, noise=0))
        replace(findings, figures={}).save(tmp_path / str(step))
    findings = training_findings({step: tmp_path / str(step) for step in (100, 0)})
    curves = {tuple(line.get_xydata().ravel().round(3)) for line in findings.figures["shares_by_step"].axes[0].lines}
    assert curves == {(0, 0.25, 100, 0.5), (0, 0.25, 100, 0.167)}
    assert not training_findings({}).figures
