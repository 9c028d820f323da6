import gzip
import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from sprl.cli.main import main
from sprl.data import decomp, wheel
from sprl.data.cache import cached, code_version
from sprl.data.decomp import DecompSettings, load_decomp
from sprl.data.example import SHARED_PROPERTIES
from sprl.data.originals import V1_RATINGS, V2_RATINGS
from sprl.data.store import load_rated, save_rated
from sprl.data.wheel import wheel_trees
from sprl.errors import SprlError
from tests.data import releases
from tests.data.releases import original_texts, tar_gz, write_files, zipped
from tests.data.toy import toy_data, tree


@pytest.fixture
def original(monkeypatch, tmp_path):
    releases.isolate(monkeypatch, tmp_path)
    releases.cache_wheel(tmp_path)
    return DecompSettings(v2="original", folder=write_files(tmp_path / "originals", original_texts()))


@pytest.fixture
def v1(original, tmp_path):
    write_files(tmp_path / "ptb/parsed/mrg/wsj/00", {"WSJ_0007.MRG": releases.TREEBANK})
    return replace(original, v2="none", treebank=str(tmp_path / "ptb"), v1_split="official")


def rows(data, split):
    return [
        (e.sentence.text, " ".join(e.sentence.words[i] for i in e.argument), e.voice, e.position, e.ratings["volition"])
        for e in data.splits[split]
    ]


def edit(folder, name, old, new):
    path = next(Path(folder).rglob(name))
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_v2(original):
    data = load_decomp(original)
    assert rows(data, "train") == [
        ("The nurse moved Kim's box.", "The nurse", "active", "subject", (5, 4)),
        ("The nurse moved Kim's box.", "Kim 's box", "active", "object", (1, 3)),
        ("Kim's box was moved by the nurse.", "the nurse", "passive", "object", (5, 4)),
        ("Kim's box was moved by the nurse.", "Kim 's box", "passive", "subject", (1, 3)),
    ]
    assert rows(data, "validation") == [("Lee fed cats which purr.", "which", "active", "subject", (4, 2))]
    assert rows(data, "test") == [("It was sold by Lee.", "It", "passive", "subject", (2, 1))]
    assert data.properties == tuple(data.splits["test"][0].ratings) == SHARED_PROPERTIES
    account = data.provenance["sources"]["v2"]
    assert (account["released"], account["dropped"]) == (5, {"the argument's span holds the predicate": 1})
    assert (account["passives"]["made"], sum(account["passives"]["skipped"].values())) == (1, 2)
    assert f"{V2_RATINGS.name} differs from the published file." in data.provenance["notes"]


def test_the_wheel_gives_the_same_examples(original):
    assert load_decomp(DecompSettings()).splits == load_decomp(original).splits
    assert [t.id for t in wheel_trees()] == ["ewt-train-1", "ewt-train-2", "ewt-train-3", "ewt-dev-1", "ewt-test-1"]


def test_bulkfiltered_without_passives(original):
    data = load_decomp(replace(original, bulkfiltered=True, passives=False, properties="v2"))
    assert data.provenance["examples"] == {"train": 2, "validation": 0, "test": 1}
    assert len(data.splits["test"][0].ratings) == 14


def test_v1(v1):
    data = load_decomp(v1)
    active, passive = 'The bank sold the "old" mill to Acme Corp.', 'The "old" mill was sold to Acme Corp. by the bank.'
    assert rows(data, "train") == [
        (active, "The bank", "active", "subject", (5,)),
        (active, "to Acme Corp.", "active", "object", (3,)),
        (passive, "the bank", "passive", "object", (5,)),
        (passive, "to Acme Corp.", "passive", "object", (3,)),
    ]
    assert rows(data, "validation") == [("Smiling, Kim waved.", "Kim", "active", "subject", (4,))]
    assert rows(data, "test")[1] == (passive, 'The " old " mill', "passive", "subject", (1,))
    assert data.splits["train"][1].roles == {"ARG": (9, 10), "MOD": (), "PRED": (2,), "OTHER": (0, 1, 3, 5, 7)}
    assert data.splits["train"][0].ratings["change_of_possession"] == (5,)
    assert data.provenance["sources"]["v1"]["dropped"]["the argument is in separate pieces"] == 1
    notes = " ".join(data.provenance["notes"])
    assert "covers 5 of V1's 6 pairs" in notes and "1 of 1 test pairs and 0 of 1 validation pairs" in notes


