"""A run survives being stopped, killed or short of disk, and says plainly what went wrong."""

import errno
import json
import os
import shutil
import signal

import pytest
import torch
import yaml

from sprl.callbacks.proto_roles import Contributions
from sprl.errors import SprlError
from sprl.files import atomic, clear_partial
from sprl.models.module import ProtoRoleModule
from sprl.models.run import RunFolder
from sprl.report.findings import Findings
from tests import toy_fit
from tests.fit.reading import last_weights

pytestmark = pytest.mark.usefixtures("no_wandb")


class Killed(BaseException):
    pass


@pytest.fixture(autouse=True)
def no_figures(monkeypatch):
    """Drawing is most of a tiny run's time."""
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda figure, path: path.write_bytes(b""))


@pytest.fixture
def run(tmp_path):
    return RunFolder(tmp_path / "run")


def during_steps(monkeypatch, actions):
    """Do each action once, in the middle of the batch with that number."""
    step = ProtoRoleModule.training_step

    def interrupted(module, batch, batch_idx):
        actions.pop(batch.number, lambda: None)()
        return step(module, batch, batch_idx)

    monkeypatch.setattr(ProtoRoleModule, "training_step", interrupted)


def kill():
    raise Killed


def saved_step(run):
    return torch.load(run.checkpoint)["global_step"]


def test_signals_save_first_and_resuming_reaches_the_unbroken_weights(full_run, bare, run, monkeypatch, capsys):
    stops = {3: signal.SIGTERM, 8: signal.SIGINT, 12: signal.SIGUSR1, 17: signal.SIGTERM}
    during_steps(monkeypatch, {at: lambda number=number: os.kill(os.getpid(), number) for at, number in stops.items()})
    command = [*bare, f"--resume={run.path}", "--config=distilroberta.yaml", *bare[1:]]
    for at, number in stops.items():
        with pytest.raises(SystemExit) as stopped:
            toy_fit.run(command)
        assert (stopped.value.code, saved_step(run)) == (128 + number, at + 1)
        assert f"sprl fit --resume {run.path}" in capsys.readouterr().out
        command = ["fit", "--resume", str(run.path)]
    toy_fit.run(command)
    torch.testing.assert_close(last_weights(run), last_weights(full_run), atol=0, rtol=0)
    assert run.metrics.read_text() == full_run.metrics.read_text()
    assert run.loss.read_text() == full_run.loss.read_text()


def test_kills_in_training_and_in_an_analysis_lose_no_step_and_no_analysis(full_run, bare, run, monkeypatch):
    during_steps(monkeypatch, dict.fromkeys([0, 8, 9, 13], kill))
    seen = []

    def study(callback, classifier, examples):
        seen.append(sum(float(weight.sum()) for weight in classifier.parameters()))
        if seen.count(seen[-1]) == 1:  # the first try at each step
            kill()

    monkeypatch.setattr(Contributions, "study", study)
    monkeypatch.setattr(Contributions, "present", lambda *_: Findings("Nothing"))
    monkeypatch.setattr(Contributions, "over_training", lambda *_: None)
    command = [*bare, f"--run_dir={run.path}", "--checkpoints.minutes=0", "--contributions.when=checkpoints"]
    for _ in range(7):
        with pytest.raises(Killed):
            toy_fit.run(command)
        command = ["fit", "--resume", str(run.path)]
    toy_fit.run(command)
    torch.testing.assert_close(last_weights(run), last_weights(full_run), atol=0, rtol=0)
    assert list(run.analyses("contributions", "validation")) == [0, 9, 18]
    assert run.metrics.read_text() == full_run.metrics.read_text()


def test_a_failing_analysis_and_a_wandb_outage_cost_no_training(full_run, bare, run, monkeypatch, capsys):
    def fail(*_, **__):
        raise torch.OutOfMemoryError("no room")

    monkeypatch.undo()
    monkeypatch.setattr(Contributions, "study", fail)
    monkeypatch.setattr("wandb.init", fail)
    toy_fit.run([*bare, f"--run_dir={run.path}", "--contributions.when=checkpoints"])
    torch.testing.assert_close(last_weights(run), last_weights(full_run), atol=0, rtol=0)
    for said in (capsys.readouterr().out, run.report.read_text()):
        assert (
            "contributions failed at step 9 (validation): OutOfMemoryError" in said and "B failed, and may lack" in said
        )


