"""A word's hidden states in its sentence, at every layer of any Hugging Face model."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import embedding_bag
from transformers import PreTrainedModel, PreTrainedTokenizerBase

from sprl.data.example import Sentence
from sprl.data.verbs_contexts import Context
from sprl.errors import SprlError
from sprl.models.batching import map_batches, pad
from sprl.models.heads import ARCHITECTURES, DECODERS
from sprl.models.loading import frozen
from sprl.models.packing import max_tokens, pack, run_packed
from sprl.models.tokens import Tokens, tokenize, with_start_token


def embed(
    model: PreTrainedModel, tokenizer: PreTrainedTokenizerBase, contexts: Sequence[Context], start_token: bool = False
) -> np.ndarray:
    """(contexts, 1 + layers, width): the mean over each word's tokens of Hugging Face's `hidden_states`.

    A decoder's first token is an attention sink, whose state is many times larger than any other and much the same
    whatever the word. With `start_token`, the tokenizer's start token goes before a word that would stand there.
    """
    tokens = tokenize(tokenizer, [context.sentence for context in contexts])
    if start_token:
        tokens = [_shielded(t, context.index, tokenizer) for t, context in zip(tokens, contexts, strict=True)]

    # Words of one sentence share a pass.
    sharing: dict[tuple[Sentence, int], list[int]] = defaultdict(list)
    for number, (context, its_tokens) in enumerate(zip(contexts, tokens, strict=True)):
        sharing[context.sentence, len(its_tokens)].append(number)
    groups = list(sharing.values())
    pieces = [_pieces(its_tokens, context) for its_tokens, context in zip(tokens, contexts, strict=True)]
    inputs = [_needed(model, tokens[group[0]], max(pieces[number][-1] for number in group)) for group in groups]
    embedded = np.empty(0, np.float32)

    def work(batch: list[int]) -> list[None]:
        nonlocal embedded
        layers, starts = _hidden_states(model, tokenizer, [inputs[row] for row in batch])
        placed = [(number, start) for row, start in zip(batch, starts, strict=True) for number in groups[row]]
        means = _means(layers, [[start + piece for piece in pieces[number]] for number, start in placed])
        if not embedded.size:
            embedded = np.empty((len(contexts), *means.shape[1:]), np.float32)
        embedded[[number for number, _ in placed]] = means
        return [None] * len(batch)

    with frozen(model):
        map_batches(work, inputs, "Embedding words")
    if not np.isfinite(embedded).all():
        raise SprlError("The model's hidden states are not all finite numbers. Did its training diverge?")
    return embedded


def _shielded(tokens: Tokens, word: int, tokenizer: PreTrainedTokenizerBase) -> Tokens:
    return with_start_token(tokenizer, tokens) if tokens.words[:1] == [word] else tokens


def _pieces(tokens: Tokens, context: Context) -> list[int]:
    if not (positions := tokens.of([context.index])):
        raise SprlError(f"This model's tokenizer gives no token of its own to the word in: {context.marked}")
    return positions


def _needed(model: PreTrainedModel, tokens: Tokens, last_read: int) -> Tokens:
    """The tokens that can affect the ones read: in a decoder, none that come later."""
    config = model.config
    if config.model_type in DECODERS and getattr(config, "is_causal", True):
        tokens = Tokens(tokens.ids[: last_read + 1], tokens.words[: last_read + 1])
    if getattr(config, "max_position_embeddings", 0) > 0 and len(tokens) > (limit := max_tokens(config)):
        raise SprlError(f"A sentence has {len(tokens)} tokens, and this model reads at most {limit}. Shorten it.")
    return tokens


def _hidden_states(
    model: PreTrainedModel, tokenizer: PreTrainedTokenizerBase, tokens: Sequence[Tokens]
) -> tuple[list[Tensor], list[int]]:
    """Each layer as (tokens, width), and the row at which each sentence starts."""
    if model.config.model_type in ARCHITECTURES:
        packed = pack(tokens, model.device)
        output, starts = run_packed(model, packed, output_hidden_states=True), packed.first.tolist()
    else:  # an architecture that ignored the packed attention would silently mix sentences
        ids, mask = pad(tokens, tokenizer.pad_token_id or 0, model.device)
        body = model.get_encoder() if model.config.is_encoder_decoder else model.base_model
        output = body(input_ids=ids, attention_mask=mask, output_hidden_states=True)
        starts = list(range(0, ids.numel(), ids.shape[1]))
    return [layer.flatten(0, 1) for layer in output.hidden_states], starts


def _means(layers: Sequence[Tensor], bags: Sequence[list[int]]) -> np.ndarray:
    """(bags, layers, width): the mean of each bag's rows."""
    device = layers[0].device
    rows = torch.tensor([row for bag in bags for row in bag], device=device)
    offsets = torch.tensor([0, *map(len, bags[:-1])], device=device).cumsum(0)
    return torch.stack([embedding_bag(rows, layer.float(), offsets) for layer in layers], dim=1).cpu().numpy()
