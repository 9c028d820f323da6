import random

import pytest

from sprl.data.phrases import example_from_phrases, split_words
from sprl.data.spacing import natural
from sprl.data.targets import named_pairs
from sprl.errors import SprlError


@pytest.mark.parametrize(
    ("text", "treebank"),
    [
        ("Kim didn't leave.", "Kim did n't leave ."),
        ("I'm sure O'Brien's dog can't, and cannot...", "I 'm sure O'Brien 's dog ca n't , and can not ..."),
        (
            "Dr. Lee (of the U.S.) shouldn’t’ve paid $1,000.50!",
            "Dr. Lee ( of the U.S. ) should n’t ’ve paid $ 1,000.50 !",
        ),
    ],
)
def test_words_are_a_treebanks(text, treebank):
    assert split_words(text) == natural(treebank.split())
    assert split_words(text).text == text


def test_text_that_was_already_tokenized_is_closed_up():
    assert split_words("Kim ( a vet ) did n't leave .") == split_words("Kim (a vet) didn't leave.")


@pytest.mark.parametrize("text", ["Kim - a vet - can not go", 'She said " no " to a <b> c', "It is .5 or so :)"])
def test_other_spacing_is_kept(text):
    assert split_words(text).text == text


def test_no_character_is_lost():
    rng = random.Random(0)
    for _ in range(500):
        text = "".join(rng.choices([*"ab1 .,'’\"-$Ω犬\n\u00a0", "n't", "'s", "🐕", "can", "not"], k=12))
        assert "".join(split_words(text).words) == "".join(text.split())


@pytest.mark.parametrize(
    ("arguments", "predicate", "argument"),
    [
        (("The cattle saw a cat", "saw", "cat"), [2], [4]),
        (("I'm leaving.", "leaving", "I"), [2], [0]),
        (("Kim didn't leave.", "leave", "Kim"), [3], [0]),
        (("The dog bit the dog", "bit", "dog", None, 16), [2], [4]),
        (("  The  dog bit the dog", "bit", "dog", "NA", "7.0"), [2], [1]),
        (("The dog bit the dog", "bit", "the dog", None, 0), [2], [0, 1]),
        (("The dog ran", "RAN", "the  dog"), [2], [0, 1]),
        (("Kim’s cafe\u0301 shut", "shut", "Kim's café"), [3], [0, 1, 2]),
        (("Those who left left", "left", "Those who left"), [3], [0, 1, 2]),
        (("The 👩‍👩‍👧 ran", "ran", "👩‍👩‍👧"), [2], [1]),
    ],
)
def test_phrases_become_word_indices(arguments, predicate, argument):
    example = example_from_phrases(*arguments)
    assert (list(example.predicate), list(example.argument)) == (predicate, argument)
    assert example.roles == {"ARG": tuple(argument), "MOD": (), "PRED": tuple(predicate), "OTHER": ()}


@pytest.mark.parametrize(
    ("arguments", "words", "predicate", "argument"),
    [
        (("Thats a cat", "s", "That", 4, 0), "That s a cat", [1], [0]),
        (("i know im late", "late", "i", None, 7), "i know i m late", [4], [2]),
        (("its here, so take it", "s", "it", 2, 0), "it s here , so take it", [1], [0]),
        (("Kim chose 8 p.m.", "chose", "8 p.m", 4, "10.0"), "Kim chose 8 p.m .", [1], [2, 3]),
        (("Kim sold figs etc..", "sold", "figs etc.", 4, 9), "Kim sold figs etc . .", [1], [2, 3, 4]),
        (("Kim saw the Dr. today", "saw", "the Dr.", 4, 8), "Kim saw the Dr. today", [1], [2, 3]),
    ],
)
def test_an_offset_splits_a_word_where_a_treebank_does(arguments, words, predicate, argument):
    example = example_from_phrases(*arguments)
    assert (example.sentence.text, list(example.sentence.words)) == (arguments[0], words.split())
    assert (list(example.predicate), list(example.argument)) == (predicate, argument)


def test_a_word_split_for_one_argument_is_split_for_the_others():
    first, second = named_pairs("Ive seen Kim", "seen", ["I", "Kim"], argument_starts=[0, 9])
    assert first.sentence == second.sentence
    assert first.roles["OTHER"] == second.roles["ARG"] == (3,)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("The cattle ran", "ran", "cat", None, 4), "argument 'cat' is not in the sentence"),
        (("The cattle saw a cat", "saw", "cat", None, 4), "argument_start is 4, .* at 17"),
        (("The cats saw a cat", "saw", "cat", None, 4), "argument_start is 4, .* at 15"),
        (("They were sure we left", "left", "we", None, 5), "argument_start is 5, .* at 15"),
        (("At 3.5 she sold 3", "sold", "3", None, 3), "argument_start is 3, .* at 16"),
        (("The dog bit the dog", "bit", "dog"), r"2 times: at 4 \(The \[dog\] bit the\), at 16 .*argument_start"),
        (("The dog bit the dog", "bit", "dog", None, 5), "argument_start is 5, .* at 4 .* at 16"),
        (("The cattle ran", "ran", "cat"), "argument 'cat' is not in the sentence"),
        (("The dog ran", "ran", " "), "argument is empty"),
        (("", "ran", "dog"), "sentence is empty"),
        (("The dog ran", "ran", "dog ran"), "overlaps the predicate"),
        (("a " * 10_001, "a", "a"), "at most 10,000 words"),
    ],
)
def test_errors_name_the_place_and_the_cause(arguments, message):
    with pytest.raises(SprlError, match=f"^pairs.csv, row 3: .*{message}"):
        example_from_phrases(*arguments, where="pairs.csv, row 3")


@pytest.mark.parametrize("architecture", ["roberta", "gpt2", "bert"])
@pytest.mark.parametrize(
    ("text", "treebank", "argument"),
    [("Kim didn't leave.", "Kim did n't leave .", "Kim"), ("I'm to leave.", "I 'm to leave .", "I")],
)
def test_a_users_sentence_gets_a_treebanks_tokens(architecture, text, treebank, argument):
    from sprl.data.example import Example
    from sprl.models.tokens import ARGUMENT_MARKER, PREDICATE_MARKER, tokenize_marked
    from tests.tokenizers import tiny_tokenizer

    tokenizer = tiny_tokenizer(architecture)
    tokenizer.add_tokens([PREDICATE_MARKER, ARGUMENT_MARKER], special_tokens=True)
    parsed = Example(natural(treebank.split()), range(3, 4), range(1), {})
    typed, expected = tokenize_marked(tokenizer, [example_from_phrases(text, "leave", argument), parsed])
    assert typed == expected
