"""Plain text, parsed by spaCy. Its English models use ClearNLP's relations, which are turned into UD's here."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from sprl.data.trees import ROOT, Tree, Word, v2_relation
from sprl.data.wrapping import is_wrapped
from sprl.errors import SprlError
from sprl.files import open_text

PIPELINE = "en_core_web_sm"
MAX_PASSAGE = 100_000  # characters; the parser needs memory in proportion

_RELATIONS = {
    "ROOT": "root", "dative": "iobj", "poss": "nmod:poss", "relcl": "acl:relcl", "prt": "compound:prt",
    "predet": "det:predet", "preconj": "cc:preconj", "npadvmod": "obl:npmod", "quantmod": "advmod",
    "attr": "xcomp", "acomp": "xcomp", "oprd": "xcomp", "intj": "discourse", "meta": "dep",
    "prep": "obl", "agent": "obl", "pobj": "obl", "pcomp": "advcl",
}  # fmt: skip


@cache
def _pipeline() -> Any:
    try:
        import spacy

        return spacy.load(PIPELINE, exclude=["ner"])
    except (ImportError, OSError) as error:
        raise SprlError(
            f"Parsing plain text needs spaCy and its English model: pip install 'sprl[text]', "
            f"then python -m spacy download {PIPELINE}"
        ) from error


def read_text(path: Path) -> Iterator[Tree]:
    """A file's sentences. The id `12.2` is the second sentence of the passage that starts on line 12."""
    for document, line in _pipeline().pipe(passages(path), as_tuples=True, batch_size=32):
        for number, sentence in enumerate(document.sents, 1):
            yield tree_of(sentence, f"{line}.{number}")


def parse_text(text: str) -> list[Tree]:
    return [tree_of(sentence, str(number)) for number, sentence in enumerate(_pipeline()(text).sents, 1)]


def passages(path: Path) -> Iterator[tuple[str, int]]:
    """Each line with its number, except that a long line that stops in mid-sentence runs on into the next."""
    passage, start = "", 0
    with open_text(path) as lines:
        for number, line in enumerate(lines, 1):
            text = " ".join(line.split())  # spaCy would make a word of a second space
            passage, start = (f"{passage} {text}".rstrip(), start) if passage else (text, number)
            if len(passage) > MAX_PASSAGE:
                raise SprlError(f"{path}, line {start}: a paragraph may have at most {MAX_PASSAGE:,} characters.")
            if passage and not is_wrapped(text):
                yield passage, start
                passage = ""
    if passage:
        yield passage, start


def tree_of(tokens: Sequence[Any], name: str) -> Tree:
    """A sentence of spaCy's, with those attachments changed that decide a verb's arguments and their words' roles."""
    first = tokens[0].i
    words = [
        Word(
            token.text,
            token.lemma_,
            token.pos_,
            token.tag_,
            ROOT if token.head.i == token.i else token.head.i - first,
            token.dep_,
            space_after=bool(token.whitespace_),
        )
        for token in tokens
    ]
    clear = Tree(name, tuple(words))
    for index, word in enumerate(clear.words):
        if word.relation == "nmod":  # before its noun, unlike UD's
            words[index] = replace(words[index], relation="compound")
        if word.xpos == "VBN" and clear.children(index, "agent") and not clear.children(index, "nsubj"):
            words[index] = replace(words[index], feats={"Voice": "Pass"})
        if word.relation == "attr" and clear.children(word.head, "expl"):  # there is a dog
            words[index] = replace(words[index], relation="nsubj")
        if word.relation == "ccomp" and _is_untensed(clear, index):  # she wants him to leave
            for subject in clear.children(index, "nsubj", "nsubjpass"):
                words[subject] = replace(words[subject], head=word.head, relation="obj")
                words[index] = replace(words[index], relation="xcomp")
    _demote_prepositions(words, clear)
    renamed = (replace(word, relation=v2_relation(_RELATIONS.get(word.relation, word.relation))) for word in words)
    return Tree(name, tuple(renamed))


def _is_untensed(tree: Tree, head: int) -> bool:
    verbs = [head, *tree.children(head, "aux", "auxpass")]
    is_tensed = any(tree.words[verb].xpos in ("VBD", "VBP", "VBZ", "MD") for verb in verbs)
    return not is_tensed and not tree.children(head, "mark") and head > tree.words[head].head


def _demote_prepositions(words: list[Word], clear: Tree) -> None:
    """Let each preposition's object take its place, from the innermost out, as in "from under the bed"."""
    promoted: dict[int, int] = {}
    for index in reversed(range(len(words))):
        objects = clear.children(index, "pobj") or clear.children(index, "pcomp")
        if not objects and words[index].upos == "ADP":
            objects = [child for child in clear.children(index, "prep") if child in promoted]
        if not objects:
            continue
        promoted[index] = heir = promoted.get(objects[0], objects[0])
        preposition, is_clause = words[index], words[heir].upos in ("VERB", "AUX")
        relation = preposition.relation
        if relation in ("prep", "agent", "dative"):
            of_noun = words[preposition.head].upos in ("NOUN", "PROPN", "PRON", "NUM")
            relation = ("acl" if of_noun else "advcl") if is_clause else ("nmod" if of_noun else "obl")
        for child in (promoted.get(child, child) for child in clear.children(index)):
            is_part = words[child].relation == "pcomp" and words[child].upos == "ADP"  # because of
            words[child] = replace(words[child], relation="fixed") if is_part else replace(words[child], head=heir)
        words[heir] = replace(words[heir], head=preposition.head, relation=relation)
        words[index] = replace(preposition, head=heir, relation="mark" if is_clause else "case")
