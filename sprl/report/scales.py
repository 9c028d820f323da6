"""Findings of the semantic scales: for one model, and over the checkpoints of a run."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from sprl.report import scales_figures as figures
from sprl.report.findings import Findings, read_table

_CAPTIONS = {
    "summary": "Over the layers after the embeddings. AUC is how often a held-out word of the high class scores above "
    "one of the low class; 0.5 is chance. A layer is separated if most draws are significant after Bonferroni's "
    "correction for the number of layers. With shuffled classes about 0.05 of the uncorrected tests should be "
    "significant.",
    "auc": "Mean AUC over draws of seed words, with the middle 95% of draws when held-out words are resampled too. "
    "Below, the share of draws that are significant in the expected direction, corrected for the number of layers.",
    "single_draw": "The paper's Figures 2 and 3: for one draw of seed words, the difference between the classes' mean "
    "projections. Dots mark p < 0.05 (Mann-Whitney U, uncorrected).",
    "map": "The paper's Figure 1, in two dimensions: the last layer's words along the single draw's scale. Stars are "
    "its seeds. A name that would cover another is left out.",
    "training": "Mean AUC over the layers, and each layer's AUC, at each checkpoint.",
}


def scale_findings(tables: Mapping[str, pd.DataFrame], title: str = "Semantic scales") -> Findings:
    """The scalars are `SCALE/auc` (mean over layers), `SCALE/auc_last_layer` and `durativity/human_correlation`."""
    tables = {"summary": _summary(tables), **tables}
    scalars = {
        f"{row['scale']}/{name}": row[name]
        for _, row in tables["summary"].iterrows()
        for name in ("auc", "auc_last_layer")
    }
    notes = _sample_notes(tables["words"])
    if "durations" in tables and len(durations := tables["durations"].query("layer > 0")):
        rho = durations["spearman"]
        scalars["durativity/human_correlation"] = rho.mean()
        notes.append(
            f"Durativity against people's durations in UDS-Time, over {durations['verbs'].max()} verbs: Spearman's "
            f"correlation is {rho.mean():.2f} on average, and from {rho.min():.2f} to {rho.max():.2f} by layer."
        )
    drawn = {
        "auc": figures.auc_by_layer(tables["layers"], tables["frequency"]),
        "single_draw": figures.single_draw(tables["single_draw"]),
        "map": figures.word_map(tables["map"]),
    }
    return Findings(title, notes, tables, drawn, dict(_CAPTIONS), scalars, shown=("summary",), private=("contexts",))


def scales_over_training(folders: Mapping[int, Path]) -> Findings:
    """From each step's saved `scale_findings`."""
    steps = [
        read_table(folder / "layers.csv", ("scale",)).assign(step=step) for step, folder in sorted(folders.items())
    ]
    table = pd.concat(steps, ignore_index=True)[["step", "scale", "layer", "depth", "auc", "low", "high", "separated"]]
    means = table[table["layer"] > 0].groupby(["scale", "step"], sort=False)["auc"].mean()
    notes = [
        f"{scale}: mean AUC {auc.iloc[0]:.3f} at step {min(folders)} and {auc.iloc[-1]:.3f} at step {max(folders)}."
        for scale, auc in means.groupby("scale", sort=False)
    ]
    drawn = {"training": figures.over_training(table)}
    return Findings("Semantic scales over training", notes, {"training": table}, drawn, dict(_CAPTIONS))


def _summary(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    frequency, words = tables["frequency"].set_index("scale"), tables["words"].query("studied")
    rows = []
    for scale, layers in tables["layers"].query("layer > 0").groupby("scale", sort=False):
        sizes = words[words["scale"] == scale].groupby("class", sort=False).size()
        rows.append(
            {
                "scale": scale,
                "words": " vs ".join(f"{size} {name}" for name, size in sizes.items()),
                "auc": layers["auc"].mean(),
                "auc_min": layers["auc"].min(),
                "auc_max": layers["auc"].max(),
                "auc_last_layer": layers["auc"].iloc[-1],
                "layers_separated": f"{(layers['separated'] > 0.5).sum()} of {len(layers)}",
                "frequency_auc": frequency.loc[scale, "auc"],
                "shuffled_significant": layers["shuffled_significant"].mean(),
            }
        )
    return pd.DataFrame(rows)


def _sample_notes(table: pd.DataFrame) -> list[str]:
    words = table.drop_duplicates("word")
    studied, left_out = words[words["studied"]], words[~words["studied"]]
    short = (studied["contexts"] < studied["wanted"]).sum()
    notes = [
        f"{len(studied)} of {len(words)} words were studied, in {studied['contexts'].sum():,} contexts. {short} of "
        f"them have fewer than the {words['wanted'].iloc[0]} contexts wanted; words.csv has each word's count."
    ]
    if len(left_out):
        notes.append(f"Left out for too few contexts: {', '.join(sorted(left_out['word']))}.")
    return notes
