import pytest
import torch
from torch import nn
from torch.testing import assert_close

from sprl.attribution import LstmLanguageModel, decompose_lstm
from sprl.errors import SprlError
from tests.attribution.plain import share, to_bias

IDS = torch.tensor([[3, 9, 4, 7, 5], [0, 0, 8, 2, 6], [1, 4, 4, 0, 0]])
MASK = IDS != 0
FOCUS = torch.eye(5, dtype=torch.bool).expand(3, -1, -1)


def language_model(**settings):
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        modules = nn.ModuleList([nn.Embedding(10, 4), nn.LSTM(4, 6, num_layers=2, **settings), nn.Linear(6, 10)])
        for parameter in modules.parameters():
            nn.init.normal_(parameter, std=0.7)
    return LstmLanguageModel(*modules.double())


@torch.no_grad()
def three_streams(model, ids, members, rule):
    x = model.embedding(ids)
    inputs = torch.stack([x, x * members[:, None], x * ~members[:, None], 0 * x], dim=1)
    for w_in, w_hidden, *biases in model.lstm.all_weights:
        h, c, states = torch.zeros(4, 6).double(), torch.zeros(4, 6).double(), []
        for streams in inputs:
            summed = to_bias(streams @ w_in.T + h @ w_hidden.T + sum(biases), sum(biases))
            i, f, g, o = summed.chunk(4, dim=1)
            c = f[0].sigmoid() * c + i[0].sigmoid() * share(torch.tanh, g, rule)
            states.append(h := o[0].sigmoid() * share(torch.tanh, c, rule))
        inputs = states
    return to_bias(model.decoder(h), model.decoder.bias)


@pytest.mark.parametrize("rule", ["shapley", "marginal", "additive"])
@pytest.mark.parametrize("bias", [True, False])
def test_a_padded_batch_matches_pytorchs_logits_and_a_plain_version(rule, bias):
    model = language_model(bias=bias)
    parts = decompose_lstm(model, IDS, FOCUS, MASK, rule=rule)
    for row, (ids, real) in enumerate(zip(IDS, MASK, strict=True)):
        assert_close(parts.logits[row], model.decoder(model.lstm(model.embedding(ids[real]))[0][-1]))
        for group in range(5):
            _, *plain = three_streams(model, ids[real], FOCUS[row, group, real], rule)
            assert_close([parts.focus[row, group], parts.rest[row, group], parts.bias[row]], plain)


def test_positions_outputs_and_chunks():
    model = language_model()
    whole = decompose_lstm(model, IDS[:, :3], FOCUS[:, :, :3])
    outputs = torch.tensor([[1, 2], [5, 3], [9, 0]])
    picked = decompose_lstm(model, IDS, FOCUS, positions=[2, 2, 2], outputs=outputs, memory=1)
    assert_close(picked.focus, whole.focus.gather(2, outputs[:, None].expand(-1, 5, -1)))
    assert_close(picked.bias, whole.bias.gather(1, outputs))


def test_what_gcd_does_not_cover_is_refused():
    with pytest.raises(SprlError, match="left to right"):
        language_model(bidirectional=True)
    with pytest.raises(SprlError, match="attention"):
        decompose_lstm(language_model(), IDS, FOCUS, rule="cd-t")
