"""Other verbs that lean on the clause's subject or object, which a passive takes from them."""

from sprl.data.inflection import PLURAL, SINGULAR, agreement_of, verb_tag, word_set
from sprl.data.passives.clause import FINITE_TAGS, Clause, NoPassive
from sprl.data.trees import Word

_PRONOUNS = word_set("i we you he she they")
_LINKING_ADVERBS = word_set("so yet then thus therefore plus now instead still")
_NEEDS_OBJECT = word_set("say make take give find buy want like love need use put keep")


def find_repeated_subject(clause: Clause) -> list[tuple[int, Word]]:
    """The words that say the subject again for a verb that shares it, each with the place that it goes before.

    Only a pronoun adds no content: *I paid it and left* gives *It was paid by me and I left*.
    """
    tree, words = clause.tree, clause.tree.words
    if _shares_object(clause):
        raise NoPassive("shared object")
    if _has_loose_verb(clause):
        raise NoPassive("shared subject")
    conjuncts = clause.dependents("conj")
    if words[clause.verb].relation == "conj":
        conjuncts += [later for later in tree.children(words[clause.verb].head, "conj") if later > clause.verb]
    if not conjuncts:
        return []

    conjunct = min(conjuncts)
    first_verb = min([conjunct, *tree.children(conjunct, "aux", "cop")])
    opening = next(index for index in tree.subtree(conjunct) if words[index].relation not in ("cc", "punct"))
    if clause.has_subject(conjunct) and not clause.is_subject_relative:
        if clause.dependents("aux") and first_verb == conjunct and verb_tag(words[conjunct]) in ("VBG", "VBN"):
            raise NoPassive("shared subject")  # the auxiliary is shared
        if clause.form(opening) == clause.lemma_of(opening) == "like" and opening < conjunct:
            raise NoPassive("shared subject")  # the verb *like*, taken for the conjunction
        return []

    place = first_verb
    while place - 1 in tree.children(conjunct, "advmod") and clause.form(place - 1) not in _LINKING_ADVERBS:
        place = tree.subtree(place - 1)[0]
    is_listed = clause.form(opening - 1) == "," and len(conjuncts) > 1 and opening == place
    if (
        (pronoun := _pronoun_for_subject(clause))
        and opening >= clause.end
        and (is_listed or clause.form(opening - 1) in ("and", "but", "&"))
        and verb_tag(words[first_verb]) in FINITE_TAGS
        and (first_verb != conjunct or not clause.dependents("aux"))
        and not _lacks_object(clause, conjunct)
    ):
        link = [(opening, Word("and", "and", "CCONJ", "CC", conjunct, "cc"))] if is_listed else []
        return [*link, (place, Word(pronoun, pronoun.lower(), "PRON", "PRP", conjunct, "nsubj"))]
    raise NoPassive("shared subject")


def _pronoun_for_subject(clause: Clause) -> str | None:
    """The subject itself if it is a pronoun, or *they* where that can only mean the subject."""
    tree, subject = clause.tree, clause.subject
    if len(subject.span) == 1 and (form := clause.form(subject.head)) in _PRONOUNS:
        return "I" if form == "i" else form
    is_plural = agreement_of(tree, subject.head) == PLURAL and agreement_of(tree, clause.referent) not in (PLURAL, None)
    is_unfit = clause.forms(subject.span) & {"i", "we", "you", "us", "me", "no", "none", "few", "both", "or"}
    looks_plural = tree.words[clause.referent].upos == "PROPN" and clause.form(clause.referent).endswith("s")
    return "they" if is_plural and not (is_unfit or looks_plural) else None


def _lacks_object(clause: Clause, verb: int) -> bool:
    return clause.lemma_of(verb) in _NEEDS_OBJECT and not clause.tree.children(
        verb, "obj", "xcomp", "ccomp", "compound"
    )


def _shares_object(clause: Clause) -> bool:
    """*Kim bought and Lee ate the fig*."""
    word = clause.tree.words[clause.verb]
    return word.relation == "conj" and word.head == clause.subject.span.start - 2 and _lacks_object(clause, word.head)


def _has_loose_verb(clause: Clause) -> bool:
    """A later verb with no subject, which the tree joins to something else though the subject may be its own."""
    tree, words = clause.tree, clause.tree.words
    loose = clause.dependents("parataxis") + tree.children(clause.objects[-1].head, "conj")
    if words[clause.verb].relation == "ccomp":
        loose += [verb for verb in tree.children(words[clause.verb].head, "parataxis") if verb == clause.end + 1]
    for complement in clause.dependents("ccomp"):  # "They told me that it is late and want more"
        if any(agreement_of(tree, subject) == SINGULAR for subject in tree.children(complement, "nsubj")):
            loose += [verb for verb in tree.children(complement, "conj") if verb_tag(words[verb]) == "VBP"]
    return any(n > clause.verb and verb_tag(words[n]) in FINITE_TAGS and not clause.has_subject(n) for n in loose)
