import numpy as np
import pandas as pd
import pytest
import torch

from sprl import attribution
from sprl.attribution import decompose, peers
from sprl.data.phrases import example_from_phrases, split_words
from sprl.errors import SprlError
from sprl.models.classifier import Classifier
from sprl.models.tokens import NO_WORD, Tokens, tokenize
from sprl.report.faithfulness import faithfulness_findings, summarize
from sprl.studies.faithfulness import faithfulness, items_of, quick_faithfulness
from sprl.studies.faithfulness_methods import Subject
from sprl.studies.faithfulness_protocol import RULES, Protocol
from sprl.studies.perturbations import Item, perturb, stand_ins, stock_of
from tests.tiny import tiny_model
from tests.tokenizers import tiny_tokenizer

TEXTS = ["The dog bit Kim by the cat.", "Kim saw the cat that bit dogs", "The old cat bit Kim hard"]
EXAMPLES = [example_from_phrases(text, "bit", "Kim", where=str(number)) for number, text in enumerate(TEXTS)]


def test_every_rule_is_compared():
    assert set(RULES) == set(attribution.RULES)


def test_perturbations_change_whole_words_and_nothing_else():
    tokens = Tokens([0, 10, 11, 9, 12, 9, 13, 2], [NO_WORD, 0, 0, NO_WORD, 1, NO_WORD, 2, NO_WORD])
    item, random = Item("a", "a", split_words("Dogs bit Kim"), tokens), np.random.default_rng(0)

    def without(words, how):
        return perturb(tokens, words, stand_ins(item, how, 5, stock_of([item]), random))

    assert without({0, 1}, "deletion") == (0, 9, 9, 13, 2)
    assert without({0, 2}, "masking") == (0, 5, 5, 9, 12, 9, 5, 2)
    assert without({1, 2}, "swapping") == (0, 10, 11, 9, 13, 9, 12, 2)  # a word never stands in for itself
    assert without({0}, "swapping") in {(0, word, 9, 12, 9, 13, 2) for word in (12, 13)}
    with pytest.raises(SprlError, match="two different words"):
        stand_ins(item, "swapping", 5, [(12,)], random)


@pytest.mark.parametrize(("architecture", "classes"), [("roberta", 2), ("gpt2", 3)])
def test_falls_agree_with_one_input_at_a_time(tiny_run, architecture, classes):
    run = Classifier.load(tiny_run(architecture, classes))
    subject, items = Subject.of(run.model, run.tokenizer, ["volition", "awareness"]), items_of(run, EXAMPLES)
    table = faithfulness(subject, items, Protocol(("shapley", "additive"), ("deletion", "masking"), sizes=(1, 3)))
    assert len(table) == 3 * 3 * 2 * 2 * 2 * 2
    for row in table[table["method"] != "random"].sample(40, random_state=0).itertuples():
        ids, words = map(torch.tensor, (items[int(row.id)].tokens.ids, items[int(row.id)].tokens.words))
        groups = words == torch.arange(int(words.max()) + 1)[:, None]
        parts = decompose(run.model, ids[None], groups[None], rule=row.method)

        def margin(outputs, row=row, parts=parts):
            own, whole = (
                run.by_property(x)[..., run.properties.index(row.property), :] for x in (outputs, parts.logits)
            )
            if classes == 2:
                return own[..., 0] * whole.sign().item()
            winner = own[..., whole.argmax()]
            return winner - (own.sum(-1) - winner) / 2

        top = groups[margin(parts.focus[0]).topk(row.size).indices].any(0)
        taken = top if row.measure == "comprehensiveness" else groups.any(0) & ~top
        changed = ids[~taken] if row.perturbation == "deletion" else ids.masked_fill(taken, subject.mask_id)
        with torch.no_grad():
            expected = margin(parts.logits) - margin(run.model(changed[None]).logits)
        assert row.fall == pytest.approx(expected.item(), abs=1e-4)


