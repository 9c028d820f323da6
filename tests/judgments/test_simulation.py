import numpy as np
import pandas as pd
import pytest
import torch

from sprl.attribution import decompose
from sprl.cli.main import main
from sprl.errors import SprlError
from sprl.models.classifier import Classifier
from sprl.report.findings import read_table
from sprl.report.judgments import model_findings, rating_findings, read_model_means
from sprl.studies.judgments.ratings import Ratings
from sprl.studies.judgments.simulation import crossed_examples, model_ratings
from sprl.studies.judgments.words import PACKAGED, ItemSet, read_sets
from tests.judgments.simulated import simulated_ratings

CELL = ["position", "property", "condition"]
SETS = [
    ItemSet("Kim", "pick up", "picked up", "wise", "bird", "book", "", "", ""),
    ItemSet("Mary Ann", "see", "saw", "sad", "guinea pig", "cup", "", "", ""),
]


def test_sixteen_sets_cross_into_256():
    examples, described = crossed_examples(read_sets())
    assert described.groupby(["verb_item", "argument_item"]).size().tolist() == [4] * 256
    assert len({example.sentence.text for example in examples}) == 1024


@pytest.mark.parametrize(("architecture", "classes"), [("roberta", 2), ("gpt2", 3)])
def test_conditions_follow_the_papers_rules(tiny_run, architecture, classes):
    classifier = Classifier.load(tiny_run(architecture, classes) / "model")
    examples = {example.sentence.text: example for example in crossed_examples(SETS)[0]}

    def volition(sentence, words, rule):
        [tokens] = classifier.encode([examples[sentence]])
        focus = torch.tensor([word in words for word in tokens.words])
        parts = decompose(classifier.model, torch.tensor([tokens.ids]), focus[None, None], rule=rule)
        *lower, top = parts.focus.view(10, -1)[classifier.properties.index("volition")].tolist()
        return (top - sum(lower)) / int(focus.sum())

    table = model_ratings(classifier, SETS)
    assert len(table) == 2 * 4 * 32
    pig, cup = "The sad guinea pig picked up Kim.", "The sad cup picked up Kim."
    on_pig, on_cup = "Kim picked up the sad guinea pig.", "Kim picked up the sad cup."
    expected = {
        ("subject", "PRED"): [(pig, {4, 5})],
        ("subject", "MOD"): [(pig, {1})],
        ("subject", "ANIMATE-ARG"): [(pig, {0, 2, 3})],
        ("subject", "INANIMATE-ARG"): [(cup, {0, 2})],
        ("object", "PRED"): [(on_pig, {1, 2}), (on_cup, {1, 2})],
        ("object", "MOD"): [(on_pig, {4}), (on_cup, {4})],
        ("object", "ANIMATE-ARG"): [(on_pig, {3, 5, 6})],
        ("object", "INANIMATE-ARG"): [(on_cup, {3, 5})],
    }
    for row in table.query("verb_item == 1 and argument_item == 2 and property == 'volition'").itertuples():
        wanted = np.mean([volition(*span, row.rule) for span in expected[row.position, row.condition]])
        assert row.contribution == pytest.approx(wanted, rel=1e-3, abs=1e-5)


def test_simulate_then_analyze(tiny_run, tmp_path, capsys):
    words, ratings, model, results = (tmp_path / name for name in ("words.csv", "ratings.csv", "model", "results"))
    words.write_text("\n".join(PACKAGED.read_text().splitlines()[:4]))
    main(["judgments", "simulate", str(tiny_run()), "--words", str(words), "--output", str(model)])
    assert "9 crossed sets" in capsys.readouterr().out
    scores = read_table(model / "contributions.csv").groupby(["rule", "position", "property"])["z"]
    assert np.allclose(scores.mean(), 0, atol=1e-5) and np.allclose(scores.std(), 1)

    simulated_ratings(0, participants=16, properties=("sentient",)).to_csv(ratings, index=False)
    options = ["--models", f"[{model}]", "--label", "Simulated <ratings>", "--output", str(results)]
    main(["judgments", "analyze", str(ratings), *options])
    means = read_table(results / "means.csv").pivot(index=CELL, columns="source", values="mean").dropna()
    found = read_table(results / "correlations.csv").query("position == 'both'")
    assert list(found["cells"]) == [8, 8]
    for row in found.itertuples():
        assert row.r == pytest.approx(np.corrcoef(means[row.source], means["Simulated <ratings>"])[0, 1], abs=1e-5)
    assert (results / "figure5.pdf").read_bytes().startswith(b"%PDF")
    assert "Simulated &lt;ratings&gt;" in (results / "report.html").read_text()


def test_a_panel_that_ran_away_is_marked_and_gives_no_correlation():
    people = simulated_ratings(0, participants=16, items=8, properties=("sentient",))
    spans = people.rename(columns={"participant": "verb_item", "item": "argument_item", "rating": "contribution"})
    spans = spans.assign(rule="shapley", runaway=(spans["position"] == "object") & (spans["argument_item"] == 1))
    spans["contribution"] = spans["contribution"].mask(spans["runaway"], np.inf)
    findings = model_findings(spans, "deep")
    assert len(findings.tables["contributions"]) == len(spans)
    assert "Under shapley, 6.25% of spans ran away." in findings.notes
    titles = [axes.get_title() for axes in findings.figures["figure5"].axes]
    assert titles == ["deep, shapley\nsubject", "deep, shapley\nobject, unstable"]
    compared = rating_findings(Ratings(people, {}), [findings.tables["model_means"]])
    r = compared.tables["correlations"].set_index("position")["r"]
    assert r["subject"] == pytest.approx(1) and r[["object", "both"]].isna().all()


def test_models_are_told_apart_and_wrong_folders_named(tmp_path):
    columns = ["model", "rule", *CELL, "mean", "low", "high", "fit", "n", "unstable"]
    for name in "ab":
        (tmp_path / name).mkdir()
        pd.DataFrame([["best", *range(10)]], columns=columns).to_csv(tmp_path / name / "model_means.csv")
    assert [table["model"][0][-1] for table in read_model_means([tmp_path / "a", tmp_path / "b"])] == ["a", "b"]
    with pytest.raises(SprlError, match="sprl judgments simulate"):
        read_model_means([tmp_path])
