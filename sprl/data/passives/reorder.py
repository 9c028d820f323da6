"""Put the passive's words in order, with their case, capitals and commas."""

from collections.abc import Callable, Iterable

from sprl.data.inflection import is_common_word, object_case, subject_case
from sprl.data.passives import lexicon
from sprl.data.passives.clause import QUOTES, Clause, Phrase
from sprl.data.passives.coordination import find_repeated_subject
from sprl.data.passives.draft import Passive, Slot, finish
from sprl.data.passives.placement import place_of_agent
from sprl.data.passives.verb_group import passive_verb_group
from sprl.data.trees import Word


def reorder(clause: Clause) -> Passive:
    tree, subject, promoted, retained = clause.tree, clause.subject, clause.promoted, clause.retained
    repeated_subject = find_repeated_subject(clause)

    middle = _slots(clause, clause.middle)
    if middle and middle[0].word.form == "," and (subject.ends_in_aside or len(middle) == 1):
        is_shared = sum(slot.word.form == "," for slot in middle) == 2  # it also opens a second aside
        middle = middle if is_shared else middle[1:]
    verb_group = passive_verb_group(clause, middle)

    case, case_name = (object_case, "Acc") if clause.is_nonfinite else (subject_case, "Nom")
    new_subject = _recase(clause, promoted, case, case_name, "nsubj:pass")
    agent = _recase(clause, subject, object_case, "Acc", "obl:agent")
    _move_capital(clause, agent, new_subject)
    by_phrase = [_preposition("by", subject.head), *agent]

    agent_place = place_of_agent(clause)
    complements = [
        slot for slot in _slots(clause, range(clause.verb + 1, agent_place)) if slot.source not in promoted.span
    ]
    if retained and retained.head < promoted.head:
        complements[retained.head - clause.verb - 1].change(relation="obl")
        place = retained.span.start - clause.verb - 1
        complements.insert(place, _preposition(lexicon.RECIPIENT_PREPOSITION[clause.lemma], retained.head))
        complements.sort(key=lambda slot: slot.word.relation != "compound:prt" or slot.word.head != clause.verb)

    rest = _slots(clause, (index for index in range(agent_place, len(tree.words)) if index != promoted.late_quote))
    if promoted.ends_in_aside and promoted.span.stop == agent_place and _goes_on_after_comma(clause):
        rest = rest[1:]
    if (infinitive := clause.bare_infinitive) is not None:
        _insert(rest, infinitive[0], Slot(Word("to", "to", "PART", "TO", infinitive[1], "mark")))
    for place, word in repeated_subject:
        _insert(rest, place, Slot(word))

    passive = [*new_subject, *_closing_comma(promoted, verb_group), *verb_group, *complements]
    if clause.is_subject_relative:
        agent[0].change(form=clause.agent_pronoun)
        passive = [*by_phrase, *passive]
    else:
        passive += [*by_phrase, *_closing_comma(subject, rest)]
    if all(tree.words[index].form.isupper() for index in (subject.head, clause.verb, promoted.head)):
        for slot in passive:
            slot.change(form=slot.word.form.upper())
    return finish(tree, [*_slots(clause, range(min(subject.span.start, promoted.span.start))), *passive, *rest])


def _slots(clause: Clause, indices: Iterable[int]) -> list[Slot]:
    return [Slot(clause.tree.words[index], index) for index in indices]


def _insert(slots: list[Slot], before: int, new: Slot) -> None:
    slots.insert([slot.source for slot in slots].index(before), new)


def _preposition(form: str, head: int) -> Slot:
    return Slot(Word(form, form, "ADP", "IN", head, "case"))


def _closing_comma(phrase: Phrase, following: list[Slot]) -> list[Slot]:
    if phrase.ends_in_aside and following and following[0].word.relation != "punct":
        return [Slot(Word(",", ",", "PUNCT", ",", phrase.head, "punct"))]
    return []


def _goes_on_after_comma(clause: Clause) -> bool:
    """Whether the comma after the object only closed its aside, so that it leaves with the object."""
    tree, comma = clause.tree, clause.promoted.span.stop
    starts = {
        next(index for index in tree.subtree(child) if tree.words[index].relation != "punct")
        for child in clause.dependents("obl", "nmod", "xcomp", "ccomp", "advcl")
        if tree.words[child].base_relation != "advcl" or not clause.has_subject(child)
    }
    return clause.form(comma) == "," and (clause.promoted.late_quote or comma) + 1 in starts


def _recase(clause: Clause, phrase: Phrase, case: Callable[[str], str], name: str, relation: str) -> list[Slot]:
    slots = _slots(clause, [*phrase.span, phrase.late_quote] if phrase.late_quote else phrase.span)
    for index in (phrase.head, *clause.tree.children(phrase.head, "conj")):
        slot = slots[index - phrase.span.start]
        if slot.word.upos == "PRON" and case(slot.word.form) != slot.word.form:
            slot.change(form=case(slot.word.form), feats={**slot.word.feats, "Case": name})
    slots[phrase.head - phrase.span.start].change(relation=relation)
    return slots


def _move_capital(clause: Clause, agent: list[Slot], new_subject: list[Slot]) -> None:
    """Hand the capital of a sentence or a quotation to the word that now opens it."""
    words, start = clause.tree.words, clause.subject.span.start
    old, new = (next(slot for slot in slots if slot.word.relation != "punct") for slots in (agent, new_subject))
    opens_sentence = not any(character.isalpha() for word in words[:start] for character in word.form)
    follows_mark = not clause.form(start - 1)[-1:].isalnum()
    if _keeps_capital(old.word) or clause.form(clause.subject.head) == "i":
        # A name's capital says nothing about its place, so the punctuation must.
        is_quoted = clause.form(start - 1) in QUOTES and sum(word.form in QUOTES for word in words[:start]) % 2 == 1
        opens = (is_quoted and clause.form(start - 2) in (",", ":")) or clause.form(start - 1) in (".", "!", "?")
    else:
        opens = follows_mark and words[old.source or 0].form[0].isupper()
        if opens_sentence or follows_mark or old.word.upos != "NOUN":
            old.change(form=old.word.form.lower())
    if (opens_sentence or opens) and new.word.form.islower():
        new.change(form=new.word.form[0].upper() + new.word.form[1:])


def _keeps_capital(word: Word) -> bool:
    if word.upos in ("DET", "PRON", "ADP", "NUM"):
        return word.form == "I" or (word.upos == "NUM" and not word.form.isalpha())
    if word.upos == "PROPN" or word.xpos.startswith("NNP") or not word.form[1:].islower():
        return True
    # Adjectives made from names are not in the dictionary: *Israeli*, *Victorian*.
    return word.upos == "ADJ" and (word.lemma[:1].isupper() or not is_common_word(word.form.split("-")[0]))
