"""Find the parts of an active clause: its verb, and the phrases that a passive moves."""

from collections.abc import Iterable
from dataclasses import dataclass

from sprl.data.inflection import may_name_person, verb_forms, verb_tag, word_set
from sprl.data.passives import lexicon
from sprl.data.trees import Tree

LONGEST_RETAINED_OBJECT = 10  # words

FINITE_TAGS = ("VBD", "VBP", "VBZ", "MD")
QUOTES = word_set("\" “ ” `` '' ‘ ’ ` '")
_RELATIVE_PRONOUNS = word_set("that which who whom")
_BRACKETS = word_set("( ) [ ] { } < > -LRB- -RRB- -LCB- -RCB-")


class NoPassive(Exception):
    """The clause has no passive, or none that is safe. `reason` is one of a few fixed phrases."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


@dataclass(frozen=True, slots=True)
class Phrase:
    head: int
    span: range  # without the commas and stops at its edges
    ends_in_aside: bool  # "Kim, a doctor": it needs a closing comma wherever the sentence goes on
    late_quote: int | None  # its closing quotation mark, where a comma or a stop comes first


@dataclass(frozen=True)
class Clause:
    tree: Tree
    verb: int
    subject: Phrase
    promoted: Phrase  # the object that becomes the subject
    retained: Phrase | None  # the other object of a ditransitive

    @property
    def lemma(self) -> str:
        return self.tree.words[self.verb].lemma.lower()

    @property
    def objects(self) -> list[Phrase]:
        """In sentence order, so that the direct object is last."""
        return sorted(filter(None, (self.promoted, self.retained)), key=lambda phrase: phrase.head)

    @property
    def end(self) -> int:
        """The first place after the verb and its objects."""
        return max(self.verb + 1, self.objects[-1].span.stop)

    @property
    def is_object_relative(self) -> bool:
        """As in *the fig that Kim ate*, which becomes *the fig that was eaten by Kim*."""
        return self.promoted.head < self.verb

    @property
    def is_nonfinite(self) -> bool:
        """*For Kim to eat it* or *with Kim eating it*, whose subject is in the object's case."""
        word = self.tree.words[self.verb]
        shape = self.form(self.subject.span.start - 1), [self.form(index) for index in self.middle], verb_tag(word)
        return word.relation == "advcl" and shape in (("for", ["to"], "VB"), ("with", [], "VBG"))

    @property
    def referent(self) -> int:
        """The word that says what the new subject is: its own head, or a relative pronoun's antecedent."""
        return self.tree.words[self.verb].head if self.is_object_relative else self.promoted.head

    @property
    def theme(self) -> int:
        """The same for the direct object."""
        return self.objects[-1].head if self.retained else self.referent

    @property
    def middle(self) -> range:
        """The auxiliaries, adverbs and asides between the subject and the verb."""
        return range(self.subject.span.stop, self.verb)

    @property
    def is_subject_relative(self) -> bool:
        """As in *the dog that bit Kim*, which becomes *the dog by which Kim was bitten*."""
        words = self.tree.words
        if words[self.verb].relation != "acl:relcl" or len(self.subject.span) > 1:
            return False
        opening = next(index for index in self.tree.subtree(self.verb) if words[index].relation != "punct")
        return opening == self.subject.head and self.form(opening) in ("who", "which", "that")

    @property
    def agent_pronoun(self) -> str | None:
        """What a subject relative pronoun is after *by*. None for a *that* which may be a person or a thing."""
        if self.form(self.subject.head) != "that":
            return "whom" if self.form(self.subject.head) == "who" else "which"
        antecedent = self.tree.words[self.tree.words[self.verb].head]
        if antecedent.form.lower() in ("someone", "somebody", "anyone", "anybody", "everyone", "people"):
            return "whom"
        may_be_person = antecedent.upos != "NOUN" or may_name_person(antecedent.lemma)
        return None if may_be_person else "which"

    @property
    def bare_infinitive(self) -> tuple[int, int] | None:
        """The first word and the head of a complement that gains a *to*: *made Kim laugh*, *was made to laugh*."""
        start = self.promoted.span.stop
        for head in self.dependents("xcomp") if self.lemma in ("make", "see", "hear", "help") else []:
            opens = start in (head, *self.tree.children(head, "cop", "aux"))
            if opens and verb_tag(self.tree.words[start]) == "VB":
                return start, head
        return None

    def has_subject(self, head: int) -> bool:
        return bool(self.tree.children(head, "nsubj", "csubj", "expl"))

    def dependents(self, *relations: str) -> list[int]:
        return self.tree.children(self.verb, *relations)

    def form(self, index: int) -> str:
        """A word in lower case. Empty past either end of the sentence."""
        return self.tree.words[index].form.lower() if 0 <= index < len(self.tree.words) else ""

    def lemma_of(self, index: int) -> str:
        return self.tree.words[index].lemma.lower()

    def is_pronoun(self, index: int) -> bool:
        return self.form(index) in lexicon.PERSONAL_PRONOUNS

    def forms(self, indices: Iterable[int]) -> set[str]:
        return {self.form(index) for index in indices}

    def forms_under(self, head: int, *relations: str) -> set[str]:
        return self.forms(self.tree.children(head, *relations))


