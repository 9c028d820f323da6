import pytest

from sprl.cli.configs import packaged, with_configs_resolved
from sprl.cli.fit import parse
from sprl.cli.main import COMMANDS, main


@pytest.mark.parametrize("name", packaged())
def test_every_packaged_config_parses_from_any_folder(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli = parse(["--config", "gpt2.yaml", "--config", name, "--trainer.accelerator=cpu", "--trainer.devices=1"])
    assert "/" in cli.model.name and cli.datamodule.batch_size == 16
    assert {"Contributions", "Scales"} < {type(callback).__name__ for callback in cli.trainer.callbacks}
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("native", "precision"), [(True, "bf16-mixed"), (False, "32-true")])
def test_the_precision_suits_the_cpu_and_is_recorded(native, precision, monkeypatch):
    monkeypatch.setattr("torch.cpu._is_avx512_bf16_supported", lambda: native)
    cli = parse(["--trainer.accelerator=cpu"])
    assert cli.trainer.precision == cli.settings["trainer"]["precision"] == precision


def test_a_local_file_beats_the_packaged_config_however_the_flag_is_spelt(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bert.yaml").write_text("")
    found = with_configs_resolved(["-c", "bert.yaml", "--config=gpt2.yaml", "--run_dir", "quick.yaml"])
    assert found == ["-c", "bert.yaml", "--config", str(packaged()["gpt2.yaml"]), "--run_dir", "quick.yaml"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--config", "robreta.yaml"], "neither a file nor a packaged config: .*roberta.yaml"),
        (["--config", "misspelt.yaml"], "learnig_rate"),
        (["--model.dropout", "10"], "--model.dropout must be"),
        (["--model.name", "./nowhere/at/all"], "Cannot load the model"),
        (["--trainer.limit_val_batches", "2"], "only the shortest"),
        (["--trainer.val_check_interval", "1000"], "val_check_interval"),
        (["--trainer.precision", "half"], "precision"),
        (["--resume", "nowhere"], "not a run folder"),
        (["--verbs.corpus", "missing.conllu", "--scales.when", "end"], "missing.conllu"),
    ],
)
def test_mistakes_get_a_message_and_leave_no_folder(arguments, message, bare, tmp_path, monkeypatch):
    from tests import toy_fit

    monkeypatch.chdir(tmp_path)
    (tmp_path / "misspelt.yaml").write_text("model:\n  learnig_rate: 0.1\n")
    with pytest.raises(SystemExit, match=message):
        toy_fit.run([*bare, *arguments])
    assert not (tmp_path / "runs").exists()


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(name, capsys):
    with pytest.raises(SystemExit) as finished:
        main([name, "--help"])
    assert finished.value.code == 0 and f"usage: sprl {name}" in capsys.readouterr().out
