"""From a Treebank tree to a UD v2 tree of natural words, so that span roles and passives need only one grammar."""

import re
from functools import cache
from itertools import pairwise

from sprl.data.inflection import verb_forms
from sprl.data.ptb import Node
from sprl.data.ptb_heads import FORMS_OF_BE, PUNCTUATION, VERBS, head_child, raised_subject, relation
from sprl.data.trees import ROOT, Tree, Word

_SPELLINGS = {
    "-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}", "-LSB-": "[", "-RSB-": "]", "``": '"', "''": '"', "`": "'",
}  # fmt: skip
_TAGS_BY_UPOS = {
    "NOUN": "NN NNS", "PROPN": "NNP NNPS", "PRON": "PRP PRP$ WP WP$ EX", "DET": "DT PDT WDT", "ADJ": "JJ JJR JJS",
    "ADV": "RB RBR RBS WRB", "ADP": "IN TO RP", "CCONJ": "CC", "NUM": "CD", "PART": "POS", "AUX": "MD", "INTJ": "UH",
    "SYM": "$ # SYM",
}  # fmt: skip
_UPOS = {tag: upos for upos, tags in _TAGS_BY_UPOS.items() for tag in tags.split()}
_UPOS |= dict.fromkeys(VERBS, "VERB") | dict.fromkeys(PUNCTUATION, "PUNCT")
_LEMMAS = dict.fromkeys(FORMS_OF_BE, "be") | {"'ve": "have", "'d": "have", "n't": "not"}
_MODAL_LEMMAS = {"ca": "can", "wo": "will", "sha": "shall", "'ll": "will", "'d": "would"}
_ABBREVIATION = re.compile(r"Inc|Corp|Co|Cos|Ltd|Jr|Sr|([A-Za-z]\.)+[A-Za-z]")
_DISPLACED = re.compile(r"\*(?:T|ICH)\*-(\d+)")  # the traces of wh-movement and of extraposition
_PASSIVE_TRACE = re.compile(r"\*(-\d+)?")

Arcs = dict[Node, tuple[Node, str]]  # a word's head, and its relation to it


def to_dependencies(root: Node, tree_id: str) -> Tree:
    """Word n of the result is `root.words()[n]`."""
    arcs: Arcs = {}
    gaps: dict[str, tuple[Node, str]] = {}
    head_words: dict[Node, Node] = {}
    _attach(root, arcs, gaps, head_words)
    for phrase, word in head_words.items():
        # A fronted clause or phrase is already attached where it belongs.
        if phrase.coindex in gaps and "TPC" not in phrase.functions:
            _move(word, *gaps[phrase.coindex], arcs)
    passives = _mark_passives(root.words(), arcs)

    index = {word: number for number, word in enumerate(root.words())}
    words = []
    for word, following in pairwise([*index, root]):
        head, label = (index[arcs[word][0]], arcs[word][1]) if word in arcs else (ROOT, "root")
        form = _SPELLINGS.get(str(word.form), str(word.form).replace("\\", ""))
        if _ABBREVIATION.fullmatch(form) and following.form == ".":
            form += "."  # it gave its stop to the sentence, and a passive may move it away
        lemma = "have" if (form, label) == ("'s", "aux") and arcs[word][0].category == "VBN" else None
        feats = {"Voice": "Pass"} if word in passives else {}
        upos = _upos(word.category, label)
        words.append(Word(form, lemma or _lemma(form, word.category), upos, word.category, head, label, feats))
    return Tree(tree_id, tuple(words))