def test_no_input_runs_twice_and_sharing_out_changes_nothing(tiny_run, monkeypatch):
    run = Classifier.load(tiny_run())
    subject, items = Subject.of(run.model, run.tokenizer), items_of(run, EXAMPLES)
    protocol, seen, logits_of = Protocol(("marginal", "shapley")), [], peers.logits_of
    monkeypatch.setattr(peers, "logits_of", lambda model, ids: seen.extend(ids.tolist()) or logits_of(model, ids))
    monkeypatch.setattr(Subject, "passes", lambda *_: 1.0)
    together = faithfulness(subject, items, protocol)
    assert len(seen) == len(set(map(tuple, seen))) > 100
    apart = faithfulness(subject, items, protocol, lambda work, numbers: [work([number])[0] for number in numbers])
    pd.testing.assert_frame_equal(together.drop(columns="seconds"), apart.drop(columns="seconds"), atol=1e-4)


def test_no_method_is_its_own_judge_and_slow_ones_get_fewer_items(tiny_run):
    pytest.importorskip("captum")
    run = Classifier.load(tiny_run())
    subject = Subject.of(run.model, run.tokenizer, ["volition", "awareness"])
    protocol = Protocol(("marginal", "integrated_gradients", "occlusion", "leave_one_out"), slow_items=1)
    by_method = faithfulness(subject, items_of(run, EXAMPLES), protocol).groupby("method")
    judges = by_method["perturbation"].agg(set)
    assert judges["occlusion"] == judges["integrated_gradients"] == {"deletion", "swapping"}
    assert judges["leave_one_out"] == {"masking", "swapping"}
    assert by_method["id"].nunique()[["integrated_gradients", "marginal"]].tolist() == [1, 3]
    passes = by_method["passes"].first()
    assert passes["occlusion"] == pytest.approx(1 + 7, rel=0.01)  # the median item has seven words
    assert passes["integrated_gradients"] == pytest.approx(2 * 50 * 2, rel=0.05)  # outputs, steps, there and back


def test_the_quick_check_knows_chance_exactly_and_leaves_training_alone(tiny_run):
    run = Classifier.load(tiny_run()).train()
    state = torch.get_rng_state()
    table = quick_faithfulness(run, [EXAMPLES[2], EXAMPLES[2], example_from_phrases("Kim bit", "bit", "Kim")])
    assert run.model.training and torch.equal(state, torch.get_rng_state())
    [tokens] = run.encode(EXAMPLES[2:])
    deleted = [[i for i, its in zip(tokens.ids, tokens.words, strict=True) if its != word] for word in range(6)]
    whole, *others = run.logits([tokens, *(Tokens(ids, []) for ids in deleted)])[..., 0]
    expected = (whole - torch.stack(others).mean(0)) * whole.sign()
    np.testing.assert_allclose(table.loc[table["method"] == "random", "fall"], expected, atol=1e-4)
    assert "not checked" in faithfulness_findings(quick_faithfulness(run, [])).notes[0]


def test_methods_beat_chance_where_one_word_decides():
    tokenizer, random = tiny_tokenizer("bert"), np.random.default_rng(0)
    texts = [" ".join(random.permutation([*random.choice(list("abcdefg"), 7), pet])) for pet in ["dog", "cat"] * 20]
    sentences = list(map(split_words, texts))
    items = [Item(s.text, s.text, s, t) for s, t in zip(sentences, tokenize(tokenizer, sentences), strict=True)]
    model = tiny_model("bert", vocab_size=len(tokenizer), num_labels=2, num_hidden_layers=1)
    optimizer = torch.optim.Adam(model.parameters(), 0.01)
    for _ in range(60):
        optimizer.zero_grad()
        model(torch.tensor([item.tokens.ids for item in items]), labels=torch.arange(40) % 2).loss.backward()
        optimizer.step()
    protocol = Protocol(("marginal", "occlusion"), ("deletion",), sizes=(1,))
    summary = summarize(faithfulness(Subject.of(model, tokenizer), items, protocol))
    assert summary.loc[summary["method"] != "random", "beats_chance"].tolist() == ["yes"] * 4


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"methods": ("lime",)}, "one or more of marginal"),
        ({"methods": ("occlusion",), "perturbations": ("masking",)}, "nothing to compare"),
        ({"sizes": (0,)}, "at least 1"),
    ],
)
def test_bad_protocols_are_refused(settings, message):
    with pytest.raises(SprlError, match=message):
        Protocol(**settings)
