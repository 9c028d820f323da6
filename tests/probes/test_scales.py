import random
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
import torch
from scipy import stats

from sprl.cli.main import main
from sprl.data.phrases import split_words
from sprl.data.verbs import paper_verbs
from sprl.data.verbs_contexts import Context, WordContexts
from sprl.errors import SprlError
from sprl.files import read_json
from sprl.models.loading import load_model
from sprl.probes.embeddings import embed
from sprl.probes.scales import draw_seeds
from sprl.probes.scorer import ScaleScorer
from sprl.report.findings import read_table
from sprl.report.scales import scale_findings, scales_over_training
from sprl.studies.scales import check_settings, scale_tables, study_scales
from sprl.studies.scales_statistics import many_draws

SEEDS = ["exist", "lack", "matter", "dance", "walk", "drive"]


@pytest.fixture(scope="module")
def planted():
    """Two contexts for each of the paper's verbs, and three layers. Only in the last do states stand apart."""
    words, rng = paper_verbs(), np.random.default_rng(0)
    contexts = {word: [Context(word, split_words(word), 0)] * 2 for word in words.parts_of_speech}
    frequencies = dict(zip(contexts, rng.integers(1, 50, 200).tolist(), strict=True))
    embeddings = rng.normal(size=(400, 3, 12)).astype(np.float32)
    embeddings[:100, 2, :4] += 2
    return embeddings, WordContexts(words, contexts, frequencies)


def by_the_paper(vectors, high_seeds, low_seeds):
    scale = np.mean([vectors[high] - vectors[low] for high, low in product(high_seeds, low_seeds)], axis=0)
    return vectors @ scale / np.linalg.norm(scale)


def test_the_single_draw_is_the_papers_formula_and_scipys_test(planted):
    embeddings, data = planted
    tables = scale_tables(embeddings, data, draws=1, seeds=SEEDS)
    seeds = [data.words.index(word) for word in SEEDS]
    for layer in range(3):
        scores = by_the_paper(embeddings[:, layer].reshape(200, 2, -1).mean(1, dtype=float), seeds[:3], seeds[3:])
        states, activities = (scores[[i for i in range(at, at + 50) if i not in seeds]] for at in (0, 50))
        u, p = stats.mannwhitneyu(states, activities)
        single, many, words = (
            tables[name].query(f"scale == 'stativity' and layer == {layer}")
            for name in ("single_draw", "layers", "scores")
        )
        expected = [states.mean() - activities.mean(), u, u / 47**2, p, layer / 2]
        np.testing.assert_allclose(single[["difference", "u", "auc", "p", "depth"]].iloc[0], expected)
        np.testing.assert_allclose(words["projection"], scores, atol=1e-9)
        assert many["auc"].item() == single["auc"].item()
        assert set(words.loc[words["seed"], "word"]) == set(words.loc[words["score"].isna(), "word"]) == set(SEEDS)
    np.testing.assert_allclose(tables["map"].set_index("word").loc[data.words[:100], "projection"], scores[:100])


def test_many_draws_equal_a_loop_over_scipy():
    rng = np.random.default_rng(1)
    vectors, high, low = rng.normal(size=(40, 6)), np.arange(18), np.arange(18, 40)
    vectors[high, 0] += 1.5
    draw = draw_seeds(high, low, 40, rng)
    assert (np.sort(np.c_[draw.high_seeds, draw.high]) == high).all()
    tests = []
    for row in range(40):
        scores = by_the_paper(vectors, draw.high_seeds[row], draw.low_seeds[row])
        tests.append(stats.mannwhitneyu(scores[draw.high[row]], scores[draw.low[row]]))
    u, p = np.array(tests).T
    auc = u / (15 * 19)
    found = many_draws([vectors @ vectors.T] * 10, draw, draw, seed=0).iloc[0]
    expected = [auc.mean(), np.mean(p < 0.05), np.mean((p < 0.005) & (auc > 0.5))]
    np.testing.assert_allclose(found[["auc", "significant", "separated"]], expected)
    assert 0 < found["separated"] < found["significant"] < 1
    assert found["low"] < auc.mean() < found["high"]


def test_only_the_planted_difference_is_found_and_shuffling_is_significant_at_the_nominal_rate(planted):
    layers = scale_tables(*planted)["layers"].set_index(["scale", "layer"])
    assert layers.index[layers["separated"] > 0.5].tolist() == layers.index[layers["low"] > 0.5].tolist()
    assert layers.index[layers["low"] > 0.5].tolist() == [("stativity", 2)]
    assert layers["shuffled_significant"].mean() == pytest.approx(0.05, abs=0.012)
    assert layers["shuffled_auc"].mean() == pytest.approx(0.5, abs=0.01)


def test_standardizing_undoes_a_huge_dimension(planted):
    embeddings, data = planted
    swamped = embeddings * np.r_[np.ones(11), 1000] + 5
    plain, fixed, clean = (
        scale_tables(values, data, 50, standardize=standardize)["layers"]["auc"]
        for values, standardize in ((swamped, False), (swamped, True), (embeddings, True))
    )
    assert plain[2] < 0.65 < 0.95 < fixed[2]
    np.testing.assert_allclose(fixed, clean, atol=1e-4)