def _attach(phrase: Node, arcs: Arcs, gaps: dict[str, tuple[Node, str]], head_words: dict[Node, Node]) -> None:
    """Find the head word of each phrase that has words, its dependents, and what the traces under it stand for."""
    if phrase.form is not None and not phrase.is_trace:
        head_words[phrase] = phrase
    for child in phrase.children:
        _attach(child, arcs, gaps, head_words)
    if not (overt := [child for child in phrase.children if child in head_words]):
        return
    head = head_child(phrase, overt)
    head_words[phrase] = head_words[head]
    for child in phrase.children:
        if child in overt and child is not head:
            arcs[head_words[child]] = head_words[head], relation(phrase, child, head)
            # In "forced banks to lend" and "found it illegal", UD gives the inner subject to the outer verb.
            if arcs[head_words[child]][1] == "ccomp" and (subject := raised_subject(child)):
                arcs[head_words[child]] = head_words[head], "xcomp"
                is_dummy = arcs.get(head_words[subject], (None, "expl"))[1] == "expl"
                arcs[head_words[subject]] = head_words[head], "expl" if is_dummy else "obj"
        elif child.children and (trace := _DISPLACED.fullmatch(str(child.children[0].form))) and child not in overt:
            gaps[trace[1]] = head_words[head], relation(phrase, child, head)
    after_head = [child for child in overt[overt.index(head) + 1 :] if child.category not in PUNCTUATION]
    for child, following in pairwise(after_head):
        if arcs[head_words[child]][1] == "cc":  # UD v2 hangs a conjunction on what it introduces
            arcs[head_words[child]] = head_words[following], "cc"


def _move(word: Node, head: Node, label: str, arcs: Arcs) -> None:
    """Attach a displaced phrase where its trace is, unless that lies inside the phrase itself."""
    ancestor = head
    while ancestor is not word and ancestor in arcs:
        ancestor = arcs[ancestor][0]
    if ancestor is word:
        return
    if head.category in ("IN", "TO") and head in arcs:  # a stranded preposition
        arcs[word], arcs[head] = arcs[head], (word, "case")
    else:
        arcs[word] = head, label


def _mark_passives(words: list[Node], arcs: Arcs) -> set[Node]:
    """A participle is passive after *be* or *get*, or before the trace of its object. *'s* can be *has*."""
    passives = {word for word in words if word.category in ("VBN", "VBD") and _precedes_passive_trace(word)}
    for word in reversed(words):  # only the last auxiliary makes the passive
        head, label = arcs.get(word, (word, "root"))
        form = str(word.form).lower()
        if label != "aux" or head.category not in ("VBN", "VBD") or (head, "aux:pass") in arcs.values():
            continue
        if (form in FORMS_OF_BE and (form != "'s" or head in passives)) or form.startswith(("get", "got")):
            arcs[word] = head, "aux:pass"
            passives.add(head)
    for word, (head, label) in arcs.items():
        if head in passives and label in ("nsubj", "csubj"):
            arcs[word] = head, f"{label}:pass"
    return passives


def _precedes_passive_trace(verb: Node) -> bool:
    sisters = verb.parent.children if verb.parent else []
    return any(s.category == "NP" and _PASSIVE_TRACE.fullmatch(str(s.children[0].form)) for s in sisters if s.children)


def _upos(tag: str, label: str) -> str:
    if label in ("aux", "aux:pass", "cop"):
        return "AUX"
    if label == "mark":
        return "PART" if tag == "TO" else "SCONJ"
    if tag in ("DT", "WDT") and label != "det":
        return "PRON"
    return _UPOS.get(tag, "X")


@cache
def _lemma(form: str, tag: str) -> str:
    import lemminflect  # slow, and it imports spaCy where that is installed

    lower = form.lower()
    if tag == "MD":
        return _MODAL_LEMMAS.get(lower, lower)
    if tag in VERBS | {"RB"} and lower in _LEMMAS:
        return _LEMMAS[lower]
    if tag in VERBS:  # the tag tells "found a firm" from "found a coin"
        lemmas = lemminflect.getAllLemmas(lower, "VERB").get("VERB", ())
        return next((lemma for lemma in lemmas if lower in verb_forms(lemma).get(tag, ())), lower)
    if tag == "NNS":
        return lemminflect.getAllLemmas(lower, "NOUN").get("NOUN", (lower,))[0]
    return form if tag.startswith("NNP") or form == "I" else lower
