import json
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import torch
import yaml
from scipy import stats
from sklearn.metrics import f1_score

from sprl.cli.configs import packaged
from sprl.cli.fit import parse
from sprl.cli.main import main
from sprl.data.store import load_rated, save_rated
from sprl.errors import SprlError
from sprl.models.calibration import best_thresholds, with_thresholds
from sprl.models.metrics import prediction_rows, prediction_table
from sprl.models.run import RunFolder
from sprl.report.compare import looks_of, score_comparison
from sprl.report.dashboard import plotted, workspace
from sprl.studies.compare import Entrant, common_test_data, compare_scores
from sprl.studies.holm import holm
from tests.data.toy import toy_data
from tests.fit.reading import wandb_history


@pytest.fixture(scope="module")
def examples():
    """200 sentences with one pair, one property and one rating each."""
    example = toy_data().splits["test"][0]
    return [
        replace(example, id=f"{n:03}", sentence_id=f"s{n}", ratings={"p": (5 if n % 2 else 1,)}) for n in range(200)
    ]


def entrant(examples, model, seed, right):
    logits = torch.tensor(
        [1.0 if (e.ratings["p"] == (5,)) == ok else -1.0 for e, ok in zip(examples, right, strict=True)]
    )
    table = prediction_table(list(prediction_rows(examples, logits[:, None, None], {"p": False})))
    return Entrant(f"{model}{seed}", model, seed, "toy", examples, table)


def compared(*entrants):
    tables = compare_scores(entrants, common_test_data(entrants, shared=False))
    scores = tables["scores"].query("voice == 'all'").set_index(["model", "measure"])
    return scores, tables["differences"].query("voice == 'all' and measure == 'accuracy'")


def test_a_paired_difference_matches_scipys_bootstrap(examples):
    generator = np.random.default_rng(0)
    first = generator.random(200) < 0.8
    second = first & (generator.random(200) < 0.93)
    scores, tests = compared(entrant(examples, "a", 0, first), entrant(examples, "b", 0, second))
    expected = stats.bootstrap([100.0 * first - 100.0 * second], np.mean, method="percentile", random_state=0)
    [test] = tests.to_dict("records")
    assert test["mean"] == pytest.approx(100 * (first.mean() - second.mean())) and test["p"] < 0.01
    assert (test["low"], test["high"]) == pytest.approx(tuple(expected.confidence_interval), abs=0.51)
    truth = np.arange(200) % 2 == 1
    assert scores.at[("a", "macro F1"), "mean"] == pytest.approx(100 * f1_score(truth, truth == first))


def test_seeds_are_averaged_and_their_spread_widens_the_test(examples):
    def right(share):
        return np.arange(200) < 200 * share

    seeds = [entrant(examples, "a", seed, right(share)) for seed, share in enumerate([0.6, 0.9, 0.9])]
    scores, tests = compared(*seeds, entrant(examples, "b", 0, right(0.72)), entrant(examples, "c", 0, right(0.72)))
    assert list(scores.loc[("a", "accuracy"), ["mean", "seeds", "seed_sd"]]) == pytest.approx([80, 3, 300**0.5])
    assert tests["p"].min() > 0.2 and tests["p"].iloc[-1] == 1


def test_a_tuned_model_that_knows_nothing_only_ties_with_its_baseline(examples):
    blind = entrant(examples, "a", 0, np.arange(200) % 2 == 0)  # the same probability for every pair
    thresholds = best_thresholds(blind.predictions)
    scores, _ = compared(replace(blind, predictions=with_thresholds(blind.predictions, thresholds)))
    tuned = scores.xs("tuned macro F1", level="measure")["mean"]
    assert tuned.to_dict() == pytest.approx({"a": 200 / 3, "always yes": 200 / 3})
    assert scores.at[("a", "macro F1"), "mean"] == 0 and scores.at[("a", "tuned accuracy"), "mean"] == 50


def test_a_model_named_by_many_settings_fits_the_legend(examples):
    run = entrant(examples, f"model ({', '.join(['some_setting False'] * 9)})", 0, [True] * 200)
    tables = compare_scores([run], common_test_data([run], shared=False))
    figure = score_comparison(tables, looks_of([run.model])).figures["by-property"]
    figure.draw_without_rendering()
    assert figure.legends[0].get_window_extent().width < figure.bbox.width


