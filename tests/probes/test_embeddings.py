import numpy as np
import pytest
import torch

from sprl.data.phrases import split_words
from sprl.data.verbs_contexts import Context
from sprl.errors import SprlError
from sprl.models.loading import load_model
from sprl.probes.embeddings import embed
from tests.tiny import ARCHITECTURES, tiny_model
from tests.tokenizers import tiny_tokenizer

# A word that occurs twice, starts its sentence, splits into pieces, or stands after an emoji or a special token.
CASES = [
    ("The dog bit the cat that bit Kim.", 2),
    ("The dog bit the cat that bit Kim.", 6),
    ("The dog bit the cat that bit Kim.", 0),
    ("Juggle!", 0),
    ("Kim didn't daydream, but the cat was refurbishing the whole of the old house by itself.", 9),
    ("The 🐕 <s> saw Kim", 5),
    ("Kim saw", 1),
]
CONTEXTS = [Context("word", split_words(text), index) for text, index in CASES]


def one_at_a_time(body, tokenizer, context, start=()):
    end = context.sentence.word_ends[context.index]
    encoded = tokenizer(context.sentence.text, split_special_tokens=True)
    first, stop = encoded.word_to_tokens(encoded.char_to_word(end - 1))
    pieces = slice(len(start) + first, len(start) + stop)
    with torch.no_grad():
        states = body(torch.tensor([[*start, *encoded.input_ids]]), output_hidden_states=True).hidden_states
    return torch.stack([layer[0, pieces].mean(0) for layer in states]).numpy()


def build(architecture, head="base", **settings):
    tokenizer = tiny_tokenizer(architecture)
    return tiny_model(architecture, head, vocab_size=len(tokenizer), **settings), tokenizer


@pytest.mark.parametrize(
    ("architecture", "head"),
    [*((name, "base") for name in ARCHITECTURES), ("bert", "lm"), ("gpt2", "lm"), ("roberta", "classifier")],
)
def test_embeddings_are_hugging_faces(architecture, head):
    model, tokenizer = build(architecture, head)
    expected = [one_at_a_time(model.base_model, tokenizer, context) for context in CONTEXTS]
    np.testing.assert_allclose(embed(model, tokenizer, CONTEXTS), expected, atol=1e-5, rtol=1e-5)


@pytest.mark.parametrize(("architecture", "settings"), [("mpnet", {}), ("bloom", {}), ("t5", {"d_ff": 24, "d_kv": 4})])
def test_architectures_that_cannot_be_packed_are_padded(architecture, settings):
    model, tokenizer = build(architecture, **settings)
    body = model.encoder if architecture == "t5" else model
    expected = [one_at_a_time(body, tokenizer, context) for context in CONTEXTS]
    np.testing.assert_allclose(embed(model, tokenizer, CONTEXTS), expected, atol=1e-5, rtol=1e-4)


def test_the_start_token_goes_only_before_a_word_that_would_be_the_first_token():
    model, tokenizer = build("gpt2")
    expected = [one_at_a_time(model, tokenizer, c, [tokenizer.bos_token_id] * (c.index == 0)) for c in CONTEXTS]
    np.testing.assert_allclose(embed(model, tokenizer, CONTEXTS, start_token=True), expected, atol=1e-5, rtol=1e-5)
    model, tokenizer = build("bert")
    np.testing.assert_array_equal(
        embed(model, tokenizer, CONTEXTS, start_token=True), embed(model, tokenizer, CONTEXTS)
    )


def test_many_batches_keep_the_order():
    model, tokenizer = build("roberta")
    contexts = [Context("saw", split_words("The dog saw " + f"{n} " * (n % 30)), 2) for n in range(150)]
    expected = [one_at_a_time(model, tokenizer, context) for context in contexts[::15]]
    np.testing.assert_allclose(embed(model, tokenizer, contexts)[::15], expected, atol=1e-5, rtol=1e-5)


def test_what_the_model_cannot_read_is_refused():
    model, tokenizer = build("bert")
    with pytest.raises(SprlError, match="at most 130"):
        embed(model, tokenizer, [Context("dog", split_words("dog " * 200), 3)])
    model.embeddings.LayerNorm.bias.data[0] = torch.nan
    with pytest.raises(SprlError, match="not all finite"):
        embed(model, tokenizer, CONTEXTS)


@pytest.mark.real
@pytest.mark.parametrize("name", ["google-bert/bert-base-uncased", "openai-community/gpt2"])
def test_real_embeddings_are_hugging_faces(name):
    model, tokenizer = load_model(name)
    expected = np.stack([one_at_a_time(model, tokenizer, context) for context in CONTEXTS])
    error = np.abs(embed(model, tokenizer, CONTEXTS) - expected).max(-1)
    assert (error <= 1e-5 * np.abs(expected).max(-1).clip(1)).all()  # GPT-2's values reach the thousands
