import numpy as np
import pandas as pd
import pytest
from scipy import stats

from sprl.data.example import PROTO_AGENT, ROLES
from sprl.report.claims import claim_findings
from sprl.report.divergences import divergence_findings
from sprl.report.layers import layer_findings
from sprl.report.verbnet import verbnet_findings
from sprl.report.verdicts import ABOVE, ALIKE, BELOW, ratio, verdict
from sprl.studies.bootstrap import resample
from sprl.studies.divergences import SMOOTHING, resampled_divergences
from tests.studies.pairs import planted

PROPERTIES = ["change_of_location", "change_of_state", "sentient", "volition"]


def in_agent_position(row):
    return (row.voice == "active") == (row.position == "subject")


def like_the_papers_gpt2(row):
    if row.property in PROTO_AGENT:
        sizes = {"ARG": (6.0 if in_agent_position(row) else 1.0) / (1 + row.layer), "PRED": 1.0 + row.layer}
    else:
        sizes = {"ARG": 0.5 / (1 + row.layer), "PRED": 2.0}
    return {**sizes, "MOD": 0.4, "OTHER": 0.4, "CONTROL": 0.1}[row.span]


def table_of(value, sentences=30, **options):
    return planted(value, sentences, properties=PROPERTIES, **options)


def answers_for(table, says):
    rows = [(id, q, says(int(id.split("/")[0]))) for id in table["id"].unique() for q in ("animacy", "change_of_state")]
    return pd.DataFrame(rows, columns=["id", "question", "answer"]).assign(classes=1)


def claims_of(*tables):
    return claim_findings(*tables).tables["claims"].set_index("name")


@pytest.mark.parametrize(
    ("low", "high", "claimed", "expected"),
    [
        (1.1, 2, ABOVE, "supported"),
        (0.9, 2, ABOVE, "inconclusive"),
        (1, 1, ABOVE, "inconclusive"),
        (0.2, 0.9, ABOVE, "contradicted"),
        (0, 0, BELOW, "supported"),
        (1.05, 1.2, ALIKE, "supported"),
        (0.5, 2, ALIKE, "inconclusive"),
        (1.3, 2, ALIKE, "contradicted"),
        (np.nan, np.nan, BELOW, "inconclusive"),
    ],
)
def test_verdicts(low, high, claimed, expected):
    assert verdict(low, high, claimed, 20, False) == expected
    assert verdict(low, high, claimed, 19, False) == "too few sentences"
    assert verdict(low, high, claimed, 20, True) == "unstable"


def test_a_ratios_interval_is_the_paired_bootstrap_of_sentences():
    random = np.random.default_rng(1)
    below = random.gamma(2, size=80)
    above = below * random.uniform(1, 3, size=80)
    rows = pd.DataFrame({"sentence_id": np.arange(80).repeat(10), "unstable": False, "runaway": False})
    effect = ratio([rows.assign(value=above.repeat(10))], [rows.assign(value=below.repeat(10))])
    expected = stats.bootstrap(
        (above, below), lambda a, b, axis: a.mean(axis) / b.mean(axis), paired=True, method="percentile", random_state=0
    )
    assert effect["mean"] == pytest.approx(above.mean() / below.mean())
    assert (effect["low"], effect["high"]) == pytest.approx(expected.confidence_interval, abs=0.015)


def test_a_planted_model_gets_its_verdicts():
    layers = table_of(like_the_papers_gpt2, 20, layers=range(4))
    claims = claims_of(table_of(like_the_papers_gpt2), layers)
    refuted = {"arg_equals_pred", "patient_negative", "shares_equal_early", "arg_share_rises", "pred_share_falls"}
    assert claims["verdict"].to_dict() == {n: "contradicted" if n in refuted else "supported" for n in claims.index}
    effects = {"arg_at_least_pred": 6, "arg_in_agent_position": 6, "pred_more_for_patients": 14, "mod_counts": 4}
    assert claims.loc[list(effects), "effect"].to_dict() == pytest.approx(effects, rel=0.05)
    shares = layer_findings(layers).tables["shares_by_layer"].set_index(["layer", "group", "span"])["mean"]
    assert shares[3, "proto-patient", "PRED"] == pytest.approx(2 / (2 + 0.125 + 0.8), rel=0.02)


