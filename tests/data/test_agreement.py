import pytest

from sprl.data.agreement import Item, load_agreement, present_tenses, read_nounpp, read_verb_list
from sprl.errors import SprlError

ROWS = """The cook by the pots sings\tsingular_plural\tcorrect\tid1
The cook by the pots sing\tsingular_plural\twrong\tid1
The cooks by the pot laughs\tplural_singular\twrong\tid2
The cooks by the pot laugh\tplural_singular\tcorrect\tid2
"""
ITEMS = [
    Item("id1", "singular_plural", ("The", "cook", "by", "the", "pots"), ("sings", "sing")),
    Item("id2", "plural_singular", ("The", "cooks", "by", "the", "pot"), ("laughs", "laugh")),
]


@pytest.mark.parametrize(
    "text",
    [
        ROWS,
        "NounPP\n\nsentence\tsubject_distractor_number\tcorrectness\tid\n" + ROWS + "\t\t\t\n",
        ROWS.replace("\t", ";").replace("\n", "\r\n").replace("correct", "Correct"),
    ],
)
def test_rows_become_pairs_with_the_singular_form_first(text):
    assert read_nounpp(text) == ITEMS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ROWS.replace("The cook by the pots sings", "Cooks sing"), "line 1: a row has a six-word"),
        ("id1\tcorrect\tsingular_plural\tThe cook by the pots sings", "no sentences.*in that order"),
        (ROWS.replace("wrong\tid2", "no\tid2"), "line 3"),
        (ROWS.replace("wrong\tid2", "correct\tid2"), "id2 needs one correct and one wrong"),
        (ROWS.replace("pots sing\t", "pans sing\t"), "id1 needs"),
    ],
)
def test_damaged_rows_are_named(text, message):
    with pytest.raises(SprlError, match=message):
        read_nounpp(text)


def test_verbs_come_in_pairs_of_present_forms():
    words = read_verb_list(
        "Verbs\nWORD,_TOTAL_,VERB\nbe,9,1\nis,8,1\ntook,7,1\nCarry,6,1\nhave,5,1\nxqz,4,1\ngoing,3,1\n"
    )
    assert present_tenses(words) == [("is", "are"), ("carries", "carry"), ("has", "have")]


def test_a_folder_stands_in_for_the_download(tmp_path):
    (tmp_path / "nounpp.txt").write_text(ROWS)
    with pytest.raises(SprlError, match="does not have all_VERBs"):
        load_agreement(str(tmp_path))
    (tmp_path / "all_VERBs.csv").write_text("WORD\n")
    with pytest.raises(SprlError, match="no English verb"):
        load_agreement(str(tmp_path))
    (tmp_path / "all_VERBs.csv").write_text("WORD\neat\n")
    data = load_agreement(str(tmp_path), per_condition=5)
    assert (data.items, data.verbs) == (ITEMS, [("eats", "eat"), ("laughs", "laugh"), ("sings", "sing")])
