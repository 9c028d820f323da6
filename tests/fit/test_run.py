"""One whole run, and what it leaves behind."""

import json
import shutil

import pandas as pd
import pytest
import torch

import sprl
from sprl.cli.main import main
from sprl.models.calibration import best_thresholds
from sprl.models.module import ProtoRoleModule
from sprl.models.run import RunFolder
from tests import toy_fit
from tests.fit.reading import last_weights, wandb_history

STEPS = [0, 9, 18]


def test_analyses_run_before_training_at_every_checkpoint_and_on_the_best_model(full_run):
    assert full_run.manifest()["problems"] == {} and full_run.manifest()["status"] == "finished"
    accuracy = {
        int(step): rows[0]["accuracy"]
        for step, rows in json.loads(full_run.metrics.read_text())["validation"].items()
        for rows in [[r for r in rows if (r["voice"], r["system"], r["property"]) == ("all", "model", "all")]]
    }
    best = max(accuracy, key=accuracy.get)
    assert list(accuracy) == STEPS[1:] and full_run.best()["step"] == best
    for name in ("contributions", "scales"):
        assert list(full_run.analyses(name, "validation")) == STEPS
    for name in ("scores", "contributions", "scales", "faithfulness"):
        assert list(full_run.analyses(name, "test")) == [best]
    page = full_run.report.read_text()
    assert page.count("data:image/png") == len(list(full_run.path.glob("analyses/*/*/*.png")))


def test_wandb_has_every_checkpoints_scalars_tables_and_figures(full_run):
    history = wandb_history(full_run)
    [files] = full_run.path.glob("wandb/offline-run-*/files")
    for name in ("scores", "contributions", "scales"):
        for split in ("validation", "test"):
            for step, folder in full_run.analyses(name, split).items():
                logged, saved = history[step], json.loads((folder / "findings.json").read_text())
                assert saved["scalars"] and saved["tables"] and saved["figures"]
                for key, value in saved["scalars"].items():
                    assert logged[f"{name}/{split}/{key}"] == pytest.approx(value)
                for key in saved["figures"]:
                    image = files / logged[f"{name}/{split}/figures/{key}"]["path"]
                    assert image.read_bytes() == (folder / f"{key}.png").read_bytes()
                for key in set(saved["tables"]) - set(saved["private"]):
                    table = json.loads((files / logged[f"{name}/{split}/tables/{key}"]["path"]).read_text())
                    on_disk = pd.read_csv(folder / f"{key}.csv")
                    assert (table["columns"], len(table["data"])) == (list(on_disk.columns), len(on_disk))
    assert [history[step]["train/loss"] for step in range(2, 19, 2)] == pytest.approx(
        pd.read_csv(full_run.loss)["loss"]
    )


def test_no_sentence_reaches_wandb(full_run):
    sent = b"".join(path.read_bytes() for path in (full_run.path / "wandb").rglob("*") if path.is_file())
    assert b"awareness" in sent and not any(word in sent for word in (b"farmer", b"window", b"We admire"))


def test_analyses_leave_training_as_it_would_have_been_with_dropout_on(full_run, bare, tmp_path, monkeypatch, capsys):
    step, repeats = ProtoRoleModule.training_step, []

    def checked(module, batch, batch_idx):
        with torch.no_grad():
            repeats.append(torch.equal(module(batch.everyone), module(batch.everyone)))
        return step(module, batch, batch_idx)

    monkeypatch.setattr(ProtoRoleModule, "training_step", checked)
    monkeypatch.chdir(tmp_path)
    toy_fit.run(bare)
    [folder] = (tmp_path / "runs").iterdir()
    torch.testing.assert_close(last_weights(RunFolder(folder)), last_weights(full_run), atol=0, rtol=0)
    assert repeats == [False] * 18
    assert [path.name for path in tmp_path.iterdir()] == ["runs"]
    printed = capsys.readouterr().out
    assert "majority answer" in printed and "wandb sync" in printed and printed.endswith("report.html\n")


@pytest.mark.parametrize(("command", "split"), [("validate", "validation"), ("test", "test")])
def test_a_moved_run_scores_as_it_did_in_training(full_run, tmp_path, command, split):
    moved = shutil.copytree(full_run.path, tmp_path / "moved", ignore=shutil.ignore_patterns("wandb"))
    main([command, str(moved), "--output", str(tmp_path / "out")])
    during = full_run.analysis("scores", split, full_run.best()["step"])
    for table in ("scores.csv", "predictions.csv"):
        pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "out" / table), pd.read_csv(during / table), atol=1e-5)


def test_test_scores_use_thresholds_from_the_best_models_validation(full_run):
    folders = (full_run.analysis("scores", split, full_run.best()["step"]) for split in ("validation", "test"))
    validation, test = (pd.read_csv(folder / "predictions.csv") for folder in folders)
    stored = sprl.load(full_run.path).thresholds
    assert stored == pytest.approx(best_thresholds(validation)) and stored != pytest.approx(best_thresholds(test))
    assert test["tuned"].equals(test["probability"] > test["property"].map(stored)) and "tuned" not in validation


def test_a_decoder_with_three_classes_trains_in_bf16_and_stops_within_an_epoch(bare, pretrained, tmp_path, no_wandb):
    run = RunFolder(tmp_path / "run")
    changes = [f"--model.name={pretrained('gpt2')}", "--model.classes=3", "--trainer.precision=bf16-mixed"]
    toy_fit.run([*bare, *changes, "--trainer.max_steps=3", "--contributions.when=end", f"--run_dir={run.path}"])
    assert run.best()["step"] == 3 and list(run.analyses("contributions", "test")) == [3]
    assert all(weight.dtype == torch.float32 for weight in last_weights(run).values())


def test_training_on_a_table_learns_the_users_own_properties(pretrained, tmp_path, no_wandb, bare):
    table, run = tmp_path / "rated.csv", RunFolder(tmp_path / "run")
    rows = [
        f"The {noun} bit {n}.,bit,The {noun},{rating}" for n in range(40) for noun, rating in [("dog", 5), ("cat", 1)]
    ]
    table.write_text("\n".join(["sentence,predicate,argument,barks", *rows]))
    longer = ["--model.dropout=0", "--trainer.max_epochs=6", "--trainer.check_val_every_n_epoch=6"]
    main([*bare, *longer, f"--data.table={table}", f"--model.name={pretrained('bert')}", f"--run_dir={run.path}"])
    scores = pd.read_csv(run.analysis("scores", "test", run.best()["step"]) / "scores.csv")
    assert scores.query("system == 'model' and property == 'barks'")["accuracy"].tolist() == [100]
