import pytest
import torch

from sprl.data.example import Example
from sprl.data.spacing import natural
from sprl.errors import SprlError
from sprl.models.classifier import Classifier
from sprl.models.loading import load_model
from sprl.models.tokens import NO_WORD, tokenize


def example(text, predicate, argument):
    return Example(natural(text.split()), range(*predicate), range(*argument), {}, id="row 7")


@pytest.fixture(params=["roberta", "bert", "gpt2"])
def classifier(request, tiny_run):
    return Classifier.load(tiny_run(request.param))


def between(classifier, tokens, marker):
    start, stop = (i for i, id in enumerate(tokens.ids) if id == classifier.tokenizer.convert_tokens_to_ids(marker))
    return tokens.words[start + 1 : stop]


def test_markers_surround_their_words_and_change_no_other_token(classifier):
    [tokens] = classifier.encode([example("Ωmega 🐕 did n't leave .", (4, 5), (0, 2))])
    markers = classifier.tokenizer.convert_tokens_to_ids(["<|pred|>", "<|arg|>"])
    start = "<|endoftext|>" if classifier.model.config.model_type == "gpt2" else ""  # encoders add their own
    unmarked = classifier.tokenizer(f"{start}Ωmega 🐕 didn't leave.").input_ids
    assert [id for id in tokens.ids if id not in markers] == unmarked
    assert set(between(classifier, tokens, "<|arg|>")) == {0, 1}
    assert set(between(classifier, tokens, "<|pred|>")) == {4}
    assert between(classifier, tokens, "<|arg|>") == [word for word in tokens.words if word in (0, 1)]


def test_control_tokens_in_a_sentence_are_text(classifier):
    [tokens] = classifier.encode([example("Kim saw <s> [SEP] <|arg|> <|endoftext|> <|pad|>", (1, 2), (0, 1))])
    control = {id for id, token in classifier.tokenizer.added_tokens_decoder.items() if token.special}
    assert set(tokens.words) == {NO_WORD, *range(7)}
    assert all((id in control) == (word == NO_WORD) for id, word in zip(tokens.ids, tokens.words, strict=True))


def test_a_word_that_another_words_token_swallows_is_set_apart(classifier):
    sentence = type(natural(["a"]))(("Kim", "d", "og"), (False, True, False))
    assert tokenize(classifier.tokenizer, [sentence])[0].of([2]) == []
    [tokens] = classifier.encode([Example(sentence, range(1, 2), range(2, 3), {})])
    assert set(between(classifier, tokens, "<|arg|>")) == {2}


def test_long_sentences_and_invisible_arguments_are_errors_that_name_the_row(tiny_run):
    classifier = Classifier.load(tiny_run("bert"))
    with pytest.raises(SprlError, match=r"row 7: the sentence has 706 tokens .* at most 514"):
        classifier.encode([example("dog " * 700, (1, 2), (600, 601))])
    with pytest.raises(SprlError, match="row 7: the argument has no characters"):
        classifier.encode([example("Kim saw \u200b", (1, 2), (2, 3))])


def test_the_longest_sentence_allowed_does_run(classifier):
    limit = 512 if classifier.model.config.model_type == "roberta" else 514
    extra = len(classifier.encode([example("dog dog", (0, 1), (1, 2))])[0]) - 2
    [tokens] = classifier.encode([example("dog " * (limit - extra), (0, 1), (1, 2))])
    assert len(tokens) == limit and classifier.logits([tokens]).isfinite().all()


def test_markers_start_as_far_apart_as_other_words(classifier):
    rows = classifier.model.get_input_embeddings().weight
    first, second = rows[classifier.tokenizer.convert_tokens_to_ids(["<|pred|>", "<|arg|>"])]
    assert (first - second).norm() > 0.4 * torch.pdist(rows[10:60]).mean()


def test_a_model_without_the_head_asked_for_is_refused(pretrained, tiny_run):
    from transformers import AutoModelForSequenceClassification

    with pytest.raises(SprlError, match="no trained weights for classifier"):
        load_model(pretrained("roberta"), AutoModelForSequenceClassification)
    with pytest.raises(SprlError, match="not a run"):
        Classifier.load(pretrained("roberta"))
    with pytest.raises(SprlError, match="was trained for"):
        Classifier.new(str(tiny_run()), [f"property {number}" for number in range(10)])
