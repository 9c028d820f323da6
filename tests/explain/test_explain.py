import math
import re

import pandas as pd
import pytest
import torch

import sprl
from sprl.attribution import decompose
from sprl.attribution.peers import occlusion
from sprl.cli.main import main
from sprl.errors import SprlError
from sprl.studies import explain as study
from tests.tiny import tiny_model
from tests.tokenizers import tiny_tokenizer

SENTENCE = "The big dog bit Kim."
TREE = """\
1	The	the	DET	DT	_	3	det	_	_
2	big	big	ADJ	JJ	_	3	amod	_	_
3	dog	dog	NOUN	NN	_	4	nsubj	_	_
4	bit	bite	VERB	VBD	_	0	root	_	_
5	Kim	Kim	PROPN	NNP	_	4	obj	_	_
6	.	.	PUNCT	.	_	4	punct	_	_
"""


@pytest.fixture(scope="module")
def labeler(tiny_run):
    return sprl.load(tiny_run())


def loaded(architecture, head="classifier", **settings):
    tokenizer = tiny_tokenizer(architecture)
    sizes = {"vocab_size": len(tokenizer), "pad_token_id": tokenizer.pad_token_id}
    return tiny_model(architecture, head, **sizes, **settings), tokenizer


def logits_of(model, tokenizer, text):
    with torch.no_grad():
        return model(input_ids=tokenizer(text, return_tensors="pt").input_ids).logits[0]


@pytest.mark.parametrize(("architecture", "classes"), [("roberta", 2), ("gpt2", 3)])
@pytest.mark.parametrize("rule", ["marginal", "shapley"])
def test_words_and_spans_get_the_engines_values_for_their_own_tokens(tiny_run, architecture, classes, rule):
    labeler = sprl.load(tiny_run(architecture, classes))
    model, tokenizer = labeler.classifier.model, labeler.classifier.tokenizer
    table = labeler.explain("Ωmega 🐕 bit Kim", "bit", "Ωmega 🐕", target="Volition", rule=rule, layer=-2).to_frame()

    opening, start = "<|endoftext|>" * (architecture == "gpt2"), 2
    encoded = tokenizer(f"{opening}<|arg|>Ωmega 🐕<|arg|><|pred|> bit<|pred|> Kim", return_tensors="pt")
    focus = torch.zeros(1, 3, encoded.input_ids.shape[1], dtype=torch.bool)
    for group, (first, stop) in enumerate([(0, 6), (6, 11), (0, 11)]):  # a token for each byte
        focus[0, group, start + first : start + stop] = True
    parts = decompose(model, encoded.input_ids, focus, partition_layer=1, rule=rule).focus[0]
    expected = parts[:, -1] if classes == 2 else parts[:, -1] - parts[:, -2] - parts[:, -3]

    rows = table.set_index(["unit", "text"]).loc[[("word", "Ωmega"), ("word", "🐕"), ("span", "Ωmega 🐕")]]
    assert rows.contribution.tolist() == pytest.approx(expected.tolist(), abs=1e-4)
    assert rows.per_token.tolist() == pytest.approx((expected / torch.tensor([6, 5, 11])).tolist(), abs=1e-4)
    assert rows.probability.iloc[0] == pytest.approx(labeler.predict("Ωmega 🐕 bit Kim", "bit", "Ωmega 🐕")["volition"])


@pytest.mark.parametrize(
    ("architecture", "limit", "rule"),
    [("roberta", 100, "marginal"), ("gpt2", 100, "shapley"), ("gpt2", 0.01, "marginal")],
)
def test_the_default_rule_suits_the_model(tiny_run, monkeypatch, architecture, limit, rule):
    monkeypatch.setattr("sprl.studies.explain.RUNAWAY_GROWTH", limit)
    labeler = sprl.load(tiny_run(architecture))
    default, named = (labeler.explain(SENTENCE, "bit", "Kim", rule=given).to_frame() for given in (None, rule))
    assert default.equals(named)


def test_additive_contributions_sum_to_the_log_odds_and_the_sum_is_shown(labeler, capsys):
    explanation = labeler.explain(SENTENCE, "bit", "Kim", rule="additive", layer=[0, 2])
    table = explanation.to_frame()
    sums = table[table.unit != "span"].groupby(["output", "layer"]).contribution.sum()
    assert len(sums) == 20
    explanation.show()
    shown = re.findall(r"Sum: .* = (\S+)", capsys.readouterr().out)
    log_odds = {name: math.log(p / (1 - p)) for name, p in labeler.predict(SENTENCE, "bit", "Kim").items()}
    assert sums.tolist() == pytest.approx([log_odds[name] for name, _ in sums.index], abs=1e-3)
    assert list(map(float, shown)) == pytest.approx(sums.tolist(), abs=0.006)