def test_a_full_disk_keeps_the_last_checkpoint(bare, run, monkeypatch):
    def fill():
        def no_space(_):
            raise OSError(errno.ENOSPC, "No space left on device")

        monkeypatch.setattr(os, "fsync", no_space)

    during_steps(monkeypatch, {12: fill})
    with pytest.raises(SystemExit, match=r"Cannot save .*last.ckpt.*No space left"):
        toy_fit.run([*bare, f"--run_dir={run.path}"])
    assert saved_step(run) == 9 and not list(run.path.rglob(".partial-*"))


def test_a_diverged_model_is_called_that_and_replaces_nothing(bare, run, monkeypatch):
    step = ProtoRoleModule.training_step
    monkeypatch.setattr(
        ProtoRoleModule, "training_step", lambda m, b, i: step(m, b, i) * (float("nan") if b.number == 10 else 1)
    )
    with pytest.raises(SystemExit, match="diverged"):
        toy_fit.run([*bare, f"--run_dir={run.path}", "--checkpoints.minutes=0"])
    assert (saved_step(run), run.best()["step"], run.manifest()["status"]) == (10, 9, "diverged")


def test_a_run_is_never_overwritten_resumed_with_other_settings_or_read_when_damaged(full_run, bare, run):
    shutil.copytree(full_run.path, run.path, ignore=shutil.ignore_patterns("wandb"))
    with pytest.raises(SystemExit, match="already holds a run"):
        toy_fit.run([*bare, f"--run_dir={run.path}"])
    with pytest.raises(SystemExit, match="not empty"):
        toy_fit.run([*bare, f"--run_dir={run.model}"])
    with pytest.raises(SystemExit, match="other settings for model"):
        toy_fit.run(["fit", f"--resume={run.path}", "--model.dropout=0.2"])
    with pytest.raises(SystemExit, match=r"other settings for scales.draws, verbs.seed, FSDP"):
        toy_fit.run(["fit", f"--resume={run.path}", "--scales.draws=3", "--verbs.seed=1", "--config=fsdp.yaml"])

    damaged = bytearray(run.checkpoint.read_bytes())
    damaged[len(damaged) // 4 : len(damaged) // 4 + 300] = bytes(300)
    for content in (damaged, damaged[:1000]):
        run.checkpoint.write_bytes(content)
        with pytest.raises(SystemExit, match=r"last.ckpt is damaged"):
            toy_fit.run(["fit", f"--resume={run.path}"])
    torch.save({"state_dict": Killed()}, run.checkpoint)
    with pytest.raises(SystemExit, match="Weights only load failed"):
        toy_fit.run(["fit", f"--resume={run.path}"])
    run.checkpoint.unlink()
    with pytest.raises(SystemExit, match="would train again"):
        toy_fit.run(["fit", f"--resume={run.path}"])
    assert run.metrics.read_text() == full_run.metrics.read_text()

    run.manifest_file.write_text(json.dumps({"format_version": 99}))
    with pytest.raises(SprlError, match="has format 99"):
        RunFolder.open(run.path)


@pytest.mark.parametrize("callbacks", [["planted.Callback"], [{"class_path": "planted.Callback"}]])
def test_resuming_imports_nothing_that_the_run_names(full_run, run, tmp_path, monkeypatch, callbacks):
    shutil.copytree(full_run.path, run.path, ignore=shutil.ignore_patterns("wandb"))
    (tmp_path / "planted.py").write_text("raise SystemExit('imported')")
    monkeypatch.syspath_prepend(tmp_path)
    settings = run.settings()
    settings["trainer"]["callbacks"] = callbacks
    run.config.write_text(yaml.safe_dump(settings))
    with pytest.raises(SystemExit, match="imports no code"):
        toy_fit.run(["fit", f"--resume={run.path}"])


def test_under_slurm_another_jobs_checkpoint_is_not_loaded(bare, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, value in {"NTASKS": "1", "JOB_NAME": "job", "PROCID": "0", "LOCALID": "0", "NODEID": "0"}.items():
        monkeypatch.setenv(f"SLURM_{name}", value)
    (tmp_path / "hpc_ckpt_1.ckpt").write_text("not ours")
    toy_fit.run([*bare, "--trainer.max_steps=2"])
    assert RunFolder(next((tmp_path / "runs").iterdir())).best()["step"] == 2


def test_a_folder_killed_between_two_renames_comes_back(tmp_path):
    (tmp_path / ".partial-x" / "model.old").mkdir(parents=True)
    (tmp_path / ".partial-x" / "model.old" / "weights").write_text("kept")
    clear_partial(tmp_path)
    with pytest.raises(Killed), atomic(tmp_path / "model") as draft:
        draft.mkdir()
        kill()
    assert [path.name for path in tmp_path.rglob("*")] == ["model", "weights"]
