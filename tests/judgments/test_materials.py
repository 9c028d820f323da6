from itertools import islice, pairwise

import pandas as pd
import pytest
from spellchecker import SpellChecker

from sprl.cli.main import main
from sprl.data.verbnet import Frame, Role, VerbNet
from sprl.errors import SprlError
from sprl.studies.judgments.checks import doubtful_words
from sprl.studies.judgments.lists import practice_trials, trial_lists
from sprl.studies.judgments.pseudowords import is_english_spelling, likeness, pseudo_words, regular_forms
from sprl.studies.judgments.words import MAX_SETS, PACKAGED, ItemSet, read_sets, with_pseudo_words

HEADER = "name,verb,adjective,animate,inanimate"


@pytest.fixture(scope="module")
def sets():
    return with_pseudo_words(read_sets(), seed=0)


def table(tmp_path, *lines):
    (path := tmp_path / "words.csv").write_text("\n".join(lines), encoding="utf-8")
    return path


@pytest.mark.parametrize("count", [4, 12, 16])
def test_lists_are_counterbalanced(sets, count):
    trials = trial_lists(sets[:count], seed=count)
    assert sorted(set(trials["list"])) == list(range(1, 9))
    for _, seen in trials.groupby("list"):
        assert list(seen["order"]) == list(range(1, 4 * count + 1))
        assert seen["position"].nunique() == 1
        assert (seen.groupby("item")["sentence"].nunique() == 1).all()
        assert pd.crosstab(seen["item"], seen["property"]).to_numpy().tolist() == [[1] * 4] * count
        assert pd.crosstab(seen["condition"], seen["property"]).to_numpy().tolist() == [[count // 4] * 4] * 4
        assert all(before != after for before, after in pairwise(seen["item"]))
    # Over the lists, every item is in every cell exactly once.
    assert trials.groupby(["item", "position", "condition", "property"]).size().tolist() == [1] * (count * 32)
    assert trials["trial"].is_unique


def test_packaged_names_are_gender_balanced_in_each_condition_of_each_list(sets):
    women = {"Sarah", "Emma", "Laura", "Maria", "Julia", "Hannah", "Nina", "Alice"}
    trials = trial_lists(sets, seed=0)
    trials["woman"] = [sets[item - 1].name in women for item in trials["item"]]
    assert set(trials.groupby(["list", "condition"])["woman"].mean()) == {0.5}


def test_the_eight_arrangements_are_the_papers():
    item = ItemSet("John", "want", "wanted", "wise", "bird", "book", "queke", "veect", "dunt")
    trials = trial_lists([item] * 4, seed=0).query("item == 1 and property == 'instigation'")
    trials = trials.set_index(["position", "condition"])
    assert trials["sentence"].to_dict() == {
        ("object", "PRED"): "John wanted the veect dunt.",
        ("object", "MOD"): "John queked the wise dunt.",
        ("object", "ANIMATE-ARG"): "John queked the veect bird.",
        ("object", "INANIMATE-ARG"): "John queked the veect book.",
        ("subject", "PRED"): "The veect dunt wanted John.",
        ("subject", "MOD"): "The wise dunt queked John.",
        ("subject", "ANIMATE-ARG"): "The veect bird queked John.",
        ("subject", "INANIMATE-ARG"): "The veect book queked John.",
    }
    question = "How likely or unlikely is it that the wise dunt caused the queking to happen?"
    assert trials.loc[("object", "MOD"), "question"] == question
    assert trials.loc[("object", "MOD"), "question_parts"][1::2] == ["the wise dunt", "queking"]
    assert "the wanting" in trials.loc[("subject", "PRED"), "question"]


def test_practice_shares_no_word_with_the_items(sets):
    words = {word.lower() for item in sets for word in vars(item).values()}
    assert not words & set(" ".join(practice_trials()["sentence"]).lower().replace(".", "").split())


def test_pseudo_words_are_seeded_distinct_and_unlike_common_words():
    words = list(islice(pseudo_words(3), 3 * MAX_SETS))
    assert words[:5] == list(islice(pseudo_words(3), 5)) != list(islice(pseudo_words(4), 5))
    dictionary = SpellChecker()
    assert not dictionary.known(words + [form for word in words for form in regular_forms(word)])
    common = {word for word, _ in dictionary.word_frequency.dictionary.most_common(20_000)}
    for word in words:
        assert not (common | set(words) - {word}) & dictionary.edit_distance_1(word)


@pytest.mark.parametrize("word", ["blurb", "frend", "thrist", "phoam", "kweer", "skwawk", "sloshp"])
def test_words_misspellings_and_sound_alikes_are_screened_out(word):
    assert likeness(word) or not is_english_spelling(word)


def test_a_sound_alike_is_caught_though_two_edits_away():
    assert likeness("kreem") == "cream"
    assert is_english_spelling("splarf") and not is_english_spelling("tlarf")


@pytest.mark.parametrize(
    "forms", ["queke queked queking", "glib glibbed glibbing", "smoom smoomed smooming", "spry spried sprying"]
)
def test_new_verbs_inflect_regularly(forms):
    verb, *inflected = forms.split()
    assert list(regular_forms(verb)) == inflected


def test_a_users_words_are_read_as_words(tmp_path):
    lines = [
        "My study",
        "",
        "Name;Verb;Adjective;Animate;Inanimate;Past;Pseudo noun",
        "nan;Pick up;null;Guinea  pig;NA;;dunt",
    ]
    first, second = with_pseudo_words(read_sets(table(tmp_path, *lines, "Kim;yeet;sad;cat;cup;yote;")), seed=0)
    assert (first.name, first.past, first.adjective, first.animate) == ("Nan", "picked up", "null", "guinea pig")
    assert (first.pseudo_noun, second.past) == ("dunt", "yote")
    assert all(vars(second).values())


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["Kim,wanted,sad,cat,cup"], "row 2: the dictionary has no verb 'wanted'"),
        (["Kim,want,sad\u200b,cat,cup"], "row 2: the adjective .* holds an invisible character"),
        (["Kim,want,,cat,cup"], "row 2: the adjective is missing"),
        (["Kim,want,sad,cat,cup", "Lee,see,glad,Cat,pen"], "row 3: 'cat' is in row 2 already"),
        ([f"Kim,want,{'very ' * 9}sad,cat,cup"], "longer than 40"),
    ],
)
def test_bad_word_lists_are_refused(tmp_path, rows, message):
    with pytest.raises(SprlError, match=message):
        read_sets(table(tmp_path, HEADER, *rows))


