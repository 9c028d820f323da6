"""A small rated data set, model-written, that goes through the same code as Decomp."""

from itertools import product

from sprl.data.assemble import assemble
from sprl.data.example import PROTO_PATIENT, SHARED_PROPERTIES, RatedData
from sprl.data.pairs import Pair, Release, span_of
from sprl.data.roles import NOMINAL_ARGUMENTS
from sprl.data.trees import Tree, Word, v2_relation

UPOS = {
    "NN": "NOUN", "NNS": "NOUN", "NNP": "PROPN", "PRP": "PRON", "PRP$": "PRON", "WDT": "PRON", "DT": "DET", "JJ": "ADJ",
    "RB": "ADV", "IN": "ADP", "RP": "ADP", "CC": "CCONJ", "CD": "NUM", "POS": "PART", "MD": "AUX",
}  # fmt: skip


def tree(text, id="toy"):
    """A tree from words written `form/tag/head/relation` or `form/tag/head/relation/lemma`, with heads from 1."""
    words = []
    for form, tag, head, relation, *lemma in (word.split("/") for word in text.split()):
        upos = "AUX" if relation.startswith("aux") else "VERB" if tag.startswith("VB") else UPOS.get(tag, "PUNCT")
        words.append(Word(form, lemma[0] if lemma else form.lower(), upos, tag, int(head) - 1, v2_relation(relation)))
    return Tree(id, tuple(words))


def toy_trees():
    """Transitive clauses of two lengths, and a few with no object."""
    agents = ["farmer", "nurse", "pilot", "dog", "child"]
    verbs = [("broke", "break"), ("moved", "move"), ("found", "find"), ("painted", "paint")]
    things = ["box", "window", "chair"]
    for number, (thing, (verb, lemma), agent) in enumerate(product(things, verbs, agents)):
        start = f"The/DT/2/det {agent}/NN/3/nsubj {verb}/VBD/0/root/{lemma}"
        if number % 5 == number % 3 == 2:
            yield tree(f"The/DT/2/det {thing}/NN/3/nsubj {verb}/VBD/0/root/{lemma} ././3/punct", f"toy-{number}")
        elif number % 2:
            yield tree(f"{start} a/DT/5/det {thing}/NN/3/obj ././3/punct", f"toy-{number}")
        else:
            end = "in/IN/9/case the/DT/9/det garden/NN/3/obl ././3/punct"
            yield tree(f"{start} the/DT/6/det old/JJ/6/amod {thing}/NN/3/obj {end}", f"toy-{number}")


def toy_pairs(tree, split, raters=2):
    """Agents rate high on the proto-agent properties and things on the others. The second rater sometimes differs."""
    for verb in (index for index, word in enumerate(tree.words) if word.upos == "VERB"):
        for head in tree.children(verb, *NOMINAL_ARGUMENTS):
            is_subject = tree.words[head].base_relation == "nsubj"
            is_agent = is_subject and bool(tree.children(verb, "obj"))
            ratings = {}
            for number, name in enumerate(SHARED_PROPERTIES):
                first = 5 if is_agent != (name in PROTO_PATIENT) else 1
                differs = (number + len(tree.words[head].form) + len(tree.words[verb].form)) % 6 == 0
                ratings[name] = (first, {5: 3, 1: 4}[first] if differs else first)[:raters]
            yield Pair(tree, verb, span_of(tree, head), "subject" if is_subject else "object", split, ratings)


def toy_data(sentences=(9, 3, 3), with_v1=False) -> RatedData:
    """Each split has an odd size and both voices. V1's pairs have one rating each, and V2's two."""
    transitive = (tree for tree in toy_trees() if tree.children(2, "obj"))
    intransitive = (tree for tree in toy_trees() if not tree.children(2, "obj"))
    v1, v2 = Release("v1"), Release("v2")
    for split, count in zip(("train", "validation", "test"), sentences, strict=True):
        for source in [next(intransitive), *(next(transitive) for _ in range(count - 1))]:
            v2.pairs += toy_pairs(source, split)
        if with_v1:
            v1.pairs += toy_pairs(next(transitive), split, raters=1)
    data = assemble([v1, v2] if with_v1 else [v2], SHARED_PROPERTIES, passives=True)
    return RatedData(data.splits, data.properties, {"protocol": "toy data", "files": {}, **data.provenance})
