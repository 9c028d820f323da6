from itertools import product

import numpy as np
import pandas as pd
import pytest
import torch
import transformers
from scipy import stats
from torch import nn

from sprl.attribution import decompose
from sprl.cli.main import main
from sprl.data.agreement import AgreementData, Item, load_agreement
from sprl.report.findings import read_table
from sprl.studies.agreement import ACROSS, mean_contributions, subject_preference, word_contributions
from sprl.studies.agreement_models import LanguageModel, loader
from tests.tiny import tiny_model

NOUNS, PREPOSITIONS = ["boy", "farmer", "cat", "doctor"], ["near", "behind"]
VERBS, OTHER_VERBS = ["know", "like", "remember"], ["eat", "see", "take", "find", "tell", "want", "give", "think"]
WORDS = ["<eos>", ".", "the", *PREPOSITIONS, *(w + s for w in NOUNS + VERBS + OTHER_VERBS for s in ("", "s"))]


def sentence(subject, preposition, distractor, verb, plural_subject, plural_distractor):
    subject, distractor = subject + "s" * plural_subject, distractor + "s" * plural_distractor
    return f"The {subject} {preposition} the {distractor} {verb}{'s' * (not plural_subject)}"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Made-up sentences in NounPP's format."""
    folder, rows = tmp_path_factory.mktemp("agreement"), []
    for number, (*words, plural) in enumerate(product(NOUNS, PREPOSITIONS, NOUNS[:2], VERBS, [0, 1])):
        right, condition = sentence(*words, plural, not plural), ["singular_plural", "plural_singular"][plural]
        wrong = right + "s" if plural else right[:-1]
        rows += [f"{right}\t{condition}\tcorrect\tid{number}\n", f"{wrong}\t{condition}\twrong\tid{number}\n"]
    (folder / "nounpp.txt").write_text("".join(rows))
    (folder / "all_VERBs.csv").write_text("\n".join(["WORD", *OTHER_VERBS, "confabulate"]))
    return str(folder)


@pytest.fixture(scope="module")
def lstm(tmp_path_factory):
    """A folder with an LSTM that has learnt those sentences, with matching distractors too."""
    grammar = product(NOUNS, PREPOSITIONS, NOUNS, VERBS + OTHER_VERBS, [0, 1], [0, 1])
    corpus = torch.tensor([[WORDS.index(w) for w in f". <eos> {sentence(*s).lower()} .".split()] for s in grammar])
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        size = len(WORDS)
        model = nn.ModuleDict(
            {
                "encoder": nn.Embedding(size, 16),
                "rnn": nn.LSTM(16, 32, 2, batch_first=True),
                "decoder": nn.Linear(32, size),
            }
        )
        optimizer = torch.optim.Adam(model.parameters(), lr=1e-2, fused=True)
        for _ in range(300):
            ids = corpus[torch.randint(len(corpus), (32,))]
            optimizer.zero_grad()
            logits = model.decoder(model.rnn(model.encoder(ids[:, :-1]))[0])
            nn.functional.cross_entropy(logits.mT, ids[:, 1:]).backward()
            optimizer.step()
    folder = tmp_path_factory.mktemp("lstm")
    torch.save(model.state_dict(), folder / "model.pt")
    (folder / "vocab.txt").write_text("\n".join(WORDS))
    return str(folder)


def word_piece_model(architecture, seed=0):
    """Its tokenizer has *doctors* and *remembers* in two pieces."""
    pieces = [
        "[CLS]",
        "[PAD]",
        "[SEP]",
        "[UNK]",
        "[MASK]",
        "##s",
        *(w for w in WORDS if w not in ("doctors", "remembers")),
    ]
    tokenizer = transformers.BertTokenizer(vocab={piece: index for index, piece in enumerate(pieces)})
    return tiny_model(architecture, "lm", seed), tokenizer


def assert_the_subject_favours_the_right_form(table):
    """In most items and on average, under each rule and in each condition."""
    assert (subject_preference(table)["subject_right"] > 0.5).all()
    subject = mean_contributions(table).query("word == 'subject'")
    means = subject.pivot(index=["rule", "condition"], columns="form", values="mean")
    assert list(means.idxmax(axis=1)) == [condition.split("_")[0] for _, condition in means.index]


def test_the_subject_favours_the_right_form_in_a_trained_lstm(folder, lstm):
    table = word_contributions("lstm", loader(lstm)(), load_agreement(folder))
    assert set(table["rule"]) == {"shapley", "marginal"} and "initial state" in set(table["word"])
    assert table["model_right"].all()
    assert_the_subject_favours_the_right_form(table)


