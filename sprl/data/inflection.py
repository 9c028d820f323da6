"""English word forms: participles, agreement and pronoun case."""

from dataclasses import dataclass
from functools import cache

from sprl.data.trees import Tree, Word


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


@dataclass(frozen=True, slots=True)
class Agreement:
    person: int
    plural: bool


SINGULAR, PLURAL = Agreement(3, False), Agreement(3, True)

# Where lemminflect's first choice is wrong or archaic.
_PAST_PARTICIPLES = {
    "bear": "borne", "bias": "biased", "blend": "blended", "bust": "busted", "heave": "heaved", "knit": "knitted",
    "lean": "leaned", "misspell": "misspelled", "okay": "okayed", "program": "programmed", "proofread": "proofread",
    "quit": "quit", "redo": "redone", "relay": "relayed", "resend": "resent", "saw": "sawed", "shine": "shined",
    "ski": "skied", "smell": "smelled", "spell": "spelled", "spoil": "spoiled", "wake": "woken",
    "babysit": "babysat", "bless": "blessed", "joyride": "joyridden",
}  # fmt: skip
_PRESENT_PARTICIPLES = {"program": "programming", "proofread": "proofreading", "redo": "redoing"}

_OBJECT_CASE = {"i": "me", "he": "him", "she": "her", "we": "us", "they": "them", "who": "whom"}
_SUBJECT_CASE = {accusative: nominative for nominative, accusative in _OBJECT_CASE.items()} | {"me": "I", "i": "I"}
_SUBJECT_CASE |= {"em": "they", "'em": "they"}

_AGREEMENT_OF_WORD = {
    word: agreement
    for agreement, words in {
        Agreement(1, False): "i me my myself",
        Agreement(1, True): "we us our ourselves",
        Agreement(2, True): "you u your yourself yourselves",
        PLURAL: "they them em 'em their themselves "
        "these those both several many few others people police cattle personnel",
        SINGULAR: "he him his himself she her herself it its itself this that one 1 each either neither another much "
        "little less news everyone everybody everything someone somebody something anyone anybody anything nobody "
        "nothing",
    }.items()
    for word in words.split()
}
# "A lot of water is", "a lot of dogs are": these take the number of what they measure.
_PARTITIVES = word_set("all any some most more none enough half lot lots plenty rest remainder majority % percent")
_PLURAL_AFTER_A = word_set("number couple dozen handful bunch variety host total")
_SINGULAR_NAMES = word_set("states nations netherlands philippines times airlines airways motors")
_PERSON_ENDINGS = ("er", "or", "ist", "ent", "ant", "ian", "ee", "man", "men", "friend", "one", "body")
_PERSONS = word_set("""
    person people child kid baby boy girl guy lady folk staff crew family couple wife husband son aunt uncle colleague
    chief chef cook nurse boss expert official professional individual attorney old judge guest host adult waitress
""")
_THINGS = word_set("""
    answer behavior center chapter color computer door error event factor fee filter letter list matter number offer
    order paper phone plant power reflector river sector stone tree waiver water weather zone
""")
_CURRENCIES = word_set("$ us$ c$ £ € ¥ #")


@cache
def verb_forms(lemma: str) -> dict[str, tuple[str, ...]]:
    """A verb's spellings by Penn tag, in lower case. Empty if the dictionary lacks the verb."""
    import lemminflect  # slow, and it imports spaCy where that is installed

    lemma = lemma.lower()
    prefix, hyphen, stem = lemma.rpartition("-")
    if hyphen and (of_stem := verb_forms(stem)):
        return {tag: tuple(f"{prefix}-{form}" for form in forms) for tag, forms in of_stem.items()}
    forms = dict(lemminflect.getAllInflections(lemma, "VERB"))
    if "VBD" not in forms:
        return {}
    forms.setdefault("VBN", forms["VBD"])
    for tag, corrections in (("VBN", _PAST_PARTICIPLES), ("VBG", _PRESENT_PARTICIPLES)):
        if lemma in corrections:
            forms[tag] = (corrections[lemma], *forms.get(tag, ()))
    return forms


def _inflect(lemma: str, tag: str) -> str:
    import lemminflect

    verb, space, particle = lemma.lower().partition(" ")
    forms = verb_forms(verb).get(tag) or lemminflect.getAllInflectionsOOV(verb, "VERB")[tag]
    return forms[0] + space + particle


def past_participle(lemma: str) -> str:
    """*Eaten* for *eat*, *picked up* for *pick up*."""
    return _inflect(lemma, "VBN")


def present_participle(lemma: str) -> str:
    """*Running* for *run*, *picking up* for *pick up*."""
    return _inflect(lemma, "VBG")


