"""`format-1` is a whole run of a tiny random model on toy data. It is never regenerated: every release must open it."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import sprl
from sprl.cli.main import main
from sprl.models.run import RunFolder
from sprl.report.run_page import write_report


@pytest.fixture
def run(tmp_path):
    return RunFolder.open(shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "run"))


def test_it_scores_and_predicts_as_it_did(run, tmp_path):
    main(["test", str(run.path), "--output", str(tmp_path / "out")])
    then = pd.read_csv(run.path / "analyses" / "scores" / "test-000018" / "predictions.csv")
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "out" / "predictions.csv")[then.columns], then, atol=1e-5)
    assert list(sprl.load(run.path).predict("The dog bit Kim.", "bit", "Kim")) == sorted(set(then["property"]))


def test_its_results_can_be_shown_and_compared(run, tmp_path):
    run.report.unlink()
    write_report(run)
    main(["compare", str(run.path), "--output", str(tmp_path / "compared.html")])
    for page in (run.report, tmp_path / "compared.html"):
        assert "Span contributions" in page.read_text()


def test_its_settings_and_checkpoint_resume(run, pretrained, tmp_path, monkeypatch, capsys, no_wandb):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(pretrained("bert"), "tiny-bert")
    scores = run.analysis("scores", "test", 18) / "scores.csv"
    before = pd.read_csv(scores)
    main(["fit", "--resume", str(run.path), "--trainer.accelerator=cpu"])
    assert "best model (step 18)" in capsys.readouterr().out
    after = pd.read_csv(scores).query("system in @before.system").reset_index()
    pd.testing.assert_frame_equal(after[before.columns], before)


def test_a_setting_that_its_config_lacks_cannot_change_on_resuming(run):
    with pytest.raises(SystemExit, match=r"other settings for model\.marker_loss"):
        main(["fit", "--resume", str(run.path), "--model.marker_loss=1"])
