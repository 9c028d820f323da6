import gzip
import random
import tracemalloc
from collections import Counter

import pytest
from scipy import stats

from sprl.data.corpora import Corpus, corpora_named
from sprl.data.corpora_text import Finder, sentences_in
from sprl.data.verbs import paper_verbs
from sprl.data.verbs_contexts import Sample, sample_contexts
from sprl.errors import SprlError
from tests.data.toy import tree
from tests.probes.toy import as_conllu

VERBS = dict.fromkeys(["walk", "have", "find", "paint"], "VERB")
WALKS = (
    "We/PRP/2/nsubj walked/VBD/0/root/walk after/IN/5/case a/DT/5/det walk/NN/2/obl and/CC/8/cc have/VBP/8/aux "
    "walked/VBN/2/conj/walk ././2/punct"
)
MARKED = ["We [walked] after a walk and have walked.", "We walked after a walk and have [walked]."]
BNC = (
    """<bncDoc xml:id="X"><teiHeader><title>We walked</title></teiHeader><wtext><div><p>{}</p></div></wtext></bncDoc>"""
)
BNC_WALKS = """<s n="1"><w c5="PNP" hw="we">We </w><hi><w c5="VVD-VVN" hw="walk">walked </w></hi><mw c5="PRP">
<w c5="PRP" hw="after">after </w></mw><w c5="AT0" hw="a">a </w><w c5="NN1" hw="walk">walk </w>
<w c5="CJC" hw="and">and </w><w c5="VHB" hw="have">have </w><w c5="VVN" hw="walk">walked</w><c c5="PUN">.</c></s>"""


def marked(name, words=VERBS):
    return [context.marked for context in Corpus.named(str(name)).occurrences(words)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.conllu", as_conllu([tree(WALKS)])),
        ("no-lemmas.CONLL", as_conllu([tree(WALKS.replace("/walk ", " "))])),
        ("a.xml", BNC.format(BNC_WALKS)),
        ("a.txt", "\ufeffHello there. We walked after a walk\r\nand have walked. Bye!"),
    ],
)
def test_every_format_marks_the_same_verbs(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    assert marked(tmp_path / name) == MARKED
    (tmp_path / "zipped").mkdir()
    (tmp_path / "zipped" / f"{name}.gz").write_bytes(gzip.compress(text.encode()))
    assert marked(tmp_path / "zipped") == MARKED


def test_a_treebanks_licence_is_not_read_as_text(tmp_path):
    (tmp_path / "a.conllu").write_text(as_conllu([tree(WALKS)]))
    (tmp_path / "LICENSE.txt").write_text("You have the right.")
    assert marked(tmp_path) == MARKED


def test_bnc_keeps_main_have_and_drops_doubtful_tags(tmp_path):
    words = '<w c5="PNP" hw="i">I </w><w c5="VHD" hw="have">had </w><w c5="VVB-NN1" hw="paint">paint</w>'
    (tmp_path / "a.xml").write_text(BNC.format(f"<s>{words}</s>"))
    assert marked(tmp_path) == ["I [had] paint"]


def test_datasets_corpora_use_tags_where_they_have_them(tmp_path, monkeypatch):
    import datasets

    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(datasets.config, "HF_UPDATE_DOWNLOAD_COUNTS", False)
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "hf")
    words = tree(WALKS).words
    tagged = datasets.Dataset.from_list(
        [{"tokens": [w.form for w in words], "lemmas": [w.lemma for w in words], "upos": [w.upos for w in words]}]
    ).cast_column("upos", datasets.List(datasets.ClassLabel(names=sorted({w.upos for w in words}))))
    tagged.save_to_disk(tmp_path / "tagged")
    assert marked(tmp_path / "tagged") == MARKED

    (folder := tmp_path / "plain").mkdir()
    (folder / "train.jsonl").write_text('{"body": "We walked after a walk and have walked."}\n{"body": null}\n')
    assert marked(f"hf:{folder}::train:body") == MARKED
    with pytest.raises(SprlError, match="Its columns are body"):
        marked(f"hf:{folder}")
    with pytest.raises(SprlError, match="no split 'test'"):
        marked(f"hf:{folder}::test")
    (folder / "train.jsonl").write_text('{"body": "We walked."}\n{"body": ')
    with pytest.raises(SprlError, match="Cannot read the corpus"):
        marked(f"hf:{folder}:::body")


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("A long walk is good, and the walks of life are many.", []),
        ("They never walk, but Kim will walk and was walking.", ["walk", "walk", "walking"]),
        ("The painted door has paint on it, like a fine painting.", ["has"]),
        ("We have found it. They want to found a school.", ["found"]),
        ("He met Sam Walk on a self-paint day.", []),
    ],
)
def test_untagged_nouns_and_auxiliaries_are_kept_out(text, found):
    assert [context.form for context in Finder(VERBS).in_lines([text])] == found


