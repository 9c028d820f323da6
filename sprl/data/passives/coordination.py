"""Later verbs that lean on the clause's subject, which a passive takes from them."""

from sprl.data.inflection import verb_tag, word_set
from sprl.data.passives.clause import Clause, NoPassive

_PRONOUNS = word_set("i we you he she they")
_LINKING_ADVERBS = word_set("so yet then thus therefore plus now instead still")
FINITE_TAGS = ("VBD", "VBP", "VBZ", "MD")


def find_repeated_subject(clause: Clause) -> tuple[int, int] | None:
    """Where the subject must be said again, and the word it then depends on. None if nothing shares it.

    Only a pronoun can be repeated without adding content: *I paid it and left* gives *It was paid by me and I left*.
    """
    tree, words = clause.tree, clause.tree.words
    conjuncts = clause.dependents("conj")
    if words[clause.verb].relation == "conj":
        conjuncts += [later for later in tree.children(words[clause.verb].head, "conj") if later > clause.verb]
    loose = clause.dependents("parataxis") + tree.children(clause.objects[-1].head, "conj")
    if any(n > clause.verb and verb_tag(words[n]) in FINITE_TAGS and not clause.has_subject(n) for n in loose):
        raise NoPassive("shared subject")
    if not conjuncts:
        return None

    conjunct = min(conjuncts)
    first_verb = min([conjunct, *tree.children(conjunct, "aux", "cop")])
    is_finite = verb_tag(words[first_verb]) in FINITE_TAGS
    if clause.has_subject(conjunct) and not clause.is_subject_relative:
        if clause.dependents("aux") and first_verb == conjunct and verb_tag(words[conjunct]) in ("VBG", "VBN"):
            raise NoPassive("shared subject")  # the auxiliary is shared
        return None

    place = first_verb
    while place - 1 in tree.children(conjunct, "advmod") and clause.form(place - 1) not in _LINKING_ADVERBS:
        place = tree.subtree(place - 1)[0]
    opening = next(index for index in tree.subtree(conjunct) if words[index].relation not in ("cc", "punct"))
    if (
        len(clause.subject.span) == 1
        and clause.form(clause.subject.head) in _PRONOUNS
        and opening > clause.objects[-1].head
        and clause.form(opening - 1) in ("and", "but", "&")
        and is_finite
        and (first_verb != conjunct or not clause.dependents("aux"))
    ):
        return place, conjunct
    raise NoPassive("shared subject")
