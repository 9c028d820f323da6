import pandas as pd
import pytest

from sprl.cli.main import main
from sprl.cli.output import deliver, output_folder
from sprl.errors import SprlError
from sprl.report.findings import Findings
from sprl.report.page import render, section
from sprl.report.style import panels


def earlier_results(folder):
    tables = {name: pd.DataFrame({"word": ["run"]}) for name in ("words", "pairs")}
    deliver(Findings("Earlier", tables=tables), folder)
    return folder


@pytest.mark.parametrize(
    "command",
    [
        "scales model --words words.csv",
        "scales model",
        "imperfective model --pairs words.csv",
        "judgments make --words words.csv",
        "judgments simulate run --words words.csv",
        "judgments analyze words.csv",
        "agreement model --data .",
        "data stats --folder .",
    ],
)
def test_no_command_writes_among_a_users_files(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "words.csv").write_text("mine")
    with pytest.raises(SystemExit, match=r"--output \. holds .*words\.csv"):
        main([*command.split(), "--output", "."])
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"words.csv": "mine"}


@pytest.mark.parametrize(
    "command",
    [
        "scales model --words out/words.csv",
        "imperfective model --pairs out/../out/pairs.csv",
        "imperfective model --words out/words.csv",
        "judgments simulate run --words out/words.csv",
        "judgments analyze ratings.csv --models out",
    ],
)
def test_a_result_that_is_read_back_is_not_replaced(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match="holds the input"):
        main([*command.split(), "--output", str(earlier_results(tmp_path / "out"))])


def test_a_folder_of_earlier_results_can_be_used_again(tmp_path):
    studies, explained = tmp_path / "studies", tmp_path / "explained"
    one = earlier_results(studies / "one")
    page = studies / "report.html"
    page.write_text(render("studies.html", title="All", sections=[section(one, page)]))
    deliver(Findings("Drawn", figures={"figure1": panels(width=2, height=2)[0]}), drawn := tmp_path / "drawn")
    explained.mkdir()
    for name in ("explanation.csv", "explanation.html", ".DS_Store"):
        (explained / name).touch()
    for folder in (one, studies, drawn, explained, tmp_path / "new"):
        assert output_folder(str(folder), "test") == folder


@pytest.mark.parametrize("name", ["one/summary.csv", "report.html", "counts.csv", "findings.json", "two/words.csv"])
def test_a_users_file_beside_earlier_results_is_kept(tmp_path, name):
    earlier_results(tmp_path / "one")
    (tmp_path / "two").mkdir()
    (tmp_path / name).write_text("[]")
    with pytest.raises(SprlError, match=f"holds {name}, which is not"):
        output_folder(str(tmp_path), "test")


def test_an_export_does_not_replace_the_data_that_it_reads(tmp_path):
    (ratings := tmp_path / "ratings.tsv").write_text("mine")
    with pytest.raises(SystemExit, match="would replace input"):
        main(["data", "export", "--folder", str(tmp_path), "--output", str(ratings)])
