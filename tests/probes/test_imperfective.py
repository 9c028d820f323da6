import numpy as np
import pandas as pd
import pytest
from scipy import spatial, stats

from sprl.cli.main import main
from sprl.data.verbs_tables import read_pairs
from sprl.report.findings import read_table
from sprl.report.imperfective import _ranges, imperfective_findings, imperfective_over_training
from sprl.studies.imperfective import imperfective_tables, needed_contexts


def simulated(source, layers, change):
    """Embeddings in which each progressive is its simple past plus noise of size `change`, by pair and layer."""
    pairs, rng = source.tense_pairs, np.random.default_rng(0)
    count = len(pairs.pairs)
    embeddings = rng.normal(size=(len(needed_contexts(pairs, source.contexts)), layers, 64))
    embeddings[count : 2 * count] = embeddings[:count] + embeddings[count : 2 * count] * change[..., None]
    return embeddings, imperfective_tables(embeddings, [1] * 40 + [2, 2] + [1] * 30, pairs, source.contexts)


def test_similarities_and_tests_are_scipys(source):
    pairs = source.tense_pairs.pairs
    telic = np.array([pair.group == "telic" for pair in pairs])
    embeddings, tables = simulated(source, 4, 0.5 + np.outer(telic, [0, 0, 1, 1]))
    metrics = {
        "cosine": lambda a, b: 1 - spatial.distance.cosine(a, b),
        "spearman": lambda a, b: stats.spearmanr(a, b)[0],
    }
    for name, metric in metrics.items():
        for layer in (1, 2):
            values = np.array([metric(embeddings[n, layer], embeddings[36 + n, layer]) for n in range(36)])
            np.testing.assert_allclose(tables["similarities"].query(f"layer == {layer}")[name], values)
            row = tables["layers"].query(f"metric == '{name}' and layer == {layer}").iloc[0]
            atelic_values, telic_values = values[~telic], values[telic]
            u, p = stats.mannwhitneyu(atelic_values, telic_values)
            by_verb = stats.mannwhitneyu(atelic_values.reshape(6, 3).mean(1), telic_values.reshape(6, 3).mean(1)).pvalue
            columns = ["telic", "difference", "auc", "p", "p_verbs", "p_verbs_corrected"]
            difference = atelic_values.mean() - telic_values.mean()
            expected = [telic_values.mean(), difference, u / 18**2, p, by_verb, min(1, 4 * by_verb)]
            np.testing.assert_allclose(row[columns].tolist(), expected)
            assert row["difference_low"] < difference < row["difference_high"]
    corrected = imperfective_findings(tables).tables["summary"].query("test == 'verbs, corrected'")
    assert (
        corrected[["atelic_more_similar", "telic_more_similar"]].to_numpy().tolist() == [["layers 2 to 3", "none"]] * 2
    )


def test_verbs_that_differ_at_random_fool_the_test_of_pairs_but_not_that_of_verbs(source):
    by_verb = np.random.default_rng(1).uniform(0.2, 3, size=(12, 300))  # each layer is an experiment of its own
    layers = simulated(source, 300, by_verb.repeat(3, axis=0))[1]["layers"]
    assert (layers["p_verbs"] < 0.05).mean() < 0.07 < 0.15 < (layers["p"] < 0.05).mean()


def test_an_outlier_comes_with_its_sentence_and_its_place_on_the_scales(source):
    change = np.full((36, 7), 0.3)
    change[[4, 30], 2] = 5, 3
    tables = simulated(source, 7, change)[1]
    outliers = tables["outliers"].set_index("pair").sort_index()
    assert outliers["progressive"].tolist() == [source.tense_pairs.pairs[n].progressive.marked for n in (4, 30)]
    cosines = tables["similarities"].query("layer == 2")["cosine"].to_numpy()
    assert outliers.loc[5, "z"] == pytest.approx(stats.zscore(cosines[:18], ddof=1)[4])
    assert outliers[["stativity_progressive", "telicity_simple", "durativity_progressive"]].notna().all(axis=None)
    findings = imperfective_findings(tables)
    assert findings.notes[2].endswith("in 1 of the 2 outliers, and in 1 of the 34 other pairs.")
    assert {name for name, table in findings.tables.items() if "The " in table.to_csv()} == set(findings.private)


def test_layers_are_listed_in_runs():
    assert [_ranges(pd.Series(layers, dtype=int)) for layers in ([], [3], [1, 2, 3, 7])] == [
        "none",
        "layer 3",
        "layers 1 to 3, 7",
    ]


def test_the_command_writes_pairs_that_it_can_read_back(pretrained, source, tmp_path, capsys):
    out = tmp_path / "out"
    command = ["imperfective", pretrained("gpt2"), "--corpus", source.corpus, f"--output={out}"]
    main([*command, "--standardize=true"])
    assert "18 atelic pairs of 6 verbs and 18 telic pairs of 6 verbs" in capsys.readouterr().out
    assert read_pairs(str(out / "pairs.csv")).pairs == source.tense_pairs.pairs
    baked = read_table(out / "places.csv").query("verb == 'bake'")  # the tiny tokenizer has " b", and single letters
    assert baked[["simple_tokens", "progressive_tokens"]].to_numpy().tolist() == [[len("baked"), len("baking")]] * 3
    training = imperfective_over_training({0: out, 5: out}).tables["training"]
    assert training["auc_verbs"].tolist() == read_table(out / "layers.csv")["auc_verbs"].tolist() * 2
    with pytest.raises(SystemExit, match="layers are 0 to 3"):
        main([*command, "--outlier_layer=4"])