def test_the_frequency_baseline_and_the_duration_check_are_scipys(planted):
    embeddings, data = planted
    durations = dict(zip(data.words[::4], np.random.default_rng(2).random(50), strict=True))
    tables = scale_tables(embeddings, replace(data, durations=durations), 50)
    counts = list(data.frequencies.values())
    u, p = stats.mannwhitneyu(counts[:50], counts[50:100])
    np.testing.assert_allclose(tables["frequency"].loc[0, ["auc", "p"]].tolist(), [max(u, 2500 - u) / 2500, p])
    scores = tables["scores"].query("scale == 'durativity' and layer == 1").set_index("word")["score"]
    expected = stats.spearmanr(scores[list(durations)], list(durations.values()))
    np.testing.assert_allclose(tables["durations"].loc[1, ["spearman", "p", "verbs"]].tolist(), [*expected, 50])
    assert "durativity/human_correlation" in scale_findings(tables).scalars


@pytest.mark.parametrize(
    ("draws", "seeds", "cause"),
    [
        (0, [], "draws is 0"),
        (1, ["fly"], "'fly' is not in the word list"),
        (1, ["exist"], "'exist' has too few contexts"),
        (1, ["know", "admire", "fear", "owe", "deny"], "fewer than 2 words of class state"),
    ],
)
def test_bad_settings_are_refused(source, draws, seeds, cause):
    with pytest.raises(SprlError, match=cause):
        check_settings(source.contexts, draws, seeds)


def test_the_study_leaves_training_alone_and_can_be_shared_out(pretrained, source):
    def in_halves(work, items):
        results = list(items)
        results[0::2], results[1::2] = work(items[0::2]), work(items[1::2])
        return results

    def generators():
        return (
            torch.get_rng_state().tolist(),
            np.random.get_state()[1].tolist(),
            np.random.get_state()[2],
            random.getstate(),
        )

    model, tokenizer = load_model(pretrained("gpt2"))
    expected = study_scales(model, tokenizer, source.contexts, 20)
    model.train()
    before = generators()
    tables = study_scales(model, tokenizer, source.contexts, 20, spread=in_halves)
    findings = scale_findings(tables)
    assert generators() == before
    assert all(module.training for module in model.modules())
    np.testing.assert_allclose(tables["scores"]["score"], expected["scores"]["score"], atol=1e-3)
    assert tuple(name for name, table in findings.tables.items() if "The " in table.to_csv()) == findings.private


def test_the_command_on_a_run_and_the_figure_over_training(tiny_run, corpus, tmp_path, capsys):
    out = tmp_path / "out"
    options = ["--corpus", corpus, "--durations=false", "--draws=30", "--seeds=know, Fear", f"--output={out}"]
    main(["scales", str(tiny_run("roberta")), *options])
    printed = capsys.readouterr().out
    assert "24 of 200 words were studied, in 72 contexts" in printed
    assert "Left out for too few contexts: activate, adore," in printed
    assert set(read_table(out / "scores.csv").query("seed and `class` == 'state'")["word"]) == {"know", "fear"}
    auc = read_table(out / "layers.csv").query("scale == 'telicity' and layer > 0")["auc"].mean()
    assert read_json(out / "findings.json")["scalars"]["telicity/auc"] == pytest.approx(auc, abs=1e-6)
    assert list(read_json(out / "provenance.json")["data"]["sha256"]) == [corpus]
    training = scales_over_training({40: out, 0: out})
    assert training.notes[1] == f"telicity: mean AUC {auc:.3f} at step 0 and {auc:.3f} at step 40."


def test_any_word_can_be_scored(pretrained, corpus):
    scorer = ScaleScorer.load(pretrained("bert"), corpus=corpus)
    (model, tokenizer), vectors = load_model(pretrained("bert")), scorer.space.vectors
    telicity = scorer.space.scales[1]
    unsampled = [("Kim wins.", "wins", 1, "win"), ("Kim is baking.", "baking", 2, "bake")]  # the corpus has only pasts
    for sentence, word, index, lemma in [
        ("Kim bit and [bit].", "bit", 3, ""),
        ("Kim won.", "Won", 1, "win"),
        *unsampled,
    ]:
        [own] = embed(model, tokenizer, [Context(word, split_words(sentence.replace("[bit]", "bit")), index)])
        high, low = (
            np.mean([vectors[w][2] for w in pole.words if w != lemma], 0) for pole in (telicity.high, telicity.low)
        )
        expected = 2 * (own[2] - low) @ (high - low) / np.sum((high - low) ** 2) - 1
        assert scorer.score(sentence, word).loc[2, "telicity"] == pytest.approx(expected, abs=1e-4)
    others = [word for word in telicity.high.words if word not in ("win", "bake")]
    pole = np.mean([vectors[word] for word in others], 0)
    np.testing.assert_allclose(scorer.space.place(pole[None], [{"win", "bake"}])[0, :, 1], 1)
    with pytest.raises(SprlError, match=r"'Kim \[bit\] and bit.' or 'Kim bit and \[bit\].'"):
        scorer.score("Kim bit and bit.", "bit")
    with pytest.raises(SprlError, match="'cat' is not a word"):
        scorer.score("The cattle ran.", "cat")


@pytest.mark.real
def test_bert_separates_states_from_activities_at_every_layer(tmp_path):
    main(["scales", "google-bert/bert-base-uncased", "--contexts_per_word=2", "--draws=200", f"--output={tmp_path}"])
    assert read_table(tmp_path / "summary.csv").loc[0, "layers_separated"] == "12 of 12"
