"""Where the by-phrase goes among the words that follow the verb."""

from sprl.data.inflection import PLURAL, agreement_of, verb_tag, word_set
from sprl.data.passives import lexicon
from sprl.data.passives.clause import FINITE_TAGS, Clause, NoPassive

_SHORT_PHRASE = 5  # words; the agent may follow a phrase this long without seeming to belong to it

_SINGULARS = word_set("he him his she her it its")
_PLURALS = word_set("they them their")


def place_of_agent(clause: Clause) -> int:
    """The by-phrase follows particles, small clauses and short complements: *was put on the shelf by Kim*."""
    place = clause.end
    for child in clause.dependents():
        span = clause.tree.subtree(child)
        if span[0] != place:
            continue
        is_whole = len(span) == span[-1] + 1 - place and clause.tree.words[place].relation != "punct"
        if not (is_whole and _precedes_agent(clause, child, span)):
            is_predicate = clause.tree.words[child].relation == "xcomp" and not clause.bare_infinitive
            if is_predicate and clause.lemma in ("make", "keep"):
                raise NoPassive("complement has no passive")  # *was made by Kim* would be read as complete
            break
        place = span[-1] + 1
    return place


def _precedes_agent(clause: Clause, child: int, span: list[int]) -> bool:
    word, inside = clause.tree.words[child], [clause.tree.words[index] for index in span]
    longest = max(_SHORT_PHRASE, len(clause.subject.span))
    if word.relation == "xcomp":
        is_infinitive = verb_tag(word) == "VB" or "to" in clause.forms_under(child, "mark", "aux")
        has_clause = any(verb_tag(other) in FINITE_TAGS for other in inside)
        return not (is_infinitive or has_clause or clause.bare_infinitive) and len(span) <= 2 * longest
    if word.relation == "advmod":
        return len(span) <= 3 and clause.form(child) not in lexicon.SENTENCE_ADVERBS and clause.form(span[0]) != "as"
    if word.relation not in ("obl", "nmod"):
        return word.relation == "compound:prt"

    has_clause = any(other.upos in ("VERB", "AUX") and other.relation != "amod" for other in inside)
    pronouns = _PLURALS if agreement_of(clause.tree, clause.subject.head) == PLURAL else _SINGULARS | {"their"}
    refers_to_agent = bool(clause.forms(span) & pronouns) and not clause.is_pronoun(clause.subject.head)
    completes_verb = clause.lemma in lexicon.TAKES_PLACE and span[0] == clause.end
    if has_clause or refers_to_agent or len(span) > longest + 3 * completes_verb:
        return False
    if len(clause.subject.span) > _SHORT_PHRASE:
        return True
    # A place after a noun seems to be the noun's. No such thing happens after a pronoun, which can go first.
    passes_places = completes_verb or not clause.is_pronoun(clause.subject.head)
    prepositions = lexicon.DIRECTIONS | lexicon.PLACES if passes_places else lexicon.DIRECTIONS
    is_time = word.lemma.lower() in lexicon.TIMES or word.upos == "NUM"
    return bool(clause.forms_under(child, "case") & prepositions) and not is_time
