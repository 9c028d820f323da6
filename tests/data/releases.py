"""Miniatures of Decomp's releases, in their own formats. The sentences, trees and ratings are model-written."""

import hashlib
import io
import json
import tarfile
import zipfile

from sprl.data import decomp, originals, wheel
from sprl.data.settings import PROPERTY_SETS
from tests.data.toy import tree

EWT = {
    "train": [
        "Hello/UH/0/root !/./1/punct",
        "The/DT/2/det nurse/NN/3/nsubj moved/VBD/0/root/move Kim/NNP/6/nmod:poss 's/POS/4/case "
        "box/NN/3/dobj ././3/punct",
        "A/DT/2/det man/NN/3/nsubj came/VBD/0/root/come who/WP/5/nsubj sang/VBD/2/acl:relcl/sing ././3/punct",
    ],
    "dev": ["Lee/NNP/2/nsubj fed/VBD/0/root/feed cats/NNS/2/dobj which/WDT/5/nsubj purr/VBP/3/acl:relcl ././2/punct"],
    "test": ["It/PRP/3/nsubjpass was/VBD/3/auxpass/be sold/VBN/0/root/sell by/IN/5/case Lee/NNP/3/nmod ././3/punct"],
}
# Split, sentence, predicate, first and last word, function, the head that UDS names, data set, and two ratings.
V2_PAIRS = [
    ("train", 2, 2, 0, 1, "nsubj", 1, "bulkfiltered", (5, 4)),
    ("train", 2, 2, 3, 5, "dobj", 5, "bulkfiltered", (1, 3)),
    ("train", 3, 2, 0, 4, "nsubj", 1, "bulkfiltered", (5, 5)),
    ("dev", 1, 4, 3, 3, "nsubj", 2, "bulkunfiltered", (4, 2)),
    ("test", 1, 2, 0, 0, "nsubjpass", 0, "bulkfiltered", (2, 1)),
]
TREEBANK = """
( (S (NP-SBJ (NNS Prices)) (VP (VBD fell)) (. .)) )
((S (S-ADV (NP-SBJ (-NONE- *-1)) (VP (VBG Smiling)))
    (, ,) (NP-SBJ-1 (NNP Kim)) (VP (VBD waved)) (. .)))
( (S (NP-SBJ (DT The) (NN bank))
     (VP (VBD sold) (NP (DT the) (`` ``) (JJ old) ('' '') (NN mill)) (PP-DTV (TO to) (NP (NNP Acme) (NNP Corp))))
     (. .)) )
( (S (NP-SBJ (NNS Cats)) (VP (VBD fled) (NP (NNS dogs))) (. .)) )
"""
# Split, sentence, predicate's leaf, argument's pieces, roleset, function and rating.
V1_PAIRS = [
    ("dev", "0007_1", 4, "3:1", "wave.01", "subj", 4),
    ("train", "0007_2", 2, "0:1", "sell.01", "subj", 5),
    ("test", "0007_2", 2, "3:1", "sell.01", "obj", 1),
    ("train", "0007_2", 2, "8:1", "sell.01", "other", 3),
    ("train", "0007_3", 1, "0:1,2:0", "flee.XX", "subj", 2),
    ("train", "2001_0", 1, "0:1", "rise.01", "subj", 2),
]


def conllu(source):
    rows = (
        [number, word.form, word.lemma, word.upos, word.xpos, "_", word.head + 1, word.relation, "_", "_"]
        for number, word in enumerate(source.words, 1)
    )
    return tsv(rows) + "\n"


def tsv(rows):
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


def v2_table():
    header = "Dataset Sentence.ID Pred.Token Gram.Func Arg.Phrase Arg.Tokens.Begin Arg.Tokens.End Property Response"
    rows = [header.split()]
    for split, number, verb, first, last, function, _, dataset, ratings in V2_PAIRS:
        words = tree(EWT[split][number - 1]).words[first : last + 1]
        phrase = " ".join(word.form for word in words).lower().replace("'", "&#39;")
        pair = [f"en-ud-{split}.conllu {number}", verb, function, phrase, first, last]
        rows += [[dataset, *pair, name, rating] for name in PROPERTY_SETS["v2"] for rating in ratings]
        rows += [["pilot1", *pair, "volition", 3], [dataset, *pair, "sentient", "nan"]]
    return tsv(rows)


