from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from sprl.cli.main import main
from sprl.report.findings import read_table
from sprl.report.judgments import rating_findings
from sprl.studies.holm import holm
from sprl.studies.judgments.mixed import CONVERGED, SINGULAR, fit_crossed
from sprl.studies.judgments.ratings import Ratings
from sprl.studies.judgments.statistics import contrasts, standardized
from tests.judgments.simulated import pair, simulated_ratings

CELL = ["position", "property", "condition"]
CASES = pd.read_csv(Path(__file__).with_name("simulated_cases.csv"))
# From R's lmerTest 3.1-3 on lme4 1.1-31. The estimate, standard error, df and p of x in
# lmer(rating ~ x + (1 + x || participant) + (1 + x || item)), and the first three of the intercept in
# lmer(rating ~ 1 + (1 | participant) + (1 | item)).
LMER = {
    "singular": ([-0.291902, 0.234832, 7.42347, 0.251682], [2.79221, 0.0966593, 76]),
    "balanced": ([-0.3125, 0.366712, 11.1631, 0.412031], [2.4375, 0.391357, 11.7476]),
    "unbalanced": ([-0.487417, 0.455585, 15.8932, 0.300658], [2.79004, 0.231217, 15.2787]),
}


@pytest.mark.parametrize("case", LMER)
def test_fits_equal_lmertest(case):
    rows = CASES[CASES["case"] == case]
    for factors in (("participant", "item"), ("item", "participant")):
        data = (rows["rating"], rows[factors[0]], rows[factors[1]])
        slope, mean = fit_crossed(*data, rows["x"]), fit_crossed(*data)
        assert [slope.estimate, slope.se, slope.df, slope.summary()["p"]] == pytest.approx(LMER[case][0], rel=2e-3)
        assert [mean.estimate, mean.se, mean.df] == pytest.approx(LMER[case][1], rel=2e-3)
        assert slope.status == (SINGULAR if case == "singular" else CONVERGED)


def test_a_fit_agrees_with_statsmodels():
    formulas = pytest.importorskip("statsmodels.formula.api")
    rows = CASES[CASES["case"] == "balanced"].assign(everyone=0)
    effects = {f"{name}{slope}": f"0 + C({name}){slope}" for name in ("participant", "item") for slope in ("", ":x")}
    theirs = formulas.mixedlm("rating ~ x", rows, groups="everyone", vc_formula=effects, re_formula="0").fit()
    ours = fit_crossed(rows["rating"], rows["participant"], rows["item"], rows["x"])
    assert [ours.estimate, ours.se] == pytest.approx([theirs.params["x"], theirs.bse["x"]], rel=2e-3)


def test_a_balanced_means_interval_is_the_analysis_of_variances():
    generator = np.random.default_rng(0)
    table = 1e6 + generator.normal(size=(9, 1)) + generator.normal(size=7) + generator.normal(size=(9, 7))
    residuals = table - table.mean(0) - table.mean(1, keepdims=True) + table.mean()
    squares = np.array([7 * table.mean(1).var(ddof=1), 9 * table.mean(0).var(ddof=1), -(residuals**2).sum() / 48])
    df = squares.sum() ** 2 / (squares**2 / [8, 6, 48]).sum()
    low, high = stats.t.interval(0.95, df, table.mean() - 1e6, np.sqrt(squares.sum() / 63))
    found = fit_crossed(table.ravel(), *np.indices(table.shape).reshape(2, -1)).summary()
    assert [found["low"] - 1e6, found["high"] - 1e6] == pytest.approx([low, high], abs=1e-3)


def test_z_scores_are_taken_within_position_and_property():
    scores = standardized(simulated_ratings(0, {("object", "sentient", "MOD"): 2}, participants=8), "rating")
    for _, panel in scores.groupby(["position", "property"]):
        assert list(panel["z"]) == pytest.approx(stats.zscore(panel["rating"], ddof=1))


def test_holm():
    adjusted = holm(pd.Series([0.04, np.nan, 0.01, 0.03, 0.005]))
    assert list(adjusted) == pytest.approx([0.06, np.nan, 0.03, 0.06, 0.02], nan_ok=True)


def test_analyze_recovers_planted_effects_and_no_others(tmp_path, capsys):
    planted = {
        ("object", "awareness", "PRED"): -1.2,
        ("object", "sentient", "INANIMATE-ARG"): -2.0,
        ("subject", "volition", "MOD"): 1.2,
    }
    simulated_ratings(0, planted, slopes=0.3).to_csv(tmp_path / "simulated.csv", index=False)
    main(["judgments", "analyze", str(tmp_path / "simulated.csv"), "--output", str(tmp_path / "results")])
    tests = read_table(tmp_path / "results" / "contrasts.csv").set_index(CELL)
    assert len(tests) == 24
    assert set(tests.index[tests["p_holm"] < 0.05]) == set(planted)
    population = standardized(simulated_ratings(1, planted, 400, 200, slopes=0.3), "rating").groupby(CELL)["z"].mean()
    for cell in planted:
        truth = population[cell] - population[*cell[:2], "ANIMATE-ARG"]
        assert tests.loc[cell, "low"] < truth < tests.loc[cell, "high"]
    printed = capsys.readouterr().out
    assert "24 of 24 models converged" in printed
    assert "On subjects, volition is higher in MOD than in ANIMATE-ARG" in printed


def test_nothing_is_found_in_noise():
    assert contrasts(standardized(simulated_ratings(0, slopes=0.6), "rating"))["p_holm"].min() > 0.05


def test_varying_slopes_fool_a_t_test_and_not_the_model():
    mixed, naive = [], []
    for seed in range(80):
        rows = pair(simulated_ratings(seed, slopes=1.0, properties=("volition",)))
        mixed.append(fit_crossed(rows["rating"], rows["participant"], rows["item"], rows["x"]).summary()["p"] < 0.05)
        naive.append(stats.ttest_ind(*(group for _, group in rows.groupby("x")["rating"])).pvalue < 0.05)
    assert sum(mixed) <= stats.binom.ppf(0.99, 80, 0.05) < sum(naive)


def test_what_cannot_be_fitted_is_said_and_gives_no_number():
    table = simulated_ratings(0, participants=16, properties=("sentient",))
    table = table[(table["condition"] != "PRED") | (table["position"] == "subject")]
    is_subject, is_inanimate = table["position"] == "subject", table["condition"] == "INANIMATE-ARG"
    table["rating"] = table["rating"].mask(is_subject, np.where(is_inanimate, 1, 5))
    findings = rating_findings(Ratings(table, {}))
    tests = findings.tables["contrasts"]
    assert list(tests["fit"][:4]) == ["no variation"] * 3 + ["too few data"]
    assert list(tests["p"].isna()) == [True] * 4 + [False] * 2
    assert "3 of 6 contrasts are missing: no variation." in findings.notes