def test_v1_does_not_leak_by_default(v1):
    data = load_decomp(DecompSettings(v2="none", treebank=v1.treebank, folder=v1.folder))
    places = {(example.sentence_id, split) for split, examples in data.splits.items() for example in examples}
    assert sorted(sentence for sentence, _ in places) == ["wsj_0007-1", "wsj_0007-2"]


def test_a_property_that_a_source_lacks_has_no_ratings(v1):
    data = load_decomp(replace(v1, v2="wheel", properties="v1"))
    assert len(data.properties) == 18
    assert {(example.source, len(example.ratings)) for example in data.splits["train"]} == {("v1", 18), ("v2", 10)}


@pytest.mark.parametrize(
    "pack",
    [
        lambda texts: {f"{name}.gz": gzip.compress(text.encode()) for name, text in texts.items()},
        lambda texts: {name: text.replace("\n", "\r\n").encode("utf-8-sig") for name, text in texts.items()},
        lambda texts: {"protoroles.tar.gz": tar_gz({f"top/._{V1_RATINGS.name}": "junk", **texts})},
        lambda texts: {"treebank.zip": zipped({f"top/{name}": text for name, text in texts.items()})},
    ],
    ids=["gzip", "windows", "tar", "zip"],
)
def test_packed_files_give_the_same_data(v1, tmp_path, pack):
    both = replace(v1, v2="original")
    write_files(tmp_path / "packed/below", pack({**original_texts(), "wsj_0007.mrg": releases.TREEBANK}))
    packed = replace(both, folder=str(tmp_path / "packed"), treebank=str(tmp_path / "packed"))
    assert load_decomp(packed) == load_decomp(both)


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("en-ud-train.conllu", "1\tHello\thello\tPUNCT\tUH\t_\t0\troot\t_\t_\n2\t!", "# 2", "release 1.2 of EWT"),
        ("en-ud-dev.conllu", "which", "that", "rates 'which', where these files have 'that'"),
        (V2_RATINGS.name, "awareness\t5", "awareness\t7", "line 2: the Response is '7', and must be 1, 2, 3, 4 or 5"),
        (V2_RATINGS.name, "\t", ",", "lacks the tab-separated column"),
        (V1_RATINGS.name, "0007_1", "7_1", "line 2: .* is not like"),
        ("WSJ_0007.MRG", "( (S (NP-SBJ (NNS Prices)) (VP (VBD fell)) (. .)) )", "", "V1 pairs do not fit"),
        ("WSJ_0007.MRG", "(NP-SBJ (-NONE- *-1))", "", "1 of 5 V1 pairs do not fit"),
    ],
)
def test_files_that_do_not_fit(v1, tmp_path, name, old, new, message):
    edit(tmp_path, name, old, new)
    with pytest.raises(SprlError, match=message):
        load_decomp(replace(v1, v2="original"))


def test_missing_and_damaged_files(original):
    folder = Path(original.folder)
    (folder / "en-ud-dev.conllu").rename(folder / "en_ewt-ud-dev.conllu")
    with pytest.raises(SprlError, match="a later release of EWT"):
        load_decomp(original)
    (folder / V2_RATINGS.name).unlink()
    with pytest.raises(SprlError, match=f"does not have {V2_RATINGS.name}"):
        load_decomp(original)
    write_files(folder, {"protoroles_eng_udewt.tar.gz": tar_gz(original_texts())[:300]})
    with pytest.raises(SprlError, match=r"udewt.tar.gz is damaged"):
        load_decomp(original)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"v1": True}, "LDC99T42.*NLTK"),
        ({"v2": "none"}, "no data"),
        ({"v2": "tsv"}, "one of wheel, original, none"),
        ({"bulkfiltered": True}, "Set `v2` to original"),
        ({"folder": "."}, "Set `v2` to original"),
        ({"properties": "v1"}, "V1 is not in the data"),
        ({"treebank": "no/such/folder"}, "does not exist"),
    ],
)
def test_settings_never_fall_back(original, settings, message):
    with pytest.raises(SprlError, match=message):
        load_decomp(DecompSettings(**settings))


