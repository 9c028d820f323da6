"""One-syllable words that English could have, but that neither look nor sound like a word it has."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import product

from spellchecker import SpellChecker

from sprl.errors import SprlError

_ONSETS = """b bl br ch cl cr d dr f fl fr g gl gr j k l m n p pl pr r s sc scr sh shr sk sl sm sn sp spl spr st str sw
t th thr tr tw v w y z"""
# Each has one usual pronunciation.
_RIMES = """ack act adge aft amp ance anch and ank ant arch ard arf arge ark arm arn arp art ash ask asp ast atch eck
ect edge eft eld elf elk elm elp elt elve emp ence ench end ent ept erge erm ern erve esh esk est etch ick ict idge ift
ilk ilt imp ince inch inge ink int irl irt ish isk isp ist itch ock odge oft olve omp ond onk orch ord orge ork orm orn
ort osh otch uck uct udge ulk ulp ult ump unch und unge unk unt urch urf urge urk url urn urt urve usk ust utch aid ail
aim ain aint each eal eam ean eave eech eed eek eel eem een eep eet eeze oach oad oak oal oam oan oast oat oid oil oin
oint oist ooch oof ool oom oon oop oost ouch oud ounce ound ount out abe ake ame ane ape ate ave aze ibe ike ime ine ipe
ite obe oke ope ude ume ab aff ag ang ax eb eff eg em ex ib iff ig im ob off og om ub uff ug um ung ade afe ide ife
ode oze ube uke une eef oove ooze oise ouse"""
# Openings that English spells otherwise or says in two ways, and syllables such as "throrm", which it avoids.
_UNLIKELY = re.compile(r"s?(c[eiy]|k[aou])|g[ei]|[^aeiou]+([lr])[aeiou]+\2")
_KNOWN_WORDS = 30_000  # the commonest, which a participant can be expected to know
_LEAST_WORDS = 5  # that must share each run of three letters

# Spellings of one sound, rewritten in order to one form. Capitals stand for sounds.
_SOUNDS = (
    (r"^[gkp]n", "n"), (r"^wr", "r"), (r"^wh", "w"), (r"mb$|mn$", "m"), (r"ph", "f"), (r"qu", "kw"), (r"x", "ks"),
    (r"(?<=[pkfh])ed$", "t"), (r"(?<=[aeiouy])([^aeiou]*[bglmnr])ed$", r"\1d"),
    (r"t?ch", "C"), (r"sh", "S"), (r"th", "T"), (r"c(?=[eiy])", "s"), (r"ck|c", "k"), (r"d?ge$", "je"),
    (r"[eiu]r(?![aeiouy])|ear(?=[^aeiouy])", "R"),
    (r"eigh|ai|ay|ei|a(?=[^aeiou]e$)", "A"), (r"ee|ea|ie|e(?=[^aeiou]e$)", "E"), (r"igh|[iy](?=[^aeiou]e$)", "I"),
    (r"oa|oe|o(?=[^aeiou]e$)|o(?=l[^aeiou])", "O"), (r"oo|ew|ue|ui|u(?=[^aeiou]e$)", "U"), (r"ow|ou", "W"),
    (r"oy", "oi"), (r"e$", ""), (r"z", "s"), (r"(.)\1", r"\1"),
)  # fmt: skip


def pseudo_words(seed: int, taken: Iterable[str] = ()) -> Iterator[str]:
    """Screened words in a seeded order. None is within one edit of an earlier one, or of a word in `taken`."""
    syllables = map("".join, product(_ONSETS.split(), _RIMES.split()))
    candidates = [word for word in syllables if not _UNLIKELY.match(word)]
    random.Random(seed).shuffle(candidates)
    used = set(taken)
    for word in candidates:
        if is_english_spelling(word) and not likeness(word) and not used & _dictionary().edit_distance_1(word):
            used.add(word)
            yield word
    raise SprlError("There are too few pseudo-words for so many sets. Give some of your own in the pseudo_ columns.")


def regular_forms(verb: str) -> tuple[str, str]:
    """The forms in -ed and -ing that a speaker gives a verb on first meeting it."""
    if re.fullmatch(r"(qu|[^aeiou])*[aeiou][^aeiouwxy]", verb):
        verb += verb[-1]
    past = re.sub(r"(?<=[^aeiou])y$", "i", verb).removesuffix("e") + "ed"
    return past, re.sub(r"(?<=[^aeio])e$", "", verb) + "ing"


def is_english_spelling(word: str) -> bool:
    """Whether known words have every transition from two letters to a third, the word's edges included."""
    return all(_trigram_counts()[trigram] >= _LEAST_WORDS for trigram in _trigrams(word))


def likeness(word: str) -> str:
    """A real word that this is, inflects to, misspells, sounds like or holds. Empty if there is none."""
    dictionary, known = _dictionary(), _known_words()
    inside = {word[start:stop] for start in range(len(word)) for stop in range(start + 4, len(word) + 1)}
    alike = (
        dictionary.known([word, *regular_forms(word)])
        or known & (inside | dictionary.edit_distance_1(word))
        or set(_words_by_sound().get(_sound(word), []))
    )
    return min(alike, default="")


def _sound(word: str) -> str:
    for spelling, sound in _SOUNDS:
        word = re.sub(spelling, sound, word)
    return word


def _trigrams(word: str) -> set[str]:
    return {f"^{word}$"[start : start + 3] for start in range(len(word))}


@cache
def _dictionary() -> SpellChecker:
    return SpellChecker(language="en")


@cache
def _known_words() -> frozenset[str]:
    counts = _dictionary().word_frequency.dictionary
    return frozenset(sorted(filter(str.isalpha, counts), key=lambda word: (-counts[word], word))[:_KNOWN_WORDS])


@cache
def _trigram_counts() -> Counter[str]:
    return Counter(trigram for word in _known_words() for trigram in _trigrams(word))


@cache
def _words_by_sound() -> dict[str, list[str]]:
    words: dict[str, list[str]] = {}
    for word in _dictionary():
        if len(re.findall("[aeiouy]+", word)) <= 2 and word.isalpha():  # one syllable and a silent e
            words.setdefault(_sound(word), []).append(word)
    return words
