import random

import pytest

from sprl.data.rated_table import load_rated_table
from sprl.errors import SprlError

HEADER = "sentence,predicate,argument"


def load(tmp_path, columns, cells, pairs=None, **options):
    pairs = pairs or [f"Kim saw {number} dogs.,saw,Kim" for number in range(len(cells))]
    lines = [f"{HEADER},{columns}", *(f"{pair},{row}" for pair, row in zip(pairs, cells, strict=True))]
    (path := tmp_path / "rated.csv").write_text("\n".join(lines), encoding="utf-8")
    return load_rated_table(path, **options)


def by_id(data):
    return {example.id: example for examples in data.splits.values() for example in examples}


def test_repeated_rows_are_one_pairs_ratings_and_blanks_are_masked(tmp_path):
    pairs = ["Kim ran.,ran,Kim", "Lee ran.,ran,Lee", "Kim  ran .,ran,kim", "Al ran.,ran,Al", "Jo ran.,ran,Jo"]
    data = load(
        tmp_path,
        "split,Change of State,my own",
        ["train,5,", "dev,1.00e+00,4.0", "train,4,1", "test,NA,2", "test,,"],
        pairs,
    )
    assert data.properties == ("change_of_state", "my_own")
    assert {name: example.ratings for name, example in by_id(data).items()} == {
        "row 2": {"change_of_state": (5, 4), "my_own": (1,)},
        "row 3": {"change_of_state": (1,), "my_own": (4,)},
        "row 5": {"my_own": (2,)},
    }
    assert "Pairs left out for having no rating: 1." in data.provenance["notes"]


@pytest.mark.parametrize(
    "columns",
    ["rater,property,rating", "Pred.Token,Property,Response", "rater,property,likert", "rater,question,score"],
)
def test_a_long_table_gives_what_the_wide_one_does(tmp_path, columns):
    def ratings(data):
        return [[(example.sentence, example.ratings) for example in split] for split in data.splits.values()]

    pairs = [f"Kim saw {number} dogs.,saw,Kim" for number in range(4)]
    wide = load(tmp_path, "volition,change_of_state", ["5,1", "4,"] * 2 + ["1,5", "2,"] * 2, sorted(pairs * 2))
    cells = ["1,volition,5", "1,Change of State,1", "2,volition,4", "2,change_of_state,NA"] * 2
    cells += ["1,volition,1", "1,change_of_state,5", "2,Volition,2", "2,,"] * 2
    long = load(tmp_path, columns, cells, sorted(pairs * 4))
    assert (long.properties, ratings(long)) == (("change_of_state", "volition"), ratings(wide))
    chosen = load(tmp_path, columns, cells, sorted(pairs * 4), properties=["Volition"])
    assert {name for example in by_id(chosen).values() for name in example.ratings} == {"volition"}
    with pytest.raises(SprlError, match="no property named rating"):
        load(tmp_path, columns, cells, sorted(pairs * 4), properties=["rating"])


def test_only_ratings_become_properties(tmp_path):
    cells = [f"{n},{n},{n},fine,{n},{n}" for n in range(1, 6)]
    assert load(tmp_path, "ID,Rater,item_id,comment,harm,help", cells).properties == ("harm", "help")
    data = load(tmp_path, "ID,Rater,item_id,comment,harm,help", cells, properties=["Help"])
    assert data.properties == ("help",)
    assert "Columns not trained on: id, rater, item_id, comment, harm." in data.provenance["notes"]


def test_a_drawn_split_keeps_sentences_whole_whatever_the_order_of_rows(tmp_path):
    pairs = [
        f"{kim} saw {n} dogs{end},saw,{who}"
        for n in range(50)
        for kim, end, who in [("Kim", ".", "Kim"), ("kim", "", "dogs")]
    ]

    def numbers(seed=0):
        splits = load(tmp_path, "harm", ["5"] * 100, pairs, seed=seed).splits
        return [sorted(int(example.sentence.words[2]) for example in examples) for examples in splits.values()]

    train, validation, test = first = numbers()
    assert [(len(split), len(set(split))) for split in first] == [(80, 40), (10, 5), (10, 5)]
    assert len({*train, *validation, *test}) == 50
    random.Random(0).shuffle(pairs)
    assert numbers() == first != numbers(seed=1)


def test_a_split_column_is_obeyed_and_its_leaks_are_counted(tmp_path):
    pairs = ["Kim saw Lee.,saw,Kim", "Kim saw Lee.,saw,Lee", "Al ran.,ran,Al"]
    data = load(tmp_path, "split,harm", ["Train,5", "test,1", "dev,2"], pairs)
    ids = {split: [example.id for example in examples] for split, examples in data.splits.items()}
    assert ids == {"train": ["row 2"], "validation": ["row 4"], "test": ["row 3"]}
    assert data.provenance["notes"][-1].endswith("also puts in train: 1.")
    assert not any("Kim" in example.sentence_id for example in by_id(data).values())


def test_a_missing_validation_split_comes_out_of_train(tmp_path):
    splits = load(tmp_path, "split,harm", ["train,5"] * 10 + ["test,1"] * 3).splits
    assert list(map(len, splits.values())) == [9, 1, 3]


@pytest.mark.parametrize(
    ("columns", "cells", "message"),
    [
        ("harm", ["5", "7", "1"], "row 3: harm is '7', and a rating is 1, 2, 3, 4, 5"),
        ("harm", ["5", "1", "high"], "row 4: harm is 'high', and a rating is 1, 2, 3, 4, 5"),
        ("volition", ["high", "low", "low"], "row 2: volition is 'high'"),
        ("harm", ["5", "3.5", "1"], "row 3: harm is '3.5'"),
        ("harm", ["1", "0", "1"], "row 3: harm is '0'.* 1 for no and 5 for yes"),
        ("harm", ["1", "", "1"], "never rated 4 or 5"),
        ("harm", ["1", "2", "1"], "never rated 4 or 5"),
        ("harm,stimulus", ["5,101", "1,102", "2,103"], "stimulus is '101'.*table_properties"),
        ("harm", ["yes", "no", "no"], "needs a column for each property"),
        ("dimension,rating", ["harm,5", "help,1", "harm,4"], "rating does not say which property it rates"),
        ("property,kim,lee", ["harm,5,4", "help,1,2"], "one column of ratings from 1 to 5, and has kim and lee"),
        ("property,rating", ["harm,5", ",1", "harm,4"], "row 3: there is a rating, but its property is blank"),
        ("harm", ["5", "1"], "too few rated sentences"),
        ("split,harm", ["train,5", ",1"], "row 3: the split is ''"),
        ("split,harm,help", ["train,5,", "dev,1,5", "test,1,5"], "no pair of the train split has a rating for help"),
    ],
)
def test_a_bad_table_is_refused(tmp_path, columns, cells, message):
    with pytest.raises(SprlError, match=message):
        load(tmp_path, columns, cells)


def test_one_pair_cannot_be_in_two_splits(tmp_path):
    with pytest.raises(SprlError, match="row 3: this pair is in test here, but in train on row 2"):
        load(tmp_path, "split,harm", ["train,5", "test,5"], ["Kim ran,ran,Kim"] * 2)
