import pytest

from sprl.data.verbs import paper_verbs
from sprl.models.run import RunFolder
from tests import toy_fit


@pytest.fixture(scope="session")
def settings(pretrained, tmp_path_factory):
    """The command line of a tiny run, with 9 steps an epoch, and a model-written corpus for its verbs."""
    corpus = tmp_path_factory.mktemp("corpus") / "verbs.conllu"
    line = "1\tWe\twe\tPRON\tPRP\t_\t2\tnsubj\t_\t_\n2\t{0}\t{0}\tVERB\tVBP\t_\t0\troot\t_\t_\n\n"
    corpus.write_text("".join(map(line.format, list(paper_verbs().parts_of_speech)[::3])))
    return [
        *("fit", "--model.name", pretrained("roberta"), "--model.learning_rate=0.003", "--data.batch_size=4"),
        *("--trainer.max_epochs=2", "--trainer.accelerator=cpu", "--trainer.log_every_n_steps=2"),
        *(f"--verbs.corpus={corpus}", "--verbs.durations=false", "--scales.draws=20", "--trainer.precision=32-true"),
    ]


@pytest.fixture(scope="session")
def bare(settings):
    return [*settings, *(f"--{name}.when=never" for name in ("contributions", "faithfulness", "scales"))]


@pytest.fixture(scope="session")
def full_run(settings, tmp_path_factory):
    """A run with the default analyses and the layer sweep, made with no W&B login and no word about the mode."""
    run = RunFolder(tmp_path_factory.mktemp("full") / "run")
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("WANDB_MODE")
        patch.setattr("wandb.login", lambda **_: False)  # whoever runs the tests may have one
        toy_fit.run([*settings, "--layers.when=end", f"--run_dir={run.path}"])
    return run


@pytest.fixture
def no_wandb(monkeypatch):
    monkeypatch.setattr("sprl.callbacks.tracking.Tracker.start", lambda *_: None)