def test_untagged_nouns_and_adjectives_can_be_sought_too():
    finder = Finder({"mouse": "NOUN", "walk": "NOUN", "light": "ADJ"})
    found = finder.in_lines(["Some mice walk to the light. A walk is very light."])
    assert [context.marked for context in found] == [
        "Some [mice] walk to the light.",
        "A [walk] is very light.",
        "A walk is very [light].",
    ]


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ('Dr. Lee ran. "Stop!" I said.', ["Dr. Lee ran.", '"Stop!"', "I said."]),
        ("A heading\nWe ran\nhome.\n\nand on", ["A heading", "We ran home.", "and on"]),
        (f"{'We ran and ' * 5}saw\nKim.\nso on", [f"{'We ran and ' * 5}saw Kim.", "so on"]),
        (f"{'We ran and ' * 5}ran…”\nKim sang.", [f"{'We ran and ' * 5}ran…”", "Kim sang."]),
        ("we ran\nwe sang . it rained .", ["we ran", "we sang .", "it rained ."]),
    ],
)
def test_sentences_are_found_however_lines_are_broken(text, sentences):
    assert list(sentences_in(text.splitlines())) == sentences


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", "We walked café".encode("latin-1"), "not UTF-8"),
        ("a.txt", as_conllu([tree(WALKS)]).encode(), "has tags"),
        ("a.txt", b"We/PRP took/VBD a/DT long/JJ walk/NN today/NN ./.", "has tags"),
        ("a.txt.gz", b"We walked.", "not a whole gzip"),
        ("a.xml", b"<html/>", "not a BNC text"),
        ("a.xml", b"<bncDoc><s>", "not well-formed"),
        ("a.docx", b"", "does not hold"),
    ],
)
def test_a_bad_corpus_is_refused_with_its_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(SprlError, match=cause):
        marked(tmp_path / name)


def test_a_file_is_not_counted_twice(corpus, tmp_path):
    with pytest.raises(SprlError, match="each file once"):
        corpora_named([corpus, str(tmp_path)])


def sampled(items, seed):
    sample = Sample(5, seed)
    for item in items:
        sample.offer(str(item), item)
    return sample.items


def test_a_sample_is_uniform_and_ignores_order_and_repeats():
    counts = Counter(item for seed in range(600) for item in sampled(range(30), seed))
    assert counts.total() == 3000
    assert stats.chisquare([counts[item] for item in range(30)]).pvalue > 0.01
    for seed in range(20):
        assert sampled(random.Random(seed).sample([*range(30)] * 3, 90), seed) == sampled(range(30), seed)


def test_fused_and_overlong_occurrences_are_counted_but_not_sampled(tmp_path):
    fused = tree("I/PRP/2/nsubj have/VBP/0/root n't/RB/2/advmod any/DT/2/obj")
    overlong = tree("I/PRP/2/nsubj have/VBP/0/root " + "many/JJ/2/obj " * 120)
    (tmp_path / "a.conllu").write_text(as_conllu([fused, overlong, tree("I/PRP/2/nsubj have/VBP/0/root it/PRP/2/obj")]))
    words = paper_verbs()
    found = sample_contexts(Corpus.named(str(tmp_path)).occurrences(words.parts_of_speech), words)
    assert ([context.marked for context in found.studied], found.frequencies["have"]) == (["I [have] it"], 3)


@pytest.mark.parametrize("suffix", ["conllu", "xml", "txt"])
def test_memory_does_not_grow_with_the_corpus(tmp_path, suffix):
    words, peaks = paper_verbs(), []
    for size in (50, 200, 800):  # the first fills the dictionary's caches
        text = {
            "conllu": as_conllu(tree(WALKS.replace("after", f"after{n}")) for n in range(size)),
            "xml": BNC.format("".join(BNC_WALKS.replace(">after", f">after{n}") for n in range(size))),
            "txt": "".join(f"We walked {n} miles.\n" for n in range(size)),
        }[suffix]
        (path := tmp_path / f"{size}.{suffix}").write_text(text)
        if size > 50:
            tracemalloc.start()
        found = sample_contexts(Corpus.named(str(path)).occurrences(words.parts_of_speech), words)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        assert len(found.studied) == 20
    assert peaks[2] < peaks[1] + 80_000  # keeping the 600 further sentences would take several times this