def test_prepared_once_and_again_when_anything_changes(original, monkeypatch, tmp_path, capsys):
    def prepares(settings):
        load_decomp(settings)
        return "Preparing" in capsys.readouterr().err

    monkeypatch.setattr(decomp, "code_version", lambda _: "old")
    assert prepares(DecompSettings())
    shutil.rmtree(tmp_path / "cache/downloads")
    assert not prepares(DecompSettings())
    assert [prepares(original), prepares(original), prepares(replace(original, passives=False))] == [True, False, True]
    edit(original.folder, V2_RATINGS.name, "volition\t5", "volition\t2")
    assert load_decomp(original).splits["train"][0].ratings["volition"] == (2, 4)
    capsys.readouterr()
    monkeypatch.setattr(decomp, "code_version", lambda _: "new")
    assert prepares(original)


def test_code_version_follows_the_source_but_not_bytecode(tmp_path):
    write_files(tmp_path / "below", {"rules.py": "a"})
    before = code_version(tmp_path)
    write_files(tmp_path / "below/__pycache__", {"rules.pyc": "b"})
    assert code_version(tmp_path) == before
    write_files(tmp_path / "below", {"rules.py": "b"})
    assert code_version(tmp_path) != before


def test_a_damaged_cache_is_rebuilt(original, tmp_path):
    first = load_decomp(original)
    arrow = next((tmp_path / "cache").rglob("*.arrow"))
    arrow.write_bytes(arrow.read_bytes().replace(b"nurse", b"purse"))
    assert load_decomp(original) == first


def test_one_worker_prepares_and_a_failure_leaves_nothing(original):
    def fail(folder):
        (folder / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cached("test", 1, fail)
    calls = []
    with ThreadPoolExecutor(4) as pool:
        (folder,) = set(pool.map(lambda _: cached("test", 1, calls.append), range(8)))
    assert len(calls) == 1 and not (folder / "half").exists()


def test_examples_come_back_from_disk_unchanged(tmp_path):
    save_rated(data := toy_data(with_v1=True), tmp_path)
    assert load_rated(tmp_path) == data
    next(tmp_path.rglob("*.arrow")).write_bytes(b"cut")
    with pytest.raises(SprlError, match="missing or damaged"):
        load_rated(tmp_path)


def test_stats(original, tmp_path, capsys):
    main(["data", "stats", "--output", str(tmp_path / "out")])
    printed = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert [line[2:] for line in printed if line[:2] == ["V2", "train"]] == [["1"] * 4, ["2"] * 4]
    assert [line[2:] for line in printed if line[:2] == ["V2", "test"]] == [list("0010"), list("0020")]
    assert "v2,train,passive,object,1,1,2\n" in (tmp_path / "out/counts.csv").read_text()
    main(["data", "stats", "--passives", "false"])
    assert "no passive" not in capsys.readouterr().out


def test_export(v1, capsys):
    main(["data", "export", "--treebank", v1.treebank, "--folder", v1.folder])
    records = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert len({record["id"] for record in records}) == len(records) == 13
    assert {"Kim's box", 'The "old" mill'} < {record["argument"] for record in records}
    for record in records:
        assert all(record["sentence"].startswith(record[s], record[f"{s}_start"]) for s in ("predicate", "argument"))


def test_passivize(tmp_path, capsys):
    text = "".join(releases.conllu(tree(text)) for text in releases.EWT["train"])
    (file := tmp_path / "in.conllu").write_text(text)
    main(["data", "passivize", str(file)])
    out, err = capsys.readouterr()
    assert out == "Kim's box was moved by the nurse.\n"
    assert "1 of 3 verbs" in err and "2 skipped: no object" in err

    (output := tmp_path / "out.txt").write_text("mine")
    file.write_text(text + "not CoNLL-U")
    for target, message in ((file, "would replace"), (tmp_path, "is a folder"), (output, "line 19")):
        with pytest.raises(SystemExit, match=message):
            main(["data", "passivize", str(file), "--output", str(target)])
    assert output.read_text() == "mine"


@pytest.mark.real
def test_the_real_wheel():
    data = load_decomp()
    account = data.provenance["sources"]["v2"]
    assert data.provenance["files"] == {wheel.WHEEL_NAME: wheel.WHEEL_SHA256}
    assert (account["released"], account["dropped"]) == (6088, {"the argument's span holds the predicate": 16})
    transitive = account["passives"]["rated_subject_and_object"]
    assert transitive["made"] >= transitive["predicates"] / 2
    splits_of = {}
    for split, examples in data.splits.items():
        for example in examples:
            assert splits_of.setdefault(example.sentence_id, split) == split
