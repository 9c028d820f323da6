"""Untagged text. A form that could be another part of speech, such as *walk*, counts only where its neighbours say."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import IO

import regex

from sprl.data.inflection import verb_forms, word_set
from sprl.data.phrases import split_words
from sprl.data.verbs_contexts import MAX_CHARACTERS, Context
from sprl.data.wrapping import ends_sentence, is_wrapped
from sprl.errors import SprlError

_LONGEST_LINE = 1 << 18  # characters read at once, so that a corpus on one line is streamed too

_STOP = r"""[.!?]["'”’)\]]{0,3}"""
_BETWEEN_SENTENCES = regex.compile(
    rf""" (?<={_STOP} )(?<!\b(?:Mrs?|Ms|Dr|Prof|St|vs|\p{{L}})\. )(?=["'“‘(\[]*\p{{Lu}})|(?<= [.!?]) """
)
_LETTERS = regex.compile(r"\p{L}+")
_TAGGED = regex.compile(r"^\d+(\t[^\t\n]*){9}$|(?:\S{1,40}[/_]\S{1,8} ){6}", regex.MULTILINE)

_DETERMINERS = word_set("a an the my your his its our their every each another no")
_PREPOSITIONS = word_set("of for in on at by with from about into without")
_SUBJECTS = word_set("i we you they he she it who")
_BEFORE_BARE_VERB = word_set("to will would can could shall should may might must 'll do does did ca wo please")
_BE = word_set("am is are was were be been being 'm 're")
_HAVE = word_set("have has had having 've")
_ADVERBS = word_set("not n't never also just really always still often even ever already actually only all")
_DEGREES = word_set("very too so quite rather more most less how")
_OBJECTS = word_set("a an the my your his her its our their me him us them it this these")


def lines_of(file: IO[str], path: Path) -> Iterator[str]:
    lines = iter(partial(file.readline, _LONGEST_LINE), "")
    opening = list(islice(lines, 20))
    if _TAGGED.search("".join(opening)[:5000]):
        raise SprlError(f"{path} has tags in its text. Give CoNLL-U the suffix .conllu, and strip other tags.")
    return chain(opening, lines)


def sentences_in(lines: Iterable[str]) -> Iterator[str]:
    """Whether a line is a sentence, a paragraph or part of a wrapped one."""
    pending, previous = "", ""
    for line in chain((" ".join(line.split()) for line in lines), [""]):
        goes_on = (line[:1].islower() and not ends_sentence(previous)) or (bool(line) and is_wrapped(previous))
        # In text without capitals, nothing but the line shows where a sentence ends.
        if goes_on and 0 < len(pending) < _LONGEST_LINE and not pending.islower():
            line, previous = f"{pending} {line}", line
        else:
            previous = line
            yield from filter(None, _BETWEEN_SENTENCES.split(pending))
        pending = line


def words_by_form(parts_of_speech: Mapping[str, str]) -> dict[str, list[str]]:
    """The listed words of which each spelling is a form."""
    import lemminflect

    words = defaultdict(list)
    for word, pos in parts_of_speech.items():
        inflects = pos in ("NOUN", "ADJ", "ADV")
        forms = verb_forms(word) if pos == "VERB" else lemminflect.getAllInflections(word, pos) if inflects else {}
        for form in {word, *chain.from_iterable(forms.values())}:
            words[form].append(word)
    return dict(words)


class Finder:
    def __init__(self, parts_of_speech: Mapping[str, str]) -> None:
        self.parts_of_speech, self.words = parts_of_speech, words_by_form(parts_of_speech)

    def in_lines(self, lines: Iterable[str]) -> Iterator[Context]:
        for text in sentences_in(lines):
            if len(text) > MAX_CHARACTERS or self.words.keys().isdisjoint(_LETTERS.findall(text.lower())):
                continue
            sentence = split_words(text)
            forms = [word.lower().replace("’", "'") for word in sentence.words]
            for index, form in enumerate(forms):
                for word in self.words.get(form, ()):
                    pos = self.parts_of_speech[word]
                    is_name = index > 0 and sentence.words[index].istitle()
                    if (not is_name or pos == "PROPN") and _fits(word, pos, forms, index):
                        yield Context(word, sentence, index)
                        break


@cache
def _dictionary(form: str) -> dict[str, tuple[str, ...]]:
    import lemminflect

    return lemminflect.getAllLemmas(form)


def _fits(word: str, pos: str, forms: Sequence[str], index: int) -> bool:
    before = next((form for form in reversed(forms[:index]) if form not in _ADVERBS), "")
    after = forms[index + 1] if index + 1 < len(forms) else ""
    is_certain = _dictionary(forms[index]).keys() <= {pos, "AUX"}
    if "-" in (before, after):
        return False
    if pos == "VERB":
        return _is_verb(word, forms[index], before, after, is_certain) and not _is_auxiliary(word, forms[index + 1 :])
    if pos == "NOUN":
        return is_certain or before in _DETERMINERS
    if pos == "ADJ":
        return is_certain or before in _DEGREES | _BE or (before in _DETERMINERS and "NOUN" in _dictionary(after))
    return is_certain or pos not in ("ADV", "PROPN")


def _is_verb(word: str, form: str, before: str, after: str, is_certain: bool) -> bool:
    tags = {tag for tag, spellings in verb_forms(word).items() if form in spellings} or {"VB"}
    if before in _DETERMINERS:  # a walk, the painted door
        return False
    if before in _BEFORE_BARE_VERB and form == word:
        return True
    if before in _BEFORE_BARE_VERB and len(_dictionary(form).get("VERB", ())) > 1:  # to found a school
        return False
    if before in _SUBJECTS and (before != "it" or form != word):
        return True
    if (before in _BE and "VBG" in tags) or (before in _HAVE and "VBN" in tags):
        return True
    if "VBG" in tags:  # the dictionary lacks many nouns in -ing
        return after in _OBJECTS
    return before not in _PREPOSITIONS and (is_certain or (after in _OBJECTS and "VBD" in tags))


def _is_auxiliary(word: str, later: Sequence[str]) -> bool:
    if word not in ("have", "do"):
        return False
    following = next((form for form in later if form not in _ADVERBS and not form.endswith("ly")), "")
    lemmas = _dictionary(following).get("VERB", ())
    tag = "VBN" if word == "have" else "VB"
    return following in _SUBJECTS - {"it"} or any(following in verb_forms(lemma).get(tag, ()) for lemma in lemmas)
