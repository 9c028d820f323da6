"""A small parsed corpus, model-written, with six verbs of each of Vendler's classes."""

from itertools import product

from tests.data.toy import tree

# States, activities, accomplishments, achievements.
PASTS = """
    know:knew admire:admired fear:feared owe:owed deny:denied need:needed
    play:played push:pushed draw:drew read:read watch:watched hunt:hunted
    bake:baked paint:painted repair:repaired win:won forge:forged train:trained
    find:found spot:spotted reach:reached break:broke solve:solved hire:hired
"""


def toy_trees(sentences_per_verb=3):
    subjects = [("dog", "NN"), ("cats", "NNS"), ("nurse", "NN"), ("pilots", "NNS")]
    frames = list(product(["box", "cat", "song", "door"], subjects))
    for number, (lemma, past) in enumerate(verb.split(":") for verb in PASTS.split()):
        for thing, (subject, tag) in (frames * 3)[number : number + sentences_per_verb]:
            start = f"The/DT/2/det {subject}/{tag}/3/nsubj {past}/VBD/0/root/{lemma}"
            yield tree(f"{start} the/DT/5/det {thing}/NN/3/obj ././3/punct")


def as_conllu(trees):
    lines = []
    for its_tree in trees:
        for number, w in enumerate(its_tree.words, 1):
            lines.append(f"{number}\t{w.form}\t{w.lemma}\t{w.upos}\t{w.xpos}\t_\t{w.head + 1}\t{w.relation}\t_\t_\n")
        lines.append("\n")
    return "".join(lines)


def write_toy_corpus(path):
    """A file for `corpus`. With `durations=False`, both studies then run with no download."""
    path.write_text(as_conllu(toy_trees()), encoding="utf-8")
    return str(path)
