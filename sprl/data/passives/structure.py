"""Refuse clauses whose shape rules out a passive, or makes one unsafe."""

from sprl.data.inflection import verb_tag, word_set
from sprl.data.passives import lexicon
from sprl.data.passives.clause import Clause, NoPassive, Phrase
from sprl.data.passives.coordination import FINITE_TAGS

LONGEST_SUBJECT = 35  # words
LONGEST_RELATIVE_SUBJECT = 15
LONGEST_RETAINED_OBJECT = 10

_WH_PRONOUNS = word_set("who whom whose which what whoever whatever whichever")
_ADVERBIAL_ANTECEDENTS = word_set("reason way time moment day night year")
_PREPOSITIONAL_PARTICIPLES = word_set("according including following excluding regarding concerning depending pending")
_SUBJECT_ORIENTED = word_set("after before while when upon without despite though although since once if besides")
_BREAKS = word_set("; : -- --- — – ... .. .... … ! ? * |")


def check_structure(clause: Clause) -> None:
    for reason, applies in (
        ("question or inversion", _is_question),
        ("extraction", _has_extraction),
        ("ellipsis or comparison", _has_ellipsis),
        ("complement has no passive", _has_unsafe_complement),
        ("modifier would dangle", _would_dangle),
        ("object cannot be a subject", _has_unfit_object),
        ("punctuation in the way", _is_interrupted),
        ("headline or run-on text", _is_irregular_text),
    ):
        if applies(clause):
            raise NoPassive(reason)


def _is_question(clause: Clause) -> bool:
    words, top = clause.tree.words, clause.verb
    while words[top].relation == "conj":
        top = words[top].head
    marks = clause.forms_under(top, "punct") | clause.forms_under(clause.verb, "punct")
    return any(aux < clause.subject.head for aux in clause.dependents("aux")) or "?" in marks


def _has_extraction(clause: Clause) -> bool:
    """A gap is safe only for an adverbial (*where*, *the day that*) or for a relative clause's own subject."""
    tree, words = clause.tree, clause.tree.words
    for phrase in clause.objects if clause.is_subject_relative else (clause.subject, *clause.objects):
        if words[phrase.head].xpos.startswith("W") or clause.form(phrase.span.start) in _WH_PRONOUNS | {"how"}:
            return True
    if any(words[child].upos == "ADP" and not tree.children(child) for child in clause.dependents("obl", "nmod")):
        return True  # a stranded preposition
    fronted = [index for index in tree.subtree(clause.verb) if index < clause.subject.span.start]
    if fronted and clause.form(fronted[-1]) in _WH_PRONOUNS:
        return not tree.children(fronted[-1], "case") or tree.children(fronted[-1], "case")[0] > fronted[-1]
    if clause.is_subject_relative:
        return clause.agent_pronoun is None
    if not words[clause.verb].relation.endswith(":relcl"):
        return False
    if clause.form(clause.subject.head) == "that" or clause.forms(clause.subject.span) & _WH_PRONOUNS:
        return True
    antecedent = words[words[clause.verb].head].lemma.lower()
    return not (clause.forms(fronted) & {"where", "when", "why"} or antecedent in _ADVERBIAL_ANTECEDENTS)


def _has_ellipsis(clause: Clause) -> bool:
    """Words left out elsewhere are recovered from the active: *and so did Lee*, *more fish than Lee*."""
    tree = clause.tree
    for index in tree.subtree(clause.verb):
        word = tree.words[index]
        is_auxiliary = word.xpos == "MD" or (word.lemma in ("do", "have") and word.upos in ("AUX", "VERB"))
        is_bare = not tree.children(index, "obj", "xcomp", "ccomp") or "as" in clause.forms_under(index, "mark")
        is_parallel = word.base_relation in ("conj", "advcl", "parataxis") and word.head == clause.verb
        is_gapped = word.relation in ("remnant", "orphan") and clause.verb in (word.head, tree.words[word.head].head)
        if is_gapped or (is_auxiliary and is_bare and is_parallel and index > clause.verb):
            return True
    promoted = clause.promoted
    compares = clause.forms_under(promoted.head, "amod", "advmod") | {clause.form(promoted.head)}
    later = clause.forms(index for index in tree.subtree(clause.verb) if index > promoted.head)
    is_degree = clause.form(promoted.span.start) in ("so", "such") and "that" in later
    return is_degree or (bool(compares & {"more", "less", "fewer"}) and "than" in later)


def _has_unsafe_complement(clause: Clause) -> bool:
    """A passive keeps only the complements that are about its object: *urged to go*, not *promised to go*."""
    tree = clause.tree
    end = clause.objects[-1].span.stop
    if (
        clause.form(end) != ","
        and any(complement >= end for complement in clause.dependents("ccomp"))
        and clause.lemma not in lexicon.TAKES_HEARER
    ):
        return True
    for complement in clause.dependents("xcomp")[bool(clause.bare_infinitive) :]:
        if "to" in clause.forms_under(complement, "mark", "aux"):
            allowed = lexicon.TAKES_INFINITIVE
        else:
            verbs = [complement, *tree.children(complement, "cop", "aux")]
            if any(verb_tag(tree.words[verb]) in ("VB", *FINITE_TAGS) for verb in verbs):
                return True
            allowed = lexicon.TAKES_PREDICATE
        if clause.lemma not in allowed and "as" not in clause.forms_under(complement, "mark", "case"):
            return True
    return False