def test_holm_by_hand():
    assert holm(pd.Series([0.04, 0.01, 0.03])).tolist() == pytest.approx([0.06, 0.03, 0.06])


def test_other_test_data_are_refused_or_cut_to_what_is_shared(examples):
    changed = [replace(examples[0], ratings={"p": (2,)}), *examples[1:150]]
    runs = [entrant(examples, "a", 0, [True] * 200), entrant(changed, "b", 0, [True] * 150)]
    with pytest.raises(SprlError, match=r"(?s)different data.*a0: 200 pairs.*--shared.*149 pairs"):
        common_test_data(runs, shared=False)
    assert len(common_test_data(runs, shared=True)) == 149


def copy_of(run, folder, **changes):
    copy = RunFolder(shutil.copytree(run.path, folder, ignore=shutil.ignore_patterns("wandb", "data")))
    settings, rated = run.settings(), load_rated(run.data)
    settings["model"] |= changes.get("model", {})
    copy.config.write_text(yaml.safe_dump(settings))
    copy.manifest_file.write_text(json.dumps(run.manifest() | {"seed": changes.get("seed", 0)}))
    first = rated.splits["test"][0]
    hostile = replace(first.sentence, words=("</script><b>=1", *first.sentence.words[1:]))
    rated.splits["test"][0] = replace(first, sentence=hostile)
    save_rated(rated, copy.data)
    return str(copy.path)


def test_the_page_groups_seeds_and_works_alone_in_a_browser(full_run, tmp_path, context):
    runs = [
        copy_of(full_run, tmp_path / "a"),
        copy_of(full_run, tmp_path / "b", seed=1),
        copy_of(full_run, tmp_path / "c", model={"dropout": 0.3}),
    ]
    with pytest.raises(SystemExit, match="count twice"):
        main(["compare", runs[0], runs[0], "--output", str(tmp_path / "twice.html")])
    main(["compare", *runs, "--output", str(tmp_path / "out" / "report.html")])
    summary = pd.read_csv(tmp_path / "out" / "report-files" / "scores" / "summary.csv").query("voice == 'all'")
    assert summary["seeds"].tolist()[:2] == [2, 1] and "(dropout 0.3)" in summary["model"].iloc[1]
    assert r"\toprule" in (tmp_path / "out" / "report-files" / "scores" / "tests.tex").read_text()

    page = context.new_page()
    page.goto(shutil.copy(tmp_path / "out" / "report.html", tmp_path / "alone.html").as_uri())
    assert page.locator("img").count() == 6
    assert page.locator("#rows tr").count() == len(toy_data().splits["test"])
    page.fill("#search", "</script>")
    assert page.locator("#rows tr").count() == 1 and "</script><b>=1" in page.inner_text("#rows")
    page.check("#disagree")
    assert page.locator("#rows tr").count() == 0


def test_every_key_that_the_dashboard_plots_is_in_a_real_run(full_run, capsys):
    logged = {key: value for values in wandb_history(full_run).values() for key, value in values.items()}
    [files] = full_run.path.glob("wandb/offline-run-*/files")
    board = workspace("team", "sprl")
    board._to_model()  # what `save` would send, which validates it
    main(["dashboard", "--dry-run"])
    printed = capsys.readouterr().out.split()
    for panel in (panel for section in board.sections for panel in section.panels):
        keys = plotted(panel)[1]
        assert keys and set(keys) <= logged.keys() & set(printed)
        if fields := getattr(panel, "chart_fields", None):
            assert set(fields.values()) <= set(json.loads((files / logged[keys[0]]["path"]).read_text())["columns"])


def test_the_sweep_sets_real_options_and_follows_a_logged_key(full_run):
    sweep = yaml.safe_load((packaged()["quick.yaml"].parent / "sweeps" / "learning-rate.yaml").read_text())
    chosen = [f"--{name}={values['values'][-1]}" for name, values in sweep["parameters"].items()]
    cli = parse([*sweep["command"][2:-1], *chosen])
    assert (cli.model.learning_rate, cli.config.seed_everything) == (1e-4, 2)
    assert sweep["metric"]["name"] in wandb_history(full_run)[9]
