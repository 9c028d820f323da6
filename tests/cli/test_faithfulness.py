import shutil

import pytest

from sprl.cli.main import main
from sprl.data.example import SHARED_PROPERTIES, RatedData
from sprl.data.phrases import example_from_phrases
from sprl.data.store import save_rated
from sprl.models.run import RunFolder
from sprl.report.findings import read_table
from tests.tiny import tiny_model
from tests.tokenizers import tiny_tokenizer

CHEAP = ["--methods", "[marginal,occlusion]", "--perturbations", "[swapping]", "--measures", "[comprehensiveness]"]


@pytest.fixture
def classifier(tmp_path):
    tokenizer = tiny_tokenizer("gpt2")
    tiny_model("gpt2", vocab_size=len(tokenizer), pad_token_id=None).save_pretrained(tmp_path / "model")
    tokenizer.save_pretrained(tmp_path / "model")
    return str(tmp_path / "model")


def test_a_run_is_judged_on_the_split_that_is_named(tiny_run, tmp_path, capsys):
    run = RunFolder(shutil.copytree(tiny_run(), tmp_path / "run"))
    splits = {
        split: [example_from_phrases("The dog bit Kim by the cat.", "bit", "Kim", where=split)]
        for split in ("train", "validation", "test")
    }
    save_rated(RatedData(splits, SHARED_PROPERTIES, {}), run.data)
    options = ["--split", "test", "--properties", "[volition]", "--output", str(tmp_path / "out")]
    main(["faithfulness", str(run.path), *CHEAP, *options])
    falls = read_table(tmp_path / "out" / "falls.csv")
    assert set(zip(falls["id"], falls["property"], strict=True)) == {("test", "volition")}
    assert "too few to judge the marginal rule" in capsys.readouterr().out


def test_a_classifier_is_judged_on_the_sentences_of_a_fit_length(classifier, tmp_path):
    table = tmp_path / "reviews.csv"
    table.write_text(
        "Stars;Sentence\n1;Too short.\n2;The cat saw the dog.\n\n3;The cat saw the dog.\n4;Kim did not see it"
    )
    main(["faithfulness", classifier, "--sentences", str(table), *CHEAP, "--output", str(tmp_path / "out")])
    summary = read_table(tmp_path / "out" / "summary.csv")
    assert summary[["method", "items", "sentences"]].to_numpy().tolist() == [
        [method, 3, 2] for method in ("marginal", "occlusion", "random")
    ]
    assert "Gain over a random order" in (tmp_path / "out" / "report.html").read_text()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "Give --sentences"),
        (["--shortest", "3"], "from 5 to 256"),
        (["--items", "0"], "at least 1"),
        (["--sentences", "TABLE", "--shortest", "9"], "No sentence has 9 to 20 words"),
        (["--sentences", "TABLE", "--properties", "[volition]"], "no property 'volition'"),
    ],
)
def test_mistakes_are_named(classifier, tmp_path, options, message):
    (table := tmp_path / "reviews.csv").write_text("sentence\nThe cat saw the dog.\n")
    with pytest.raises(SystemExit, match=message):
        main(["faithfulness", classifier, *(str(table) if option == "TABLE" else option for option in options)])