@pytest.mark.real
@pytest.mark.parametrize("name", ["google-bert/bert-base-uncased", "openai-community/gpt2"])
def test_the_subject_favours_the_right_form_in_pretrained_models(folder, name):
    table = word_contributions(name, loader(name)(), load_agreement(folder, 6), ["shapley", "marginal"])
    assert_the_subject_favours_the_right_form(table)


@pytest.mark.parametrize("architecture", ["bert", "gpt2"])
def test_a_row_is_a_words_contribution_z_scored_over_whole_pairs_of_verbs(architecture):
    model, tokenizer = word_piece_model(architecture)
    verbs = [("eats", "eat"), ("knows", "know"), ("remembers", "remember"), ("sings", "sing")]
    prefix = ("The", "doctors", "near", "the", "cat")
    items = [
        Item("kept", "plural_singular", prefix, verbs[1]),
        Item("verb in pieces", "plural_singular", prefix, verbs[2]),
        Item("unknown noun", "plural_singular", ("The", "yaks", *prefix[2:]), verbs[1]),
        Item("other", "singular_plural", ("The", "boy", "near", "the", "cats"), verbs[0]),
    ]
    language_model = LanguageModel.of_transformer(model, tokenizer)
    table = word_contributions("tiny", language_model, AgreementData(items, verbs), ["shapley"])
    assert set(table["id"]) == {"kept", "other"} and set(table["verbs"]) == {2}

    pieces = ("[CLS] the doctor ##s near the cat" + " [MASK] . [SEP]" * (architecture == "bert")).split()
    ids, position = torch.tensor([tokenizer.convert_tokens_to_ids(pieces)]), 7 if architecture == "bert" else 6
    focus = torch.tensor([[[piece in ("doctor", "##s") for piece in pieces]]])
    outputs = tokenizer.convert_tokens_to_ids(["knows", "know", "eats", "eat"])
    parts = decompose(model, ids, focus, None, [position], outputs, rule="shapley")
    [row] = table.query("id == 'kept' and word == 'subject'").itertuples()
    assert [row.singular, row.plural] == pytest.approx(stats.zscore(parts.focus[0, 0].numpy())[:2], abs=1e-4)
    logits = model(ids).logits[0, position, outputs]
    assert (row.verb, row.model_right) == ("know", logits[1] > logits[0])


def test_intervals_across_models_are_students(folder):
    data, models = (
        load_agreement(folder),
        [LanguageModel.of_transformer(*word_piece_model("bert", s)) for s in range(3)],
    )
    table = pd.concat([word_contributions(f"seed {i}", model, data, ["marginal"]) for i, model in enumerate(models)])
    cell = "condition == 'plural_singular' and word == 'distractor'"
    [pooled] = mean_contributions(table).query(f"{cell} and form == 'plural' and model == '{ACROSS}'").itertuples()
    means = table.query(cell).groupby("model")["plural"].mean()
    assert np.allclose([pooled.low, pooled.high], stats.ttest_1samp(means, 0).confidence_interval())


def test_the_command_draws_both_figures_for_several_models(folder, lstm, tmp_path, capsys):
    for part in word_piece_model("bert"):
        part.save_pretrained(tmp_path / "bert")
    out = tmp_path / "out"
    main(["agreement", str(tmp_path / "bert"), lstm, f"--data={folder}", "--rules=[shapley,cd-t]", f"--output={out}"])
    assert {path.stem for path in out.glob("*.png")} == {"figure6", "figure7_shapley", "figure7_cd-t"}
    summary = read_table(out / "summary.csv")
    assert summary.groupby("rule")["model"].nunique().to_dict() == {"shapley": 3, "cd-t": 1}
    assert "bert: 64 of 96 sentences" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("content", "words", "message"),
    [(nn.LSTM(2, 2), WORDS, "state dict"), ({"w": torch.ones(1)}, WORDS, "state dict"), (None, WORDS[1:], "34 words")],
)
def test_a_wrong_lstm_folder_is_explained(folder, lstm, tmp_path, content, words, message):
    torch.save(torch.load(f"{lstm}/model.pt") if content is None else content, tmp_path / "model.pt")
    (tmp_path / "vocab.txt").write_text("\n".join(words))
    with pytest.raises(SystemExit, match=message):
        main(["agreement", str(tmp_path), f"--data={folder}", f"--output={tmp_path / 'out'}"])
