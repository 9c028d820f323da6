"""Refuse the senses of a verb that have no passive, as far as its object gives them away."""

from sprl.data.inflection import verb_tag, word_set
from sprl.data.passives import lexicon
from sprl.data.passives.clause import Clause, NoPassive

_STATES_WISHED = word_set("back gone done")


def check_sense(clause: Clause) -> None:
    for reason, applies in (
        ("idiom or light verb", _is_idiom),
        ("measure phrase", _is_measure),
        ("verb has no passive", _is_sense_without_passive),
        ("verb has no passive", _is_wish),
    ):
        if applies(clause):
            raise NoPassive(reason)


def _names(clause: Clause) -> set[str]:
    """The direct object as the word lists may have it."""
    return {clause.lemma_of(clause.theme), clause.form(clause.theme)}


def _is_idiom(clause: Clause) -> bool:
    if _names(clause) & lexicon.IDIOMS.get(clause.lemma, frozenset()):
        # "Kim made it" is an idiom, and "Kim made it clear" is not.
        return not (clause.form(clause.theme) == "it" and clause.dependents("xcomp"))
    particles = clause.forms(clause.dependents("compound"))
    if any(f"{clause.lemma}_{particle}" in lexicon.NO_PASSIVE for particle in particles):
        return not (clause.lemma == "make" and _names(clause) & {"story", "excuse", "word", "name"})  # "invent"
    # "I thank you" and "I assure you" do what they say, which their passives do not.
    speaks = bool(clause.forms(clause.subject.span) & {"i", "we"}) and clause.form(clause.verb) == clause.lemma
    has_hearer = clause.form(clause.promoted.head) == "you" or clause.lemma == "thank"
    return speaks and has_hearer and clause.lemma in lexicon.PERFORMATIVES


def _is_measure(clause: Clause) -> bool:
    """*Took an hour*, *rose 5%*: the phrase says how much, and is no participant."""
    is_number = clause.tree.words[clause.theme].upos in ("NUM", "SYM")
    is_number |= clause.lemma in ("reach", "top", "exceed") and bool(clause.tree.children(clause.theme, "nummod"))
    is_amount = is_number or bool(_names(clause) & (lexicon.TIMES | lexicon.UNITS))
    return is_amount and clause.lemma in lexicon.TAKES_MEASURE and clause.form(clause.theme) != "one"


def _is_sense_without_passive(clause: Clause) -> bool:
    lemma, word = clause.lemma, clause.tree.words[clause.referent]
    if lemma in lexicon.ONLY_WITH_PERSON:
        return clause.form(clause.referent) not in ("me", "you", "him", "her", "us", "them")
    if lemma == "do" and (clause.form(clause.subject.head), clause.form(clause.referent)) == ("that", "it"):
        return True
    if lemma in lexicon.ONLY_WITH_OBJECT:
        return not _names(clause) & lexicon.ONLY_WITH_OBJECT[lemma]
    if lemma == "leave" and word.upos == "PROPN":
        return not clause.dependents("xcomp", "obl", "nmod", "compound")
    if lemma in ("help", "beat", "stand", "bear", "afford") and clause.forms(clause.middle) & {"can", "ca", "could"}:
        is_negated = bool(clause.forms(clause.middle) & {"not", "n't", "n’t", "nt"})
        return is_negated and not (lemma == "help" and word.upos == "PRON")  # "can't stand figs"
    if lemma == "make" and "happen" in clause.forms(clause.dependents("xcomp")):
        return True
    if lemma == "say":  # of signs and labels, and of words that are only mentioned
        return word.upos != "PRON" and clause.lemma_of(clause.referent) not in ("word", "thing", "prayer", "lot")
    return lemma == "strike" and clause.form(clause.end) == "as"


def _is_wish(clause: Clause) -> bool:
    """*Would like tea*, *likes tea hot* and *likes my tea with milk* are wishes, not attitudes to the tea."""
    tree, head = clause.tree, clause.promoted.head
    after = [child for child in tree.children(head, "amod", "acl", "nmod") if child > head]
    verbs = [verb for child in after for verb in (child, *tree.children(child, "aux", "cop"))]
    participles = {verb_tag(tree.words[verb]) for verb in verbs if tree.words[verb].relation != "acl:relcl"}
    if clause.lemma in lexicon.TAKES_EVENT and "VBG" in participles:
        return True
    if clause.lemma not in lexicon.WISHES:
        return False
    is_described = "VBN" in participles or any(tree.words[child].relation == "amod" for child in after)
    is_served = after and lexicon.POSSESSIVES.get(clause.form(clause.subject.head)) in clause.forms_under(head, "nmod")
    if (is_described or is_served) and tree.words[head].upos == "NOUN" and not clause.form(head).endswith("thing"):
        return True
    is_manner = (
        clause.form(clause.subject.span.start - 1) in ("way", "how") or clause.form(clause.end) in _STATES_WISHED
    )
    is_empty = clause.form(head) == "it" and clause.form(clause.end) in ("when", "if", "that", "here", "there")
    return is_manner or is_empty or bool(clause.forms(clause.dependents("aux")) & {"would", "'d", "’d"})
