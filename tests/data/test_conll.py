import gzip
import random

import pytest

from sprl.data.conll import MAX_WORDS, parse_conllu, read_conllu
from sprl.data.spacing import natural, sentence_of
from sprl.errors import SprlError
from tests.data.toy import tree

TEXT = """\
# newdoc id = a block of comments alone

# sent_id = first
1	Kim	Kim	PROPN	NNP	Number=Sing	4	nsubj	_	_
2-3	didn't	_	_	_	_	_	_	_	_
2	did	do	AUX	VBD	Mood=Ind|Tense=Past	4	aux	_	_
3	n't	not	PART	RB	_	4	neg	_	_
4	type	type	VERB	VB	_	0	root	_	_
4.1	type	type	VERB	VB	_	_	_	4:conj	_
5	_	_	SYM	SYM	_	4	dobj	_	SpaceAfter=No
6	.	.	PUNCT	.	_	4	punct	_	_

1	#	#	SYM	NN	_	2	nmod:poss	_	_
2	None	_	NOUN	NN	_	0	root	_	_
"""


def test_ranges_empty_nodes_underscores_and_v1_labels():
    first, second = parse_conllu(TEXT.splitlines())
    assert (first.id, second.id) == ("first", "2")
    assert [(word.form, word.head, word.relation) for word in first.words] == [
        ("Kim", 3, "nsubj"), ("did", 3, "aux"), ("n't", 3, "advmod"), ("type", -1, "root"), ("_", 3, "obj"),
        (".", 3, "punct"),
    ]  # fmt: skip
    assert first.words[1].feats == {"Mood": "Ind", "Tense": "Past"}
    assert sentence_of(first).text == "Kim didn't type _."
    assert sentence_of(second).text == "# None"  # recorded spacing beats the rule for #


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.conllu.gz", gzip.compress(TEXT.encode())),
        ("a.conllu", TEXT.replace("\n", "\r\n").encode("utf-8-sig")),
        ("a.conllu", TEXT.replace("\n\n", "\n \t\n\n").rstrip().encode()),
    ],
    ids=["gzip", "windows", "blank lines"],
)
def test_other_ways_of_saving(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert list(read_conllu(tmp_path / name)) == list(parse_conllu(TEXT.splitlines()))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("4\ttype\ttype\tVERB\tVB\t_\t0\troot\t_\t_", "4\ttype\ttype", "line 8: CoNLL-U has 10 columns"),
        ("0\troot\t_\t_\n4.1", "5\troot\t_\t_\n4.1", "line 4: .* cycle"),
        ("4\tpunct", "9\tpunct", "line 11: the HEAD, 9, is past the end"),
        ("4\tpunct", "_\tpunct", "line 11: the HEAD is '_'"),
        ("\n\n1\t#", "\n1\t#", "line 12: the ID is 1 where 7 is due"),
        ("2-3", "2-9", "line 5: the range"),
        ("6\t.", "six\t.", "line 11: the ID is 'six'"),
    ],
)
def test_faults_name_their_line(old, new, message):
    with pytest.raises(SprlError, match=message):
        list(parse_conllu(TEXT.replace(old, new).splitlines()))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.gz", gzip.compress(TEXT.encode())[:-20], "not a whole gzip"),
        ("a.conllu", TEXT.encode("utf-16"), "not UTF-8"),
        ("a.conllu", b"1\n" * (MAX_WORDS + 1), "at most 10,000 words"),
    ],
    ids=["cut", "utf-16", "long"],
)
def test_unreadable_files(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(SprlError, match=message):
        list(read_conllu(tmp_path / name))


def test_damage_gives_a_message_or_a_whole_tree():
    draw, refused = random.Random(0), 0
    for _ in range(1000):
        characters = list(TEXT)
        characters[draw.randrange(len(TEXT))] = draw.choice(["", "\t", "\n", "0", "5", "-", "²", "#", " "])
        try:
            trees = list(parse_conllu("".join(characters).splitlines()))
        except SprlError:
            refused += 1
        else:
            assert all(tree.subtree(-1) == list(range(-1, len(tree.words))) for tree in trees)
    assert refused


def test_reads_no_further_than_it_must():
    lines = iter(TEXT.splitlines())
    next(parse_conllu(lines))
    assert "None" in "".join(lines)


@pytest.mark.parametrize(
    ("words", "text"),
    [
        ("did n't leave .", "didn't leave."),
        ('He said , " I can not go ! "', 'He said, "I cannot go!"'),
        ("the dogs ' ' best ' bowls ( all 3 ) cost $ 5 , up 10 %", "the dogs' 'best' bowls (all 3) cost $5, up 10%"),
        ("Kim 's well - known and / or liked -- I 'm gon na ask", "Kim's well-known and/or liked -- I'm gonna ask"),
        ("Windows NT is “ old ” , it ’s true", "Windows NT is “old”, it’s true"),
        ("", ""),
    ],
)
def test_spacing_rules(words, text):
    assert natural(words.split()).text == text


def test_recorded_spacing_wins_where_it_is_known():
    assert natural(["a", "b", ",", "c", "."], [False, True, None, None, None]).text == "ab , c."


def test_tags_tell_a_dash_from_a_hyphen():
    assert sentence_of(tree("e/NN/0/root -/HYPH/1/punct mail/NN/1/dep -/:/1/punct yes/UH/1/dep")).text == "e-mail - yes"
