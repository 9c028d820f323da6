import shutil

import pytest

from sprl.cli.main import main
from sprl.data.store import save_rated
from sprl.models.run import RunFolder
from sprl.report.findings import read_table
from tests.data.toy import toy_data
from tests.data.verbnet_sample import CLASSES, write_verbnet


@pytest.fixture(scope="module")
def run(tiny_run, tmp_path_factory):
    folder = RunFolder(shutil.copytree(tiny_run("gpt2"), tmp_path_factory.mktemp("runs") / "toy"))
    save_rated(toy_data(with_v1=True), folder.data)
    return str(folder.path)


def test_every_study_reaches_one_page(run, tmp_path, capsys):
    verbnet = write_verbnet(
        tmp_path / "verbnet", {**CLASSES, "break-7": ("break move find paint", *CLASSES["crack-6"][1:])}
    )
    main(["analyze", run, "--verbnet", str(verbnet), "--layer_pairs", "4", "--output", str(out := tmp_path / "out")])
    page = (out / "report.html").read_text(encoding="utf-8")
    assert page.count("<h2>") == 6
    assert page.count("<img") == len(list(out.glob("*/*.png"))) == len(list(out.glob("*/*.pdf"))) == 10
    assert set(read_table(out / "contributions/contributions.csv")["id"]) == {
        e.id for e in toy_data(with_v1=True).splits["test"]
    }
    assert read_table(out / "layers/pair_shares.csv")["id"].nunique() == 4
    claims = read_table(out / "claims/claims.csv").set_index(["rule", "name"])
    assert claims.loc[("marginal", "voice_in_agent_position"), "sentences"] == 3
    assert "too few sentences" in capsys.readouterr().out


def test_without_verbnet_the_rest_runs_on_the_chosen_pairs(run, tmp_path, capsys):
    choice = ["--split", "validation", "--source", "V2", "--pairs", "5", "--studies", "[verbnet,layers]"]
    main(["analyze", run, *choice, "--output", str(tmp_path)])
    assert "Figure 4 is left out" in capsys.readouterr().out
    assert {path.name for path in tmp_path.iterdir()} == {"verbnet", "layers", "report.html"}
    chosen = set(read_table(tmp_path / "layers/pair_shares.csv")["id"])
    assert len(chosen) == 5
    assert chosen < {e.id for e in toy_data(with_v1=True).splits["validation"] if e.source == "v2"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--pairs", "0"], "at least 1"),
        (["--source", "v3"], "come from v1 and v2"),
        (["--studies", "verbnet", "--verbnet", "nowhere"], "no VerbNet at nowhere"),
    ],
)
def test_mistakes_stop_before_the_work(run, tmp_path, options, message):
    with pytest.raises(SystemExit, match=message):
        main(["analyze", run, *options, "--output", str(tmp_path / "out")])
    assert not (tmp_path / "out").exists()