def v1_table():
    header = "Split Sentence.ID Pred.Token Arg.Pos Roleset Gram.Func Property Response"
    names = [name.replace("change_of_possession", "changes_possession") for name in PROPERTY_SETS["v1"]]
    return tsv([header.split(), *([*pair, name, rating] for *pair, rating in V1_PAIRS for name in names)])


def original_texts():
    ewt = {f"en-ud-{split}.conllu": "".join(conllu(tree(text)) for text in EWT[split]) for split in EWT}
    return {originals.V1_RATINGS.name: v1_table(), originals.V2_RATINGS.name: v2_table(), **ewt}


def write_files(folder, texts):
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return str(folder)


def tar_gz(texts):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz") as archive:
        for name, text in texts.items():
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    return packed.getvalue()


def zipped(texts):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, text in texts.items():
            archive.writestr(zipfile.ZipInfo(name), text)
    return packed.getvalue()


def graph(name, source):
    nodes = [
        {"domain": "syntax", "position": n, "form": w.form, "lemma": w.lemma, "upos": w.upos, "xpos": w.xpos, "id": n}
        for n, w in enumerate(source.words, 1)
    ]
    nodes += [{"domain": "root", "position": 0, "id": 0}]
    edges = [
        [
            {"domain": "syntax", "deprel": source.words[child].relation, "id": child + 1}
            for child in source.children(head)
        ]
        for head in (*range(len(source.words)), -1)
    ]
    return {"directed": True, "graph": [["name", name]], "nodes": nodes, "adjacency": edges}


def wheel_bytes():
    edges = {}
    for split, number, verb, *_, named, _, ratings in V2_PAIRS:
        name = f"ewt-{split}-{number}"
        rated = {"value": {f"rater-{n}": rating - 1 for n, rating in enumerate(ratings)}, "confidence": {"rater-0": 1}}
        edge = f"{name}-semantics-pred-{verb + 1}%%{name}-semantics-arg-{named + 1}"
        edges.setdefault(name, {})[edge] = {"protoroles": dict.fromkeys(PROPERTY_SETS["v2"], rated)}
    edges["ewt-test-1"]["ewt-test-1-semantics-pred-3%%ewt-test-1-semantics-arg-5"] = {"protoroles": {"location": rated}}
    members = {wheel.ANNOTATIONS + "protoroles.zip": zipped({"protoroles.json": json.dumps({"data": edges})})}
    for split, texts in EWT.items():
        graphs = {f"ewt-{split}-{n}": graph(f"ewt-{split}-{n}", tree(text)) for n, text in enumerate(texts, 1)}
        members[wheel.GRAPHS.format(split)] = json.dumps({"metadata": {}, "data": graphs})
    about = "decomp-0.3.2.dist-info"
    members[f"{about}/METADATA"] = "Metadata-Version: 2.1\nName: decomp\nVersion: 0.3.2\nRequires-Python: >=3.12\n"
    members[f"{about}/WHEEL"] = "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    return zipped(members)


def isolate(monkeypatch, tmp_path):
    """An empty cache, the miniature wheel's checksum, and no way to the publishers."""

    def no_download(url, *_):
        raise AssertionError(f"tried to fetch {url}")

    monkeypatch.setenv("SPRL_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path / "index"))
    monkeypatch.setattr(originals, "download", no_download)
    for module in (wheel, decomp):
        monkeypatch.setattr(module, "WHEEL_SHA256", hashlib.sha256(wheel_bytes()).hexdigest())


def cache_wheel(tmp_path):
    write_files(tmp_path / "cache" / "downloads", {wheel.WHEEL_NAME: wheel_bytes()})
