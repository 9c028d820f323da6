import json
import os
from collections import Counter
from dataclasses import fields
from inspect import signature
from pathlib import Path

import pytest

from sprl.data import verbs, verbs_source
from sprl.data.verbs import Pole, Scale, paper_verbs
from sprl.data.verbs_durations import mean_durations
from sprl.data.verbs_module import VerbDataModule
from sprl.data.verbs_source import VerbSource
from sprl.data.verbs_tables import read_pairs, read_word_list
from sprl.errors import SprlError
from tests.data.toy import tree
from tests.probes.toy import as_conllu, toy_trees

PAIRS = """verb,class,simple,progressive
sing,atelic,She sang.,She was singing.
knit,Activity,'- I knitted.,'- I was knitting.
pick up,telic,He picked it up.,He was picking it up.
build,accomplishment,We built what they [built].,We built what they were building.
"""


@pytest.fixture
def table(tmp_path):
    def write(text):
        (tmp_path / "table.csv").write_bytes(text.encode())
        return str(tmp_path / "table.csv")

    return write


def test_the_papers_list_has_four_classes_of_fifty_and_reads_as_a_users_table():
    words = paper_verbs()
    assert len(words.parts_of_speech) == 200
    assert {len(pole.words) for scale in words.scales for pole in (scale.high, scale.low)} == {50}
    assert read_word_list(str(Path(verbs.__file__).with_suffix(".csv"))) == words


def test_a_users_scales_as_excel_saves_them(table):
    text = "\ufeffMy list\r\nWord;Class;Scale;POS\r\nWhale ;Big;size;noun\r\n\r\nnull;small;size;N\r\n"
    words = read_word_list(table(text + "whale;safe;danger;NOUN\r\nno;risky;danger;adverb\r\nwhale;big;size;noun"))
    assert words.scales == (
        Scale("size", Pole("big", ("whale",)), Pole("small", ("null",))),
        Scale("danger", Pole("safe", ("whale",)), Pole("risky", ("no",))),
    )
    assert words.parts_of_speech == {"whale": "NOUN", "null": "NOUN", "no": "ADV"}


@pytest.mark.parametrize("header", ["word,class,other", "word,class,scale"])
def test_sorting_a_list_cannot_turn_telicity_round(table, header):
    [scale] = read_word_list(table(f"{header}\nrun,atelic,telicity\nwin,telic,telicity")).scales
    assert (scale.name, scale.high.words) == ("telicity", ("win",))


@pytest.mark.parametrize(
    ("name", "high", "low"),
    [
        ("telicity", "achievement", "activity"),
        ("Telicity", "Accomplishments", "Activities"),
        ("telicity", "achievement", "state"),
        ("telicity", "yes", "no"),
        ("durativity", "activity", "achievement"),
        ("durativity", "state", "punctual"),
        ("stativity", "state", "accomplishment"),
        ("aspect", "durative", "punctual"),
    ],
)
def test_a_scales_meaning_orders_its_classes(table, name, high, low):
    rows = [f"up,{high},{name}", f"down,{low},{name}"]
    for order in (rows, rows[::-1]):
        [scale] = read_word_list(table("\n".join(["word,class,scale", *order]))).scales
        assert (scale.high.words, scale.low.words) == (("up",), ("down",))


def test_activities_listed_first_give_atelic_pairs(table, corpus):
    rows = ["play,activity", "push,activity", "find,achievement", "reach,achievement"]
    words = table("word,class,scale\n" + "".join(f"{row},telicity\n" for row in rows))
    groups = {pair.verb: pair.group for pair in VerbSource(corpus, words).tense_pairs.pairs}
    assert groups == {"play": "atelic", "push": "atelic", "find": "telic", "reach": "telic"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("word,class,scale\na,x,telicity\nb,y,telicity", "x and y do not say which end of telicity"),
        ("word,class,scale\na,achievement,telicity\nb,accomplishment,telicity", "which end of telicity"),
        ("word,class,scale\na,state,durativity\nb,activity,durativity", "which end of durativity"),
        ("word,class\na,x\nb,y\nc,z", "needs two classes, and has 3"),
        ("word,class\na,x\nA,y", "row 3: 'a' is already of class x"),
        ("word,class\na,", "row 2: class is empty"),
        ("word,class\ngive up,x", "more than one word"),
        ("word,class,pos\na,x,thing", "pos is 'thing'"),
        ("word,class,pos,scale\na,x,N,s\na,x,V,t", "already listed as NOUN"),
        pytest.param("word,class\n" + "a,x\n" * 5001, "over 5,000 rows", id="long"),
    ],
)
def test_a_bad_list_is_refused_with_its_cause(table, text, cause):
    with pytest.raises(SprlError, match=cause):
        read_word_list(table(text))