def test_voice_is_judged_on_passives_and_their_own_sources():
    def value(row):
        return 9.0 if row.sentence_id >= 25 else 0.5 if row.voice == "passive" and in_agent_position(row) else 1.0

    table = table_of(value, 40)
    claims = claims_of(table[(table["sentence_id"] < 25) | (table["voice"] == "active")])
    voice = claims.loc[["voice_in_agent_position", "voice_in_patient_position"], ["effect", "sentences", "verdict"]]
    assert voice.to_numpy().tolist() == [[pytest.approx(0.5), 25, "contradicted"], [pytest.approx(1), 25, "supported"]]


def test_an_unstable_panel_supports_no_verdict():
    table = table_of(like_the_papers_gpt2)
    table["runaway"] = (table["span"] == "MOD") & (table["voice"] == "passive") & (table["position"] == "subject")
    findings = claim_findings(table)
    claims = findings.tables["claims"].set_index("name")
    calm = {"arg_at_least_pred", "arg_equals_pred", "arg_outweighs_pred", "voice_in_agent_position"}
    assert set(claims.index[claims["verdict"] != "unstable"]) == calm
    assert {name for name, value in findings.scalars.items() if np.isfinite(value)} == {f"marginal/{n}" for n in calm}
    assert set(divergence_findings(table).tables["nearer_group"]["nearer"]) == {"unstable"}


def test_divergences_equal_scipys_on_the_data_and_on_a_draw():
    table = table_of(lambda row: 1.0, 6)
    values = np.random.default_rng(0).normal(size=len(table)) * np.where(table["property"] == "volition", 50, 1)
    table = table.assign(positive=values.clip(0), negative=(-values).clip(0))
    table = table[(table["span"] != "MOD") | (table["sentence_id"] > 2)]
    found = resampled_divergences(table)

    def distribution(name, draw):
        rows = table[(table["property"] == name) & table["span"].isin(ROLES)]
        cells = rows[["positive", "negative"]].to_numpy()
        return (cells + SMOOTHING * cells.mean()).repeat(resample(6)[draw].astype(int)[rows["sentence_id"]], 0).ravel()

    for draw in (0, 7):
        for name, other in found.index:
            expected = stats.entropy(distribution(name, draw), distribution(other, draw))
            assert found.loc[(name, other), draw] == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(("sign", "nearer"), [(1, "proto-agent"), (-1, "proto-patient")])
def test_location_is_nearer_the_group_that_it_follows(sign, nearer):
    table = table_of(lambda row: {"change_of_location": sign, "change_of_state": -1}.get(row.property, 1))
    assert (
        divergence_findings(table).tables["nearer_group"].set_index("property")["nearer"]["change_of_location"]
        == nearer
    )


def test_verbnet_splits_by_answer_and_counts_what_it_leaves_out():
    table = table_of(lambda row: [3.0, 1.0, 99.0][row.sentence_id % 3] if row.span == "PRED" else 1.0, 60, noise=0)
    answers = answers_for(table, lambda sentence: ["yes", "no", "ambiguous"][sentence % 3])
    findings = verbnet_findings(table, answers)
    verb = findings.tables["by_answer"].query("span == 'PRED'")
    assert set(zip(verb["answer"], verb["mean"], strict=True)) == {("yes", 3), ("no", 1)}
    coverage = findings.tables["coverage"].set_index("question").loc["animacy"]
    assert list(coverage[["yes", "no", "ambiguous", "coverage"]]) == pytest.approx([80, 80, 80, 2 / 3])
    claims = claims_of(table, None, answers).loc[["pred_when_restricted", "pred_when_entailed"]]
    assert list(claims["effect"]) == pytest.approx([3, 3])


def test_properties_of_the_users_own_test_only_what_applies(tmp_path):
    table = planted(lambda row: 1.0, 20, layers=range(2), properties=["cost"]).assign(
        voice="unknown", position="unknown"
    )
    first = table[table["layer"] == 0]
    answers = answers_for(first, lambda sentence: "no tree")
    findings = claim_findings(first, table, answers)
    findings.save(tmp_path)
    claims = findings.tables["claims"]
    tested = set(claims.loc[claims["verdict"] != "no such pairs", "name"])
    assert tested == {"mod_other_less", "arg_counts", "mod_counts", "other_counts"}
    assert not verbnet_findings(first, answers).figures
    assert not divergence_findings(first).figures
