"""The one way from words to subword tokens."""

from bisect import bisect_right
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace

from transformers import PreTrainedTokenizerBase

from sprl.data.example import Example, Sentence
from sprl.errors import SprlError

NO_WORD = -1
PREDICATE_MARKER = "<|pred|>"
ARGUMENT_MARKER = "<|arg|>"


@dataclass(frozen=True, slots=True)
class Tokens:
    ids: list[int]
    words: list[int]  # the word in which each token starts; NO_WORD for markers and special tokens

    def __len__(self) -> int:
        return len(self.ids)

    def of(self, words: Container[int]) -> list[int]:
        """The positions of these words' tokens."""
        return [position for position, word in enumerate(self.words) if word in words]


def tokenize(tokenizer: PreTrainedTokenizerBase, sentences: Sequence[Sentence]) -> list[Tokens]:
    """Tokenize naturally spaced text, in which `<s>` or a marker's spelling is ordinary text."""
    if not sentences:
        return []
    encoded = tokenizer(
        [sentence.text for sentence in sentences],
        split_special_tokens=True,
        return_attention_mask=False,
        return_token_type_ids=False,
        verbose=False,
    )
    tokens = []
    for sentence, encoding in zip(sentences, encoded.encodings, strict=True):
        # A word's end is the next one's leading space, so it does not matter whether offsets include that space.
        ends = sentence.word_ends
        words = [
            NO_WORD if special else bisect_right(ends, start)
            for (start, _), special in zip(encoding.offsets, encoding.special_tokens_mask, strict=True)
        ]
        tokens.append(Tokens(encoding.ids, words))
    return tokens


def tokenize_marked(tokenizer: PreTrainedTokenizerBase, examples: Sequence[Example]) -> list[Tokens]:
    """Tokenize, then splice in marker ids: marker text in the string would change the tokens beside it."""
    markers = tokenizer.convert_tokens_to_ids([PREDICATE_MARKER, ARGUMENT_MARKER])
    marked = []
    for example, tokens in zip(examples, tokenize(tokenizer, [e.sentence for e in examples]), strict=True):
        spans = (example.predicate, example.argument)
        if not all(map(tokens.of, spans)):  # one token can swallow two words, as "lemme" does
            [tokens] = tokenize(tokenizer, [_set_apart(example.sentence, spans)])
        for span, marker, name in zip(spans, markers, ("predicate", "argument"), strict=True):
            if not (positions := tokens.of(span)):
                raise SprlError(f"{example.id}: the {name} has no characters that this model's tokenizer reads.")
            tokens = _surround(tokens, positions[0], positions[-1] + 1, marker)
        marked.append(with_start_token(tokenizer, tokens))
    return marked


def with_start_token(tokenizer: PreTrainedTokenizerBase, tokens: Tokens) -> Tokens:
    """Put the tokenizer's start token first, unless it has put a special token there itself.

    A decoder's first token is an attention sink: a word standing there would be credited with the sink's work.
    """
    start = tokenizer.eos_token_id if tokenizer.bos_token_id is None else tokenizer.bos_token_id
    if start is None or tokens.ids[:1] in ([start], [tokenizer.cls_token_id]):
        return tokens
    return Tokens([start, *tokens.ids], [NO_WORD, *tokens.words])


def _set_apart(sentence: Sentence, spans: Sequence[range]) -> Sentence:
    edges = {edge for span in spans for edge in (span.start, span.stop)} - {0}
    return replace(sentence, space_before=tuple(space or i in edges for i, space in enumerate(sentence.space_before)))


def _surround(tokens: Tokens, start: int, stop: int, marker: int) -> Tokens:
    def splice(values: list[int], value: int) -> list[int]:
        return [*values[:start], value, *values[start:stop], value, *values[stop:]]

    return Tokens(splice(tokens.ids, marker), splice(tokens.words, NO_WORD))
