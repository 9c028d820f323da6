"""Which child heads a Treebank phrase, and how the others relate to it. Content words head, as in UD."""

from collections.abc import Collection, Sequence

from sprl.data.inflection import word_set
from sprl.data.ptb import Node

PUNCTUATION = {",", ".", ":", "``", "''", "-LRB-", "-RRB-"}
VERBS = {"VB", "VBD", "VBG", "VBN", "VBP", "VBZ"}
NOUNS = {"NN", "NNS", "NNP", "NNPS"}
CLAUSES = {"S", "SINV", "SQ", "SBAR", "SBARQ"}
FORMS_OF_BE = {"be", "am", "is", "are", "was", "were", "been", "being", "'s", "'m", "'re"}

_AUXILIARIES = FORMS_OF_BE | word_set("have has had having 've 'd do does did get gets got getting gotten")
_NOMINALS = {"NP", "NX", "NAC", "WHNP", "QP"}
_CONJUNCTIONS = {"CC", "CONJP"}
_PREPOSITIONS = {"IN", "TO", "VBG", "VBN", "RP"}  # with "including" and "given"
_ADVERBS = {"RB", "RBR", "RBS", "WRB", "ADVP", "WHADVP"}
_ADJECTIVES = {"JJ", "JJR", "JJS", "ADJP", "WHADJP"}
_ADVERBIAL = {"ADV", "TMP", "LOC", "MNR", "PRP", "EXT", "DIR", "VOC", "BNF"}

FIRST, LAST = 0, -1
# The first rule that finds a child wins.
_NOMINAL_RULES = [
    (LAST, NOUNS | {"PRP"}), (FIRST, {"NX"}), (FIRST, {"$", "#"}), (FIRST, {"NP", "WHNP"}), (LAST, {"CD", "QP"}),
    (LAST, _ADJECTIVES | VERBS), (LAST, {"DT", "WDT", "WP", "EX"}),
]  # fmt: skip
_CLAUSE_RULES = [(FIRST, {"VP"}), (FIRST, CLAUSES | {"FRAG", "UCP"}), (FIRST, VERBS | {"MD"})]
_HEAD_RULES = {
    **dict.fromkeys(_NOMINALS, _NOMINAL_RULES),
    **dict.fromkeys(CLAUSES, _CLAUSE_RULES),
    "VP": [(FIRST, VERBS), (FIRST, {"VP"}), (FIRST, {"MD", "TO"})],
    "ADJP": [(FIRST, {"ADJP"}), (LAST, _ADJECTIVES | VERBS), (LAST, NOUNS), (FIRST, {"$", "QP"})],
    "ADVP": [(FIRST, {"ADVP"}), (LAST, _ADVERBS | _ADJECTIVES | {"IN"})],
}
_BY_CATEGORY = {
    **dict.fromkeys(PUNCTUATION, "punct"), **dict.fromkeys(_CONJUNCTIONS, "cc"), "POS": "case", "PRT": "compound:prt",
    "PRP$": "nmod:poss", "WP$": "nmod:poss", "PDT": "det:predet", "INTJ": "discourse", "UH": "discourse",
}  # fmt: skip


def head_child(phrase: Node, children: Sequence[Node]) -> Node:
    """`children` are those of the phrase that have words."""
    content = [child for child in children if child.category not in PUNCTUATION | {"POS"}] or list(children)
    verbs = _among(content, VERBS | {"MD", "TO"})
    if phrase.category in CLAUSES | {"VP"}:
        verb_phrases = _among(content, {"VP"})
        predicates = [child for child in content if "PRD" in child.functions]
        if verb_phrases and verbs and _is_auxiliary(verbs[0]):
            return verb_phrases[0]
        if predicates and not verb_phrases and all(str(verb.form).lower() in FORMS_OF_BE for verb in verbs):
            return predicates[0]
    if phrase.category in ("PP", "WHPP") and (prepositions := _among(content, _PREPOSITIONS)):
        following = content[content.index(prepositions[0]) + 1 :]
        phrases = [child for child in following if child.form is None]
        return (_among(phrases, _NOMINALS | CLAUSES | {"PP"}) or phrases or prepositions)[0]
    if _joins_bare_nouns(phrase, content):
        return phrase.children[_first_break(phrase.children) - 1]
    for side, categories in _HEAD_RULES.get(phrase.category, [(FIRST, {phrase.category})]):
        if found := _among(content, categories):
            return found[side]
    return ([child for child in content if child.form is None] or content)[0]


def relation(phrase: Node, child: Node, head: Node) -> str:
    """The UD v2 relation of `child` to its sister `head`. Passives are told apart later."""
    if child.category in _BY_CATEGORY:
        return _BY_CATEGORY[child.category]
    if _restates(phrase, child):
        return "appos"
    if _is_conjunct(phrase, child, head):
        return "conj"
    if phrase.category in ("PP", "WHPP", "SBAR") and child.category in _PREPOSITIONS | {"DT"}:
        return "mark" if head.category in CLAUSES else "case"
    if child.category in _ADVERBS:
        return "advmod"
    if phrase.category in _NOMINALS:
        return _relation_to_noun(phrase, child, head)
    return _relation_to_predicate(phrase, child, head)