def test_a_users_pairs(table):
    pairs = read_pairs(table(PAIRS + "sing,atelic,She sang.,She was singing.")).pairs
    assert [(pair.group, pair.simple.marked, pair.progressive.form) for pair in pairs] == [
        ("atelic", "She [sang].", "singing"),
        ("atelic", "- I [knitted].", "knitting"),
        ("telic", "He [picked] it up.", "picking"),
        ("telic", "We built what they [built].", "building"),
    ]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("[built]", "built", "row 5: 'build' is in the sentence 2 times. Put one in square brackets"),
        ("She sang.,She was singing.", "She was singing.,She sang.", "row 2: 'sang' is not a word of"),
        ("Activity", "state", "row 3: the class is 'state'"),
        ("Activity", "telic", "pairs for 1 atelic verbs"),
    ],
)
def test_bad_pairs_are_refused_with_their_cause(table, old, new, cause):
    with pytest.raises(SprlError, match=cause):
        read_pairs(table(PAIRS.replace(old, new)))


def test_the_datamodule_works_alone_and_reads_its_cache(corpus, monkeypatch):
    module = VerbDataModule(corpus, durations=False, contexts_per_word=2)
    module.prepare_data()
    assert Counter(map(len, module.contexts.contexts.values())) == {2: 24, 0: 176}
    assert json.loads(json.dumps(module.provenance))["contexts"] == 48
    assert len(module.tense_pairs.pairs) == 36

    monkeypatch.setattr(verbs_source, "sample_contexts", None)
    monkeypatch.setattr(verbs_source, "build_pairs", None)
    again = VerbDataModule([corpus], durations=False, contexts_per_word=2)
    again.setup("fit")
    assert (again.contexts, again.tense_pairs) == (module.contexts, module.tense_pairs)


def test_the_datamodule_passes_on_every_setting_with_its_default():
    parameters = signature(VerbDataModule).parameters
    assert {name: p.default for name, p in parameters.items()} == {f.name: f.default for f in fields(VerbSource)}
    settings = {name: 20 - number for number, name in enumerate(parameters)}
    assert VerbDataModule(**settings).source == VerbSource(**settings)


def test_a_changed_corpus_is_sampled_again(source):
    assert source.contexts.frequencies["know"] == 3
    Path(source.corpus).write_text(as_conllu(toy_trees(4)))
    os.utime(source.corpus, (1, 1))
    assert VerbSource(source.corpus, durations=False).contexts.frequencies["know"] == 4


def test_too_little_data_is_refused_early(corpus, tmp_path):
    with pytest.raises(SprlError, match="4 or more contexts for 0 of the 50 words of class state"):
        VerbDataModule(corpus, min_contexts=4).prepare_data()
    with pytest.raises(SprlError, match="min_contexts is 21"):
        VerbSource(min_contexts=21)
    (tmp_path / "a.txt").write_text("We walked.")
    with pytest.raises(SprlError, match="is not parsed"):
        _ = VerbSource(str(tmp_path / "a.txt")).tense_pairs


def test_durations_are_averaged_over_raters_and_then_events():
    trees = [tree("I/PRP/2/nsubj ran/VBD/0/root/run", f"t{n}") for n in range(6)]
    ratings = [{"a": "instant", "b": "minutes"}] + [{"a": "years"}] * 4
    graphs = {f"t{n}": {f"t{n}-semantics-pred-2": {"time": {"duration": {"value": r}}}} for n, r in enumerate(ratings)}
    assert mean_durations(graphs, trees) == {"run": pytest.approx((1 + 4 * 7) / 5)}
    assert mean_durations(graphs, trees[1:]) == {}