@cache
def is_common_word(form: str) -> bool:
    """Whether the dictionary has this noun, verb, adjective or adverb in lower case."""
    import lemminflect

    return bool(lemminflect.getAllLemmas(form.lower()))


def may_name_person(noun: str) -> bool:
    """A generous guess for a singular noun, from its ending and a short list."""
    noun = noun.lower()
    return noun in _PERSONS or (noun.endswith(_PERSON_ENDINGS) and not noun.endswith("ment") and noun not in _THINGS)


def verb_tag(word: Word) -> str:
    """A verb's Penn tag, worked out from its features where the tree has no such tags. Empty if neither says."""
    if word.xpos.startswith("VB") or word.xpos == "MD":
        return word.xpos
    past = word.feats.get("Tense") == "Past"
    match word.feats.get("VerbForm"):
        case "Fin":
            return "VBD" if past else "VBP" if word.form.lower() == word.lemma.lower() else "VBZ"
        case "Part" | "Ger":
            return "VBN" if past else "VBG"
        case "Inf":
            return "VB"
    return ""


def form_of_be(subject: Agreement, past: bool) -> str:
    if subject.plural:
        return "were" if past else "are"
    return "was" if past else "am" if subject.person == 1 else "is"


def form_of_have(subject: Agreement, past: bool) -> str:
    return "had" if past else "has" if subject == SINGULAR else "have"


def subject_case(pronoun: str) -> str:
    """*She* for *her*. Any other word comes back as it is."""
    return _SUBJECT_CASE.get(pronoun.lower(), pronoun)


def object_case(pronoun: str) -> str:
    """*Her* for *she*. Any other word comes back as it is."""
    return _OBJECT_CASE.get(pronoun.lower(), pronoun)


def agreement_of(tree: Tree, head: int) -> Agreement | None:
    """The person and number that a verb takes from the phrase under `head`, or None where they are in doubt.

    *You* counts as plural, since it takes plural verbs.
    """
    conjuncts = tree.children(head, "conj")
    if not conjuncts:
        return _agreement_of_conjunct(tree, head)
    # UD v1 hangs the conjunction on the first conjunct, and v2 on the one that follows it.
    conjunctions = {tree.words[cc].form.lower() for word in (head, *conjuncts) for cc in tree.children(word, "cc")}
    if conjunctions & {"and", "&", "plus"}:
        shares_determiner = tree.children(head, "det", "nmod:poss") and not tree.children(
            conjuncts[0], "det", "nmod:poss"
        )
        if shares_determiner and all(may_name_person(tree.words[word].form) for word in (head, *conjuncts)):
            return None  # "the owner and manager" may be one person
        return SINGULAR if _forms(tree, head, "det") & {"each", "every"} else PLURAL
    if conjunctions & {"or", "nor"}:
        return _agreement_of_conjunct(tree, conjuncts[-1])
    return PLURAL if _agreement_of_conjunct(tree, head) == PLURAL else None


def _forms(tree: Tree, head: int, *relations: str) -> set[str]:
    return {tree.words[child].form.lower() for child in tree.children(head, *relations)}


def _agreement_of_conjunct(tree: Tree, head: int) -> Agreement | None:
    word = tree.words[head]
    form = word.form.lower()
    measured = [child for child in tree.children(head, "nmod") if "of" in _forms(tree, child, "case")]
    determiners = _forms(tree, head, "det")
    if form in _PARTITIVES and measured:
        whole = agreement_of(tree, measured[0])
        return whole and Agreement(3, whole.plural)
    if form in _PLURAL_AFTER_A and measured and determiners & {"a", "an"}:
        return PLURAL if agreement_of(tree, measured[0]) != SINGULAR else SINGULAR
    if word.upos != "PROPN" and form in _AGREEMENT_OF_WORD:
        return _AGREEMENT_OF_WORD[form]
    if form in _CURRENCIES:
        return SINGULAR
    plural = word.xpos in ("NNS", "NNPS") or word.feats.get("Number") in ("Plur", "Ptan")
    if word.upos in ("PROPN", "X"):
        return PLURAL if plural and form not in _SINGULAR_NAMES else SINGULAR
    if word.upos == "NOUN" and form not in _PARTITIVES - {"lot", "rest", "half"}:
        numerals = {tree.words[child].form.lower() for child in tree.children(head, "nummod") if child < head}
        counts = numerals - {"one", "1"} or _forms(tree, head, "amod") & {"few", "many"}
        if (plural and determiners & {"a", "an"} and not counts) or (counts and not plural and not determiners):
            return None  # the words disagree: "a good portions", "4 style"
        return PLURAL if plural else SINGULAR
    if word.upos == "NUM" and (form.isalpha() or measured):
        return PLURAL
    return None