def test_named_modifiers_and_a_parse_give_the_same_spans(labeler, tmp_path):
    (parse := tmp_path / "trees.conllu").write_text(TREE.replace("Kim", "Lee") + "\n" + TREE)
    named = labeler.explain(SENTENCE, "bit", ["The big dog", "Kim"], modifier="big", target="volition").to_frame()
    spans = named[named.unit == "span"]
    assert list(zip(spans.pair, spans.role, spans.text, strict=True)) == [
        (1, "ARG", "The dog"), (1, "MOD", "big"), (1, "PRED", "bit"), (1, "OTHER", "Kim"),
        (2, "ARG", "Kim"), (2, "PRED", "bit"), (2, "OTHER", "The big dog"),
    ]  # fmt: skip
    pd.testing.assert_frame_equal(labeler.explain(SENTENCE, parse=parse, target="volition").to_frame(), named)
    one = labeler.explain(SENTENCE, argument="dog", parse=parse, target="volition").to_frame()
    pd.testing.assert_frame_equal(one, named[named.pair == 1])
    with pytest.raises(SprlError, match="are: bit, The big dog; bit, Kim"):
        labeler.explain(SENTENCE, "saw", parse=parse)
    with pytest.raises(SprlError, match="no tree with exactly"):
        labeler.explain("Kim ran.", parse=parse)


@pytest.mark.parametrize(
    ("settings", "options", "weights"),
    [
        ({}, {"target": "label_1"}, [-0.5, 1, -0.5]),
        ({}, {"target": "LABEL_2", "against": "LABEL_0"}, [-1, 0, 1]),
        ({"num_labels": 2}, {"target": "LABEL_0"}, [1, -1]),
        ({"problem_type": "multi_label_classification"}, {"target": "LABEL_1"}, [0, 1, 0]),
        ({"num_labels": 1}, {}, [1]),
    ],
)
def test_a_classifiers_label_is_weighed_against_its_rivals(settings, options, weights):
    model, tokenizer = loaded("bert", **settings)
    table = sprl.explain(model, "The dog bit Kim.", tokenizer, rule="additive", **options).to_frame()
    expected = float(logits_of(model, tokenizer, "The dog bit Kim.") @ torch.tensor(weights).float())
    assert (table.score[0], table.contribution.sum()) == pytest.approx((expected, expected), abs=1e-4)
    assert table.text.tolist() == ["The", "dog", "bit", "Kim", ".", "special tokens", "bias"]


@pytest.mark.parametrize(
    ("architecture", "sentence", "spelled", "position"),
    [
        ("gpt2", "Kim saw the", "<|endoftext|>Kim saw the", -1),
        ("roberta", "Kim saw the ___.", "Kim saw the<mask>.", -3),
        ("bert", "___ saw Kim", "[MASK] saw Kim", 1),
    ],
)
def test_a_language_models_word(architecture, sentence, spelled, position):
    model, tokenizer = loaded(architecture, "lm")
    logits = logits_of(model, tokenizer, spelled)[position]
    dog, cat = tokenizer.encode(" dog cat", add_special_tokens=False)
    table = sprl.explain(model, sentence, tokenizer, target="dog", against="cat", rule="additive").to_frame()
    assert table.contribution.sum() == pytest.approx(float(logits[dog] - logits[cat]), abs=1e-4)
    assert table.probability[0] == pytest.approx(float(logits.softmax(0)[dog]), rel=1e-3)
    likeliest = sprl.explain(model, sentence, tokenizer).to_frame()
    assert likeliest.score[0] == pytest.approx(float(logits.max() - logits.sort().values[:-1].mean()), abs=1e-4)
    with pytest.raises(SprlError, match="not one token"):
        sprl.explain(model, sentence, tokenizer, target="zebra")


def test_shap_is_asked_about_the_same_words_and_output(monkeypatch):
    monkeypatch.setattr(study, "shap_values", occlusion)  # it is called alike, and SHAP takes long to compile
    model, tokenizer = loaded("bert", num_labels=2)
    explanation = sprl.explain(model, "The dog \ufffd bit", tokenizer, target="LABEL_1", layer=[0, -1], shap=True)
    lost = logits_of(model, tokenizer, "The dog bit") - logits_of(model, tokenizer, "The dog [MASK]")
    values = explanation.to_frame().query("method == 'SHAP'")
    assert values.tokens.tolist() == [1, 1, 0, 1]
    assert values.contribution.iloc[3] == pytest.approx(float(lost[1] - lost[0]), abs=1e-4)
    methods = re.findall(r"score \S+ \((.*?)\)", explanation._repr_html_())
    assert methods == ["marginal, partition layer 0", "marginal, partition layer 2", "SHAP"]


