"""Several processes give the results of one."""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import pandas as pd
import pytest
import torch

from sprl.models.run import RunFolder
from tests import toy_fit
from tests.data.toy import toy_data
from tests.fit.reading import last_weights

# 33 training pairs leave a last batch of one, so that one process has nothing to do in it.
ONE_EPOCH = [
    "--model.dropout=0",
    "--model.marker_loss=1",
    "--model.learning_rate=0.001",
    "--trainer.max_epochs=1",
    "--scales.when=end",
    "--contributions.when=end",
]


@pytest.fixture(scope="module")
def alone(settings, tmp_path_factory):
    run = RunFolder(tmp_path_factory.mktemp("alone") / "run")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("sprl.callbacks.tracking.Tracker.start", lambda *_: None)
        toy_fit.run([*settings, *ONE_EPOCH, f"--run_dir={run.path}"])
    return run


@pytest.mark.parametrize("overlay", [[], ["--config=fsdp.yaml"]], ids=["ddp", "fsdp"])
def test_two_processes_stopped_and_resumed_give_the_results_of_one(alone, settings, tmp_path, overlay):
    assert len(toy_data().splits["test"]) % 2 == 1
    environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[2]), "WANDB_MODE": "disabled"}
    command = [sys.executable, "-m", "tests.toy_fit", *settings, *ONE_EPOCH, *overlay, "--trainer.devices=2"]
    launch = partial(subprocess.run, cwd=tmp_path, capture_output=True, text=True, timeout=900)
    stopped = launch(command, env={**environment, "STOP_AT": "4"})
    [two] = map(RunFolder, (tmp_path / "runs").iterdir())
    assert two.manifest()["status"] == "stopped", stopped.stderr[-3000:]
    assert torch.load(two.checkpoint, weights_only=True)["global_step"] == 5

    done = launch([*command[:4], "--resume", two.path], env=environment)
    assert done.returncode == 0, done.stderr[-3000:]
    assert done.stdout.count("Report:") == 1
    assert two.manifest()["problems"] == alone.manifest()["problems"]

    # A key's bias cannot change attention. Its gradient is rounding error, which Adam scales up to a full step.
    ours, theirs = ({k: v for k, v in last_weights(run).items() if "key.bias" not in k} for run in (two, alone))
    torch.testing.assert_close(ours, theirs, atol=1e-5, rtol=0)
    for name, table in [("scores", "scores"), ("scores", "predictions"), ("contributions", "contributions"),
                        ("scales", "layers"), ("faithfulness", "falls")]:  # fmt: skip
        ours, theirs = (pd.read_csv(run.analysis(name, "test", 9) / f"{table}.csv") for run in (two, alone))
        measured = theirs.columns.difference(["seconds"])
        pd.testing.assert_frame_equal(ours[measured], theirs[measured], atol=1e-4, rtol=1e-3)
