"""The settings that best.yaml uses, and training without the generated passives."""

import pytest
import torch
from torch.nn.functional import cross_entropy

from sprl.cli.fit import parse
from sprl.data.module import ProtoRoleDataModule
from sprl.data.phrases import example_from_phrases
from sprl.models.batching import pad
from sprl.models.classifier import Classifier
from sprl.models.heads import ARCHITECTURES
from sprl.models.marker_head import MarkerHead
from sprl.models.packing import pack
from sprl.models.run import RunFolder
from tests import toy_fit
from tests.data.toy import toy_data
from tests.fit.reading import last_weights

CPU = torch.device("cpu")


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_the_marker_loss_is_cross_entropy_on_hugging_faces_states(tiny_run, architecture):
    classifier = Classifier.load(tiny_run(architecture)).cpu()
    examples = toy_data().splits["train"][:4]
    ends_on_a_marker = example_from_phrases("Kim broke it", "broke", "it")
    ends_on_a_marker.ratings["volition"] = (2, 5)
    examples = [*examples, ends_on_a_marker]
    tokens = classifier.encode(examples)
    head = MarkerHead(classifier.model.config.hidden_size, classifier.properties, 0)
    torch.nn.init.normal_(head.output.weight, std=0.1, generator=torch.Generator().manual_seed(0))
    logits, states = classifier(pack(tokens, CPU), with_markers=True)
    ours = head(states, examples) + logits.square().sum()

    ids, mask = pad(tokens, classifier.tokenizer.pad_token_id, CPU)
    theirs = classifier.model(input_ids=ids, attention_mask=mask).logits.square().sum()
    hidden = classifier.model.base_model(input_ids=ids, attention_mask=mask).last_hidden_state
    markers = classifier.tokenizer.convert_tokens_to_ids(["<|pred|>", "<|arg|>"])
    for example, its_ids, its_states in zip(examples, ids, hidden, strict=True):
        scores = head.output(torch.cat([its_states[its_ids == marker].mean(0) for marker in markers])).view(-1, 5)
        for name, row in zip(classifier.properties, scores, strict=True):
            theirs = theirs + sum(cross_entropy(row, torch.tensor(r - 1)) for r in example.ratings.get(name, ()))

    torch.testing.assert_close(ours, theirs, atol=1e-4, rtol=1e-4)
    weights = list(classifier.parameters())
    torch.testing.assert_close(*(torch.autograd.grad(loss, weights) for loss in (ours, theirs)), atol=1e-2, rtol=1e-3)

    with torch.no_grad():
        for weight in classifier.output_layer.parameters():
            weight.zero_()
    assert not classifier.logits(tokens).any() and classifier.output_layer.out_features == 10


def test_only_the_last_layers_learn_faster_and_the_marker_head_stays_out_of_the_model(bare, tmp_path, no_wandb):
    """Adam's first step moves every weight that has a gradient by the learning rate."""
    one_step = ["--trainer.max_steps=1", "--model.warmup=0", "--model.weight_decay=0", "--model.marker_loss=1"]
    still, moved = RunFolder(tmp_path / "still"), RunFolder(tmp_path / "moved")
    toy_fit.run([*bare, *one_step, "--model.learning_rate=0", f"--run_dir={still.path}"])
    toy_fit.run([*bare, *one_step, "--model.learning_rate=0.001", "--model.output_rate=7", f"--run_dir={moved.path}"])
    before, after = last_weights(still), last_weights(moved)
    steps = {name: round((after[name] - before[name]).abs().max().item() * 1000) for name in after}
    faster = {name.rpartition(".")[0] for name, step in steps.items() if step == 7}
    assert faster == {"classifier.model.classifier.out_proj", "marker_head.output"}
    assert set(steps.values()) - {0} == {1, 7}
    assert b"marker" not in (moved.model / "model.safetensors").read_bytes()


def test_generated_passives_can_be_scored_without_being_trained_on(monkeypatch):
    monkeypatch.setattr("sprl.data.module.load_decomp", lambda _: toy_data())
    data = ProtoRoleDataModule(train_on_generated=False)
    natural = [example.id for example in toy_data().splits["train"] if not example.generated]
    assert sorted(example.id for example in data.train_dataloader().epoch(0)) == sorted(natural)
    assert len(natural) < len(toy_data().splits["train"])
    assert any(example.generated for batch in data.test_dataloader() for example in batch.everyone)


@pytest.mark.parametrize("setting", ["marker_loss=-1", "output_rate=0", "marker_loss=.nan"])
def test_impossible_values_are_refused(setting):
    with pytest.raises(ValueError, match="must be at least 0"):
        parse([f"--model.{setting}"])
