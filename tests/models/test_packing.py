from dataclasses import replace

import pytest
import torch

from sprl.models.batching import batches, pad
from sprl.models.classifier import Classifier
from sprl.models.heads import ARCHITECTURES
from sprl.models.packing import Grid, pack
from sprl.models.tokens import Tokens

CPU = torch.device("cpu")


def random_tokens(lengths):
    generator = torch.Generator().manual_seed(1)
    return [Tokens(torch.randint(5, 90, (n,), generator=generator).tolist(), list(range(n))) for n in lengths]


@pytest.mark.parametrize("one_grid", [False, True], ids=["as on a CPU", "as on a GPU"])
@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_packed_batches_give_hugging_faces_padded_logits_and_gradients(tiny_run, architecture, one_grid):
    classifier = Classifier.load(tiny_run(architecture)).cpu()
    tokens = random_tokens(lengths := [7, 1, 19, 19, 4, 19])
    weights = list(classifier.parameters())

    batch = pack(tokens, CPU)
    packed = classifier(replace(batch, grids=[Grid(lengths, CPU)]) if one_grid else batch).flatten(1)
    ids, mask = pad(tokens, classifier.tokenizer.pad_token_id, CPU)
    padded = classifier.model(input_ids=ids, attention_mask=mask).logits

    assert padded.std(0).min() > 1e-3
    torch.testing.assert_close(packed, padded, atol=1e-5, rtol=1e-4)
    # `grad` also fails on a weight that goes unused, which would crash DDP.
    ours, theirs = (torch.autograd.grad(logits.square().mean(), weights) for logits in (packed, padded))
    torch.testing.assert_close(ours, theirs, atol=1e-4, rtol=1e-3)


@pytest.mark.parametrize("architecture", ["roberta", "gpt2"])
def test_logits_do_not_depend_on_the_batch_or_on_training_mode(tiny_run, architecture):
    classifier = Classifier.load(tiny_run(architecture)).train()
    tokens = random_tokens([3, 400, 17, 300, 500, 499, 350, 3])
    alone = torch.cat([classifier.logits([t]) for t in tokens])
    torch.testing.assert_close(classifier.logits(tokens), alone, atol=1e-5, rtol=1e-4)
    assert all(module.training for module in classifier.modules())
    assert classifier.logits([]).shape == (0, 10, 1)


def test_batches_hold_every_sentence_once_within_the_budget():
    tokens = random_tokens([5, 80, 33, 33, 2, 150, 9])
    found = list(batches(tokens, 100))
    assert sorted(index for batch in found for index in batch) == list(range(7))
    assert all(len(batch) == 1 or len(batch) * max(len(tokens[i]) for i in batch) <= 100 for batch in found)