def read_clause(tree: Tree, verb: int) -> Clause:
    word = tree.words[verb]
    lemma = word.lemma.lower()
    if word.upos != "VERB" or tree.children(verb, "cop"):
        raise NoPassive("not a main verb")
    if tree.children(verb, "nsubj:pass", "csubj:pass", "aux:pass"):
        raise NoPassive("already passive")
    objects = tree.children(verb, "obj", "iobj")
    if not objects:
        raise NoPassive("no object")
    particles = [tree.words[index].form.lower() for index in tree.children(verb, "compound:prt")]
    if lemma in lexicon.NO_PASSIVE and not any(f"{lemma}_{one}" in lexicon.PHRASAL_PASSIVE for one in particles):
        raise NoPassive("verb has no passive")
    subjects = tree.children(verb, "nsubj")
    if not subjects:
        raise NoPassive("shared subject" if word.relation == "conj" else "no nominal subject")
    if len(subjects) > 1 or len(objects) > 2 or tree.children(verb, "expl"):
        raise NoPassive("irregular clause")
    if not any(word.form.lower() in forms for forms in verb_forms(lemma).values()):
        raise NoPassive("misspelt or unknown verb")
    is_relative = word.relation == "acl:relcl" and tree.words[objects[0]].form.lower() in _RELATIVE_PRONOUNS
    if objects[0] < verb and not (is_relative and word.head < objects[-1] == objects[0] < subjects[0]):
        raise NoPassive("extraction")
    if subjects[0] > verb:
        raise NoPassive("question or inversion")

    subject, *phrases = (_read_phrase(tree, head, verb) for head in (*subjects, *objects))
    if len(phrases) == 1:
        return Clause(tree, verb, subject, phrases[0], None)
    recipient, theme = phrases
    if tree.words[recipient.head].relation == "iobj":
        has_clause = any(verb_tag(tree.words[index]) in FINITE_TAGS for index in theme.span)
        is_heavy = has_clause or len(theme.span) > LONGEST_RETAINED_OBJECT  # a by-phrase after it would be lost
        if lemma in lexicon.PROMOTES_RECIPIENT and not is_heavy:
            return Clause(tree, verb, subject, recipient, theme)
        if lemma in lexicon.RECIPIENT_PREPOSITION:
            return Clause(tree, verb, subject, theme, recipient)
    raise NoPassive("double object")


def _read_phrase(tree: Tree, head: int, verb: int) -> Phrase:
    """Treebanks attach punctuation in different ways, so a phrase's own marks are found from the text."""
    words = tree.words
    content = [index for index in tree.subtree(head) if words[index].relation != "punct"]
    start, stop = content[0], content[-1] + 1
    if any(words[index].relation != "punct" for index in set(range(start, stop)).difference(content)):
        raise NoPassive("split phrase")

    def is_mark(index: int, marks: frozenset[str]) -> bool:
        return 0 <= index < len(words) and words[index].relation == "punct" and words[index].form in marks

    def unbalanced(marks: frozenset[str]) -> bool:
        return sum(is_mark(index, marks) for index in range(start, stop)) % 2 == 1

    last = stop - 1
    for marks in (QUOTES, _BRACKETS, QUOTES):
        if unbalanced(marks) and is_mark(stop, marks):
            stop += 1
        elif is_mark(start - 1, marks) and (unbalanced(marks) or is_mark(stop, marks)):
            start, stop = start - 1, stop + (not unbalanced(marks))
    if head > verb and not unbalanced(QUOTES) and is_mark(start - 1, QUOTES):
        start -= 1  # between a verb and its object, a quotation mark can only open the object
    is_late = unbalanced(QUOTES) and is_mark(stop, word_set(", .")) and is_mark(stop + 1, QUOTES)
    if unbalanced(_BRACKETS) or (unbalanced(QUOTES) and not is_late):
        raise NoPassive("punctuation in the way")

    # Walk up from the last word: is it inside something that a comma opened?
    ends_in_aside = False
    while last != head:
        first = next(index for index in tree.subtree(last) if words[index].relation != "punct")
        ends_list = words[last].relation in ("conj", "cc") and words[first].form != "not"
        if first > head and words[first - 1].form == "," and not ends_list:
            ends_in_aside = True
        last = words[last].head
    ends_in_aside |= any(words[n].form == "," and _opens_aside(tree, n + 1, stop) for n in range(head, stop - 1))
    return Phrase(head, range(start, stop), ends_in_aside, stop + 1 if is_late else None)


def _opens_aside(tree: Tree, start: int, stop: int) -> bool:
    """*, in which* and *, not* open one whatever the tree says."""
    opening = [word.form.lower() for word in tree.words[start:stop][:2]]
    return opening[0] == "not" or (tree.words[start].upos == "ADP" and opening[-1] in ("which", "whom"))