def _would_dangle(clause: Clause) -> bool:
    """A modifier that describes the subject would describe the new one: *Smiling, Kim shut the door*."""
    words = clause.tree.words
    for child in clause.dependents("advcl", "acl", "obl", "nmod"):
        marks = clause.forms_under(child, "mark", "case")
        if words[child].base_relation in ("obl", "nmod"):
            if (
                child < clause.verb
                and marks & {"as", "like", "unlike"}
                and len(marks) == 1
                and clause.form(child) not in lexicon.LINKS
            ):
                return True
        elif not clause.has_subject(child) and clause.form(child) not in _PREPOSITIONAL_PARTICIPLES | {"based"}:
            is_elliptical = words[child].upos == "ADJ" and "if" in marks  # "if necessary"
            if (not marks or marks & _SUBJECT_ORIENTED) and not is_elliptical:
                return True
    return False


def _has_unfit_object(clause: Clause) -> bool:
    tree, promoted, retained = clause.tree, clause.promoted, clause.retained
    if tree.words[promoted.head].upos in ("VERB", "AUX", "ADV", "ADP", "INTJ") or _is_object_misparsed(clause):
        return True
    if retained and retained.head > promoted.head:  # the by-phrase must follow it, and still be found
        has_clause = any(verb_tag(tree.words[index]) in FINITE_TAGS for index in retained.span)
        if has_clause or len(retained.span) > LONGEST_RETAINED_OBJECT:
            return True
    return len(promoted.span) > (LONGEST_RELATIVE_SUBJECT if clause.is_subject_relative else LONGEST_SUBJECT)


def _is_object_misparsed(clause: Clause) -> bool:
    """Signs that the tree gives the object words that are not its own, or gives its words to the verb."""
    tree, head = clause.tree, clause.promoted.head
    last, end = clause.promoted.span.stop - 1, clause.objects[-1].span.stop
    verbs = [child for child in tree.children(head) if verb_tag(tree.words[child]) in ("VB", *FINITE_TAGS)]
    return bool(
        tree.children(head, "case", "cop", "mark", "nsubj")
        or set(verbs).difference(tree.children(head, "acl", "compound", "amod"))
        or (tree.words[head].xpos == "PRP" and tree.children(head, "nmod", "acl", "amod"))
        or (last != head and clause.form(last) in ("just", "only", "even", "right"))
        or clause.form(end) == "including"
        or (clause.form(end), clause.form(end + 1)) == ("such", "as")
    )


def _is_interrupted(clause: Clause) -> bool:
    words = clause.tree.words

    def is_broken(phrase: Phrase) -> bool:
        dashes = [
            index
            for index in phrase.span
            if clause.form(index) == "-" and words[index].xpos not in ("HYPH", "SYM", "IN")
        ]
        return bool(dashes or clause.forms(phrase.span) & _BREAKS)

    after_verb = set(range(clause.verb, clause.objects[-1].span.start)).difference(clause.objects[0].span)
    return (
        any(is_broken(phrase) for phrase in (clause.subject, clause.promoted))
        or any(phrase.late_quote for phrase in (clause.subject, clause.retained) if phrase)
        or any(words[index].relation == "reparandum" for index in clause.tree.subtree(clause.verb))
        or any(words[index].relation in ("punct", "discourse") for index in after_verb)
        or any(words[index].relation == "punct" and clause.form(index) not in ",-" for index in clause.middle)
        or not set(clause.middle).union(after_verb) <= {*clause.tree.subtree(clause.verb), clause.subject.span.stop}
    )


def _is_irregular_text(clause: Clause) -> bool:
    """A title's capitals, or two sentences with no mark between them, so that the moved words could join either."""
    tree, words = clause.tree, clause.tree.words
    seams = [tree.subtree(child)[0] for child in clause.dependents("parataxis") if child > clause.verb]
    if words[clause.verb].relation == "parataxis" and words[clause.verb].head < clause.verb:
        seams.append(tree.subtree(clause.verb)[0])
    edges = {clause.subject.span.start, clause.objects[-1].span.stop}
    start = clause.subject.span.start
    follows_heading = words[start].form in ("We", "He", "She", "They", "The") and clause.form(start - 1).isalpha()
    return (
        words[clause.verb].form.istitle()
        or (follows_heading and words[start - 1].upos in ("NOUN", "PROPN"))
        or any(seam in edges and clause.form(seam).isalpha() and clause.form(seam - 1).isalpha() for seam in seams)
    )