def test_sets_that_cannot_be_counterbalanced_are_refused(sets):
    with pytest.raises(SprlError, match="multiple of 4 item sets, and there are 6"):
        trial_lists(sets[:6], seed=0)


def test_verbs_and_given_pseudo_words_are_checked(sets):
    animate, anything = (Role("Agent", frozenset(each), frozenset()) for each in (["+animate"], []))
    frames = {
        "want": (Frame("want-1", animate, (anything,)),),
        "blame": (Frame("blame-1", animate, (anything,)), Frame("blame-2", anything, (anything,))),
        "chase": (Frame("chase-1", animate, (animate,)),),
        "see": (Frame("see-1", animate, ()),),
    }
    chosen = [ItemSet(**{**vars(sets[0]), "pseudo_noun": "kreem"}), *sets[1:4]]
    assert doubtful_words(chosen, VerbNet(frames)).to_numpy().tolist() == [
        [1, "kreem", "is like the real word cream"],
        [2, "blame", "allows an inanimate subject in blame-2"],
        [3, "chase", "does not take both animate and inanimate objects in VerbNet"],
        [4, "see", "has no transitive use in VerbNet"],
    ]
    assert doubtful_words(sets, None).empty


def test_make_can_be_repeated_from_its_own_sets_and_replaces_no_experiment(tmp_path, capsys):
    first, second = tmp_path / "first", tmp_path / "second"
    main(["judgments", "make", "--output", str(first)])
    assert "16 item sets make 128 sentences and 8 lists of 64 trials" in capsys.readouterr().out
    main(["judgments", "make", "--words", str(first / "sets.csv"), "--output", str(second)])
    for name in ("sets.csv", "trials.csv", "survey.html"):
        assert (first / name).read_bytes() == (second / name).read_bytes()
    with pytest.raises(SystemExit, match=r"holds survey\.html"):
        main(["judgments", "make", "--words", str(PACKAGED), "--seed", "1", "--output", str(first)])
    assert (first / "trials.csv").read_bytes() == (second / "trials.csv").read_bytes()