def test_runaway_streams_are_flagged_everywhere(labeler, monkeypatch, capsys):
    calm = labeler.explain(SENTENCE, "bit", "Kim", target="volition")
    assert "Unstable" not in calm._repr_html_()
    monkeypatch.setattr(study, "RUNAWAY_GROWTH", limit := calm.table.growth.median())
    explanation = labeler.explain(SENTENCE, "bit", "Kim", target="volition")
    assert explanation.table.runaway.tolist() == (calm.table.growth > limit).tolist()
    explanation.show()
    for shown in (capsys.readouterr().out, explanation._repr_html_()):
        assert "Unstable" in shown
        assert len(re.findall(r"\d \(!\)", shown)) == explanation.table.runaway.sum()


def test_colour_follows_sign(labeler):
    page = labeler.explain(SENTENCE, "bit", "Kim")._repr_html_()
    chips = re.findall(r"background-color: #(..)..(..);.*<small>([+-])", page)
    assert len(chips) == 60
    assert {(sign, red > blue) for red, blue, sign in chips if red != blue} == {("+", True), ("-", False)}


def test_the_command_writes_a_page_and_a_table_in_which_text_stays_text(tiny_run, tmp_path, capsys):
    sentence, page = "= null saw a <b> c [bold] <s>", tmp_path / "page.html"
    options = [
        "--predicate",
        "saw",
        "--argument",
        "null | a <b> c",
        "--target",
        "volition, sentient",
        "--layer",
        "0,-1",
    ]
    main(["explain", str(tiny_run()), sentence, *options, "--html", str(page), "--output", str(tmp_path / "out")])
    printed = capsys.readouterr().out
    assert "log-odds of a rating above 3. A word with + raises" in printed
    assert len(re.findall(r"^(volition|sentient)  probability", printed, re.MULTILINE)) == 8
    html = page.read_text(encoding="utf-8")
    assert html == (tmp_path / "out" / "explanation.html").read_text(encoding="utf-8")
    assert "a &lt;b&gt; c" in html
    assert not re.search(r"<s>|a <b> c|src=|https?:", html)
    table = pd.read_csv(tmp_path / "out" / "explanation.csv", keep_default_na=False)
    assert table.text[:2].tolist() == ["'=", "null"]
    assert table[table.unit == "special"].tokens.unique().tolist() == [6]  # the typed <s> is not among them


@pytest.mark.parametrize("architecture", ["gpt2", "roberta"])
def test_the_command_on_a_language_model(pretrained, capsys, architecture):
    main(["explain", pretrained(architecture), "The dog ___", "--target", "bit", "--against", "saw"])
    assert re.search(
        r"minus that of “saw”.*\nbit  probability.*The [+-]\d.*dog [+-]\d", capsys.readouterr().out, re.DOTALL
    )


@pytest.mark.parametrize(
    ("kind", "arguments", "message"),
    [
        ("run", [SENTENCE], "Give a predicate and an argument"),
        ("run", ["The dog bit the dog", "--predicate", "bit", "--argument", "dog"], "at 4 .* at 16 .*argument_start"),
        ("run", ["the " * 600 + "Kim bit", "--predicate", "bit", "--argument", "Kim"], "at most 512"),
        ("pair", ["--modifier", "big"], "modifier 'big' must be inside an argument"),
        ("pair", ["--modifier", "Kim"], "a word that is not a modifier"),
        ("pair", ["--target", "joy"], "no output 'joy'. Its outputs are awareness"),
        ("pair", ["--layer", "3"], "from 0 to 2"),
        ("pair", ["--layer", "last"], "whole numbers"),
        ("pair", ["--rule", "best"], "no rule 'best'"),
        ("pair", ["--html", "notes.txt"], r"ends in \.html"),
        ("pair", ["--against", "volition"], "not for a run"),
        ("gpt2", [SENTENCE, "--predicate_start", "0"], "--predicate_start is for a run"),
        ("gpt2", [" "], "empty"),
        ("gpt2", [SENTENCE, "--shap", "true"], "SHAP is for classifiers"),
        ("roberta", ["The <mask> bit"], "needs one ___"),
    ],
)
def test_mistakes_are_named(tiny_run, pretrained, kind, arguments, message):
    model = str(tiny_run()) if kind in ("run", "pair") else pretrained(kind)
    pair = [SENTENCE, "--predicate", "bit", "--argument", "Kim"] if kind == "pair" else []
    with pytest.raises(SystemExit, match=message):
        main(["explain", model, *pair, *arguments])


def test_a_run_is_not_explained_without_its_markers(tiny_run):
    with pytest.raises(SprlError, match="explains a pair"):
        sprl.explain(tiny_run(), SENTENCE)


@pytest.mark.real
def test_gpt2s_first_word_is_not_credited_with_the_attention_sink():
    asked = {"target": "are", "against": "is", "rule": "marginal"}
    table = sprl.explain("openai-community/gpt2", "The keys to the cabinet", **asked).to_frame()
    words = table[table.unit == "word"].set_index("text").contribution
    assert words.idxmax() == "keys"
