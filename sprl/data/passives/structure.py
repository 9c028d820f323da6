"""Refuse clauses whose shape rules out a passive, or makes one unsafe."""

from sprl.data.inflection import verb_tag, word_set
from sprl.data.passives import lexicon
from sprl.data.passives.clause import FINITE_TAGS, Clause, NoPassive, Phrase

LONGEST_SUBJECT = 35  # words
LONGEST_RELATIVE_SUBJECT = 15

_WH_PRONOUNS = word_set("who whom whose which what whoever whatever whichever")
# After these the clause has no gap but an adverbial's.
_ADVERBIAL_ANTECEDENTS = word_set("reason way time moment day night year point possibility why")
_BREAKS = word_set("; : -- --- — – ... .. .... … ! ? * |")


def check_structure(clause: Clause) -> None:
    for reason, applies in (
        ("question or inversion", _is_question),
        ("extraction", _has_extraction),
        ("ellipsis or comparison", _has_ellipsis),
        ("complement has no passive", _has_unsafe_complement),
        ("object cannot be a subject", _has_unfit_object),
        ("punctuation in the way", _is_interrupted),
        ("headline or run-on text", _is_irregular_text),
        ("headline or run-on text", _runs_into_addressee),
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
    """A gap is safe only for an adverbial (*where*, *the day that*) or a relative clause's subject or object."""
    tree, words = clause.tree, clause.tree.words
    phrases = [] if clause.is_subject_relative else [clause.subject]
    for phrase in phrases if clause.is_object_relative else (*phrases, *clause.objects):
        if words[phrase.head].xpos.startswith("W") or clause.form(phrase.span.start) in _WH_PRONOUNS | {"how"}:
            return True
    if any(words[child].upos == "ADP" and not tree.children(child) for child in clause.dependents("obl", "nmod")):
        return True  # a stranded preposition
    if clause.is_object_relative:
        # The gap could lie in, or be shared with, another clause: "the figs that Kim says Lee ate".
        has_infinitive = any(words[child].upos == "VERB" for child in clause.dependents("xcomp"))
        is_plain = len(clause.promoted.span) == 1 and clause.promoted.span.stop == clause.subject.span.start
        return has_infinitive or bool(clause.dependents("conj", "ccomp")) or not is_plain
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
        if word.lemma != "have" and clause.form(clause.subject.head) in clause.forms_under(index, "nsubj"):
            is_parallel = True  # "and I'm glad I did", "which I will"
            is_bare |= clause.forms_under(index, "obj") == {"which"}
        is_gapped = word.relation in ("remnant", "orphan") and clause.verb in (word.head, tree.words[word.head].head)
        if is_gapped or (is_auxiliary and is_bare and is_parallel and index > clause.verb):
            return True
    promoted = clause.promoted
    compares = clause.forms_under(promoted.head, "amod", "advmod") | {clause.form(promoted.head)}
    later = clause.forms(index for index in tree.subtree(clause.verb) if index > promoted.head)
    is_degree = clause.form(promoted.span.start) in ("so", "such") and "that" in later and "because" not in later
    return (
        is_degree
        or ("same" in compares and "as" in later)
        or (bool(compares & {"more", "less", "fewer"}) and "than" in later)
    )


def _has_unsafe_complement(clause: Clause) -> bool:
    """A passive keeps only the complements that are about its object: *urged to go*, not *promised to go*."""
    tree = clause.tree
    end = clause.end
    if (
        clause.form(end) not in (",", "so")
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


def _has_unfit_object(clause: Clause) -> bool:
    tree, promoted = clause.tree, clause.promoted
    if tree.words[promoted.head].upos in ("VERB", "AUX", "ADV", "ADP", "INTJ") or _is_object_misparsed(clause):
        return True
    return len(promoted.span) > (LONGEST_RELATIVE_SUBJECT if clause.is_subject_relative else LONGEST_SUBJECT)


def _is_object_misparsed(clause: Clause) -> bool:
    """Signs that the tree gives the object words that are not its own."""
    tree, head = clause.tree, clause.promoted.head
    last = clause.promoted.span.stop - 1
    verbs = [child for child in tree.children(head) if verb_tag(tree.words[child]) in ("VB", *FINITE_TAGS)]
    return bool(
        tree.children(head, "case", "cop", "mark", "nsubj")
        or set(verbs).difference(tree.children(head, "acl", "compound", "amod"))
        or (tree.words[head].xpos == "PRP" and tree.children(head, "nmod", "acl", "amod"))
        or (last != head and clause.form(last) in ("just", "only", "even", "right"))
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
    edges = {clause.subject.span.start, clause.end}
    start = clause.subject.span.start
    follows_heading = words[start].form in ("We", "He", "She", "They", "The") and clause.form(start - 1).isalpha()
    is_shouted = words[clause.verb].form.isupper() and any(word.form.islower() for word in words)
    return (
        words[clause.verb].form.istitle()
        or (is_shouted and words[clause.subject.head].form.isupper() and not clause.is_pronoun(clause.subject.head))
        or (follows_heading and words[start - 1].upos in ("NOUN", "PROPN"))
        or any(seam in edges and clause.form(seam).isalpha() and clause.form(seam - 1).isalpha() for seam in seams)
    )


def _runs_into_addressee(clause: Clause) -> bool:
    """*Lee I like figs*, and *Lee, Kim and I like figs*, where Lee may be the reader."""
    subject = clause.subject
    names = [index for head in clause.dependents("vocative") for index in clause.tree.subtree(head)]
    if any(index in (subject.span.start - 1, clause.end) and clause.form(index).isalpha() for index in names):
        return True
    opens_with_name = subject.head == 0 and clause.tree.words[0].upos == "PROPN" and clause.form(1) == ","
    return opens_with_name and "i" in clause.forms(subject.span)