def raised_subject(clause: Node) -> Node | None:
    """The subject of a small clause or infinitive that is a verb's complement."""
    if clause.category != "S" or clause.parent is None or clause.parent.category != "VP":
        return None
    verb_phrases = _among(clause.children, {"VP"})
    if verb_phrases and _is_finite(verb_phrases[0]):
        return None
    if not any(node.words() for node in clause.children if node.category == "VP" or "PRD" in node.functions):
        return None
    return next((node for node in _among(clause.children, {"NP"}) if "SBJ" in node.functions and node.words()), None)


def _is_finite(verb_phrase: Node) -> bool:
    verbs = _among(verb_phrase.words(), VERBS | {"MD", "TO"})
    return bool(verbs) and verbs[0].category in ("VBD", "VBP", "VBZ", "MD")


def _relation_to_noun(phrase: Node, child: Node, head: Node) -> str:
    category, place = child.category, phrase.children.index(child)
    follows = place > phrase.children.index(head)
    if category in ("DT", "WDT"):
        return "det"
    if category in ("CD", "QP"):
        return "nummod"
    if category in _ADJECTIVES | VERBS | {"UCP"}:
        return "amod"
    if category == "SBAR" and any(node.category.startswith("WH") for node in child.children):
        return "acl:relcl"
    if category in CLAUSES | {"VP", "RRC"}:
        return "acl"
    if category == "NP" and child.leaves()[-1].category == "POS":
        return "nmod:poss"
    if category == "PRN" or (category == "NP" and follows and phrase.children[place - 1].category in PUNCTUATION):
        return "appos"
    if category == "PP" or (category == "NP" and follows):
        return "nmod"
    return "advmod" if phrase.category == "QP" else "compound"


def _relation_to_predicate(phrase: Node, child: Node, head: Node) -> str:
    category, functions = child.category, child.functions
    if "SBJ" in functions:
        is_dummy = any(leaf.category == "EX" or str(leaf.form).startswith("*EXP*") for leaf in child.leaves()[:2])
        return "expl" if is_dummy else "csubj" if category in CLAUSES else "nsubj"
    if category == "TO":
        return "mark"
    if category in VERBS | {"MD"}:
        return "cop" if "PRD" in head.functions else "aux" if head.category == "VP" else "dep"
    if category == "PRN" or (category == head.category and category in CLAUSES):
        return "parataxis"
    if "PRD" in functions or category in _ADJECTIVES | {"VP"}:
        return "xcomp"
    if category in ("PP", "WHPP"):
        if any("LGS" in node.functions for node in (child, *child.children)):
            return "obl:agent"
        return "advcl" if _among(child.children, CLAUSES) else "obl"
    if category in CLAUSES:
        if functions & _ADVERBIAL:
            return "advcl"
        has_no_subject = any("SBJ" in node.functions and not node.words() for node in child.children)
        return "xcomp" if has_no_subject and "TPC" not in functions else "ccomp"
    if _is_object(phrase, child):
        later = phrase.children[phrase.children.index(child) + 1 :]
        return "iobj" if any(_is_object(phrase, node) for node in later) else "obj"
    if category in _NOMINALS:  # with NP-CLR, the noun of an idiom such as "take place"
        return "obl:tmod" if "TMP" in functions else "obl:npmod"
    return "dep"


def _is_object(phrase: Node, child: Node) -> bool:
    return phrase.category == "VP" and child.category == "NP" and child.functions <= {"TTL", "HLN"}


def _is_auxiliary(verb: Node) -> bool:
    return verb.category in ("MD", "TO") or str(verb.form).lower() in _AUXILIARIES


def _restates(phrase: Node, child: Node) -> bool:
    """The Treebank brackets "$2 million, or 9 cents a share" and "Kim, not Lee" like coordinations."""
    if [node.category for node in phrase.children[:2]] != ["NP", ","] or phrase.children[3:4] != [child]:
        return False
    return phrase.category == "NP" and [word.form for word in phrase.children[2].words()] in (["or"], ["not"])


def _is_conjunct(phrase: Node, child: Node, head: Node) -> bool:
    following = phrase.children[phrase.children.index(head) + 1 :]
    if child not in following:
        return False
    if child.category == head.category == "VP":
        return True
    if not _among(following, _CONJUNCTIONS):
        return False
    alike = child.category[:2] == head.category[:2] and child.functions <= head.functions
    return alike or phrase.category == "UCP" or {child.category, head.category} <= CLAUSES - {"SBAR"}


def _joins_bare_nouns(phrase: Node, content: list[Node]) -> bool:
    """True of "cats and dogs". The Treebank leaves "cat and dog food" and "Smith & Jones" just as flat."""
    if phrase.category not in _NOMINALS or len(content) < 3:
        return False
    *_, conjunction, last = content
    first_conjunct = phrase.children[_first_break(phrase.children) - 1]
    return conjunction.form in ("and", "or") and {first_conjunct.category, last.category} <= NOUNS


def _first_break(children: Sequence[Node]) -> int:
    return next((place for place, child in enumerate(children) if place and child.category in (",", "CC")), 0)


def _among(children: Sequence[Node], categories: Collection[str]) -> list[Node]:
    return [child for child in children if child.category in categories]
