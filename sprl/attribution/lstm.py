"""GCD for LSTM language models. As with attention in GCD-T, the gates see everything and decide what passes."""

from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from sprl.attribution.batch import MEMORY, Batch, Indices
from sprl.attribution.engine import Decomposition
from sprl.attribution.precision import full_precision
from sprl.attribution.rules import Rule, find_rule
from sprl.attribution.steps import Affine, elementwise
from sprl.attribution.streams import Rows, Streams
from sprl.errors import SprlError


@dataclass(frozen=True)
class LstmLanguageModel:
    """The three modules of a language model whose logits are `decoder(lstm(embedding(ids)))`, from a zero state."""

    embedding: nn.Embedding
    lstm: nn.LSTM
    decoder: nn.Linear

    def __post_init__(self) -> None:
        if not isinstance(self.lstm, nn.LSTM) or self.lstm.bidirectional or self.lstm.proj_size:
            raise SprlError("GCD needs a torch.nn.LSTM that runs left to right and has no projection.")
        if (self.embedding.embedding_dim, self.decoder.in_features) != (self.lstm.input_size, self.lstm.hidden_size):
            raise SprlError("The embedding's and the decoder's sizes must be the LSTM's input and hidden sizes.")


def decompose_lstm(
    model: LstmLanguageModel,
    input_ids: Indices,
    focus: Tensor,
    attention_mask: Tensor | None = None,
    positions: Indices | None = None,
    outputs: Indices | None = None,
    rule: str | Rule = "shapley",
    *,
    memory: int = MEMORY,
) -> Decomposition:
    """`decompose` for an LSTM. To measure an initial state, put the words that set it up first, as a group."""
    if (rule := find_rule(rule)).splits_attention:
        raise SprlError("CD-T is a rule for attention, which an LSTM does not have.")
    weight, offset = Affine.of(model.decoder)
    dtype, device = torch.promote_types(weight.dtype, torch.float32), weight.device
    vocabulary = model.embedding.num_embeddings
    batch = Batch(input_ids, attention_mask, positions, outputs, vocabulary=vocabulary, n_outputs=len(weight))
    focus = batch.align(focus)
    size, groups, n = len(focus), focus.shape[1], batch.n_outputs
    shapes = (groups, n), (n,), (n,), (groups,)
    result = Decomposition(*(torch.zeros(size, *shape, dtype=dtype, device=device) for shape in shapes))
    width = max(model.lstm.hidden_size, model.lstm.input_size)
    per_sentence = dtype.itemsize * (groups + 2) * (width * (2 * model.lstm.num_layers + 12) + n)
    lengths = torch.tensor(batch.lengths)
    with full_precision(device):
        for length in set(batch.lengths):  # sentences of one length step together, with no padding
            for index in (lengths == length).nonzero()[:, 0].split(max(1, memory // per_sentence)):
                ids, *_, chosen = batch.select(index)
                words = model.embedding.weight[ids].to(dtype)
                total, parts, bias, result.growth[index] = _run(model.lstm, words, focus[index].to(device), rule)
                picked = slice(None) if chosen is None else chosen
                to_logits, shift = weight[picked].to(dtype).mT, 0.0 if offset is None else offset[picked].to(dtype)
                result.focus[index] = parts @ to_logits
                result.bias[index] = (bias[:, None] @ to_logits)[:, 0] + shift
                result.logits[index] = (total[:, None] @ to_logits)[:, 0] + shift
    return result


def _run(lstm: nn.LSTM, words: Tensor, focus: Tensor, rule: Rule) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """The top layer's last state, its focus (sentences, groups, width) and bias streams, and the growth."""
    (size, groups, _), width = focus.shape, lstm.hidden_size
    rows = Rows.at(torch.zeros(size, dtype=torch.long), torch.ones(size, groups, dtype=torch.bool), words.device)
    candidate = slice(2 * width, 3 * width)  # PyTorch's order is input, forget, candidate, output
    zero = words.new_zeros(size, width)
    nothing = Streams(words.new_zeros(size * groups, width), zero, rows, rows)
    states = [(zero, zero, nothing, nothing)] * lstm.num_layers
    weights = [
        (
            torch.cat([*w[:2]], dim=1).to(words),
            w[2].to(words) + w[3].to(words) if lstm.bias else words.new_zeros(4 * width),
        )
        for w in lstm.all_weights
    ]
    growth = words.new_zeros(size * groups)

    def gate(opening: Tensor, s: Streams) -> Streams:
        return s.to(s.spread(opening) * s.focus, opening * s.bias)

    for step, x in enumerate(words.unbind(1)):
        carried = focus[:, :, step].flatten() != rule.ablates
        s = nothing.to(nothing.spread(x) * carried[:, None], torch.zeros_like(x))
        for layer, (weight, bias) in enumerate(weights):
            h, c, h_streams, c_streams = states[layer]
            opening_in, forget, proposal, opening_out = F.linear(torch.cat([x, h], 1), weight, bias).chunk(4, dim=1)
            opening_in, forget, opening_out = opening_in.sigmoid(), forget.sigmoid(), opening_out.sigmoid()
            w, b = weight[candidate], bias[candidate]
            s = s.to(
                F.linear(torch.cat([s.focus, h_streams.focus], 1), w, b if rule.ablates else None),
                F.linear(torch.cat([s.bias, h_streams.bias], 1), w, b),
            )
            new = elementwise(torch.tanh, proposal)
            kept, added = gate(forget, c_streams), gate(opening_in, rule.activation(new, s))
            c, c_streams = forget * c + opening_in * new.fx, s.to(kept.focus + added.focus, kept.bias + added.bias)
            squashed = elementwise(torch.tanh, c)
            x, s = opening_out * squashed.fx, gate(opening_out, rule.activation(squashed, c_streams))
            states[layer] = x, c, s, c_streams
            parts = s.spread(x) - s.focus if rule.ablates else s.focus
            growth = growth.fmax(parts.norm(dim=1) / s.spread(x.norm(dim=1)))
    return x, parts.view(size, groups, width), s.bias, growth.view(size, groups)
