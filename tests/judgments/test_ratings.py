import pandas as pd
import pytest

from sprl.cli.main import main
from sprl.errors import SprlError
from sprl.studies.judgments.design import SCALE
from sprl.studies.judgments.lists import trial_id
from sprl.studies.judgments.ratings import rating_files, read_ratings
from tests.judgments.simulated import simulated_ratings

COLUMNS = ["participant", "item", "position", "property", "condition", "rating"]


@pytest.fixture
def clean():
    return simulated_ratings(0, participants=8, items=4).astype({"item": str})[COLUMNS]


def read(tmp_path, text):
    (path := tmp_path / "ratings.csv").write_text(text, encoding="utf-8")
    return read_ratings([path])


def test_a_folder_of_downloads_with_repeats_and_clutter(tmp_path, clean):
    for name, rows in clean.groupby("participant"):
        rows.to_csv(tmp_path / f"{name}.csv", index=False)
    clean.head(5).to_excel(tmp_path / "saved halfway.xlsx", index=False)
    for clutter in ("._simulated-0.csv", "~$saved halfway.xlsx", "notes.txt"):
        (tmp_path / clutter).write_bytes(b"\xff")
    ratings = read_ratings(rating_files([tmp_path]))
    pd.testing.assert_frame_equal(ratings.table, clean)
    assert ratings.left_out == {"repeated": 5}


def test_a_platforms_long_export(tmp_path, clean):
    export = pd.DataFrame(
        {
            "Response ID": clean["participant"],
            "Question": [trial_id(*row).upper() for row in clean[["item", "position", "condition", "property"]].values],
            "Answer": [SCALE[rating - 1].capitalize() for rating in clean["rating"]],
        }
    )
    export.loc[len(export)] = ["simulated-0", "practice_1", "Very likely"]
    export.loc[len(export)] = ["simulated-9", "object_1_mod_volition", ""]
    export.to_csv(tmp_path / "export.csv", sep=";", index=False, encoding="utf-8-sig")
    ratings = read_ratings([tmp_path / "export.csv"], "response id", "Question", "Answer")
    pd.testing.assert_frame_equal(ratings.table, clean)
    assert ratings.left_out == {"practice": 1, "unanswered": 1}


def test_ids_stay_text_and_numbers_may_be_spelled_otherwise(tmp_path):
    lines = ["007,03,Subject,Volition,animate arg,4.0", "7,3.0,subject,volition,Mod,2", "NA,3,object,sentient,PRED,1"]
    table = read(tmp_path, "\n".join([",".join(COLUMNS), *lines])).table
    assert table.to_numpy().tolist() == [
        ["007", "3", "subject", "volition", "ANIMATE-ARG", 4],
        ["7", "3", "subject", "volition", "MOD", 2],
        ["NA", "3", "object", "sentient", "PRED", 1],
    ]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("a,subject_1_mod_volition,7", "row 2: the rating '7' is not 1, 2, 3, 4, 5"),
        ("a,subject_1_mod_volition,high", "row 2: the rating 'high'"),
        ("a,subject_1_mod_volition,3.5", "row 2: the rating '3.5'"),
        (",subject_1_mod_volition,3", "row 2: the participant is missing"),
        ("a,Q17,3", "row 2: 'Q17' is not a trial's id"),
        ("a,subject_1_mod_height,3", "row 2: the property 'height' is not one of"),
        ("a,subject_1_mod_volition,3\na,subject_1_mod_volition,4", "row 3: participant 'a' has another answer.*row 2"),
        ("a,subject_1_mod_volition,3\na,subject_1_pred_volition,3", "give them two ids"),
        ("a,practice_1,3", "no ratings"),
    ],
)
def test_bad_ratings_are_refused(tmp_path, rows, message):
    with pytest.raises(SprlError, match=message):
        read(tmp_path, f"participant,trial,rating\n{rows}")


def test_two_experiments_are_not_pooled(tmp_path):
    rows = ["a,object_1_mod_volition,3,Kim daxed the sad wug.", "b,object_1_mod_sentient,3,Lee fepped the shy zorn."]
    with pytest.raises(SprlError, match=r"row 3: item 1 is 'Lee fepped.*row 2"):
        read(tmp_path, "\n".join(["participant,trial,rating,sentence", *rows]))


def test_missing_columns_and_files_are_named(tmp_path):
    with pytest.raises(SprlError, match="holds no file"):
        rating_files([tmp_path])
    with pytest.raises(SprlError, match="needs a column named trial"):
        read(tmp_path, "participant,item,rating\na,1,3")


def test_results_never_land_among_the_ratings(tmp_path, clean):
    clean.to_csv(tmp_path / "scores.csv", index=False)
    with pytest.raises(SystemExit, match="holds the input"):
        main(["judgments", "analyze", str(tmp_path), "--output", str(tmp_path)])
    assert [file.name for file in tmp_path.iterdir()] == ["scores.csv"]
