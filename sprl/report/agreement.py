"""The proto-role paper's Figures 6 and 7, on number agreement."""

from collections.abc import Sequence
from itertools import product
from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.patches import Rectangle

from sprl.data.agreement import CONDITIONS, NUMBERS, SLOTS
from sprl.report.findings import Findings
from sprl.report.spans import UNSTABLE_ABOVE, UNSTABLE_NOTE
from sprl.report.style import NEGATIVE, POSITIVE, panels, styled
from sprl.studies.agreement import ACROSS, INIT, mean_contributions, subject_preference

MAX_DRAWN = 4  # with more models than this, figures and printed tables have only their mean
_COLOURS = LinearSegmentedColormap.from_list("contribution", [NEGATIVE, "white", POSITIVE])
_READING = (
    "Each word's mean contribution to the singular and plural forms of its sentence's verb, z-scored over all verbs. "
    "The box is the subject's contribution to the right form. A panel across models gives the bounds of a 95% interval."
)


def agreement_findings(contributions: pd.DataFrame, items: int) -> Findings:
    """From the `word_contributions` of one or more models, each of which was given `items` sentences."""
    preference = subject_preference(contributions)
    preference["unstable"] = preference["runaway"] > UNSTABLE_ABOVE
    keys = ["model", "rule", "condition"]
    means = mean_contributions(contributions).merge(preference[[*keys, "unstable"]], on=keys)
    models, rules = list(contributions["model"].unique()), list(contributions["rule"].unique())
    drawn = [ACROSS] if len(models) > MAX_DRAWN else [*models, ACROSS]
    present = set(zip(means["model"], means["rule"], strict=True))

    findings = Findings("Number agreement", shown=("summary",))
    summary = preference[preference["model"].isin(drawn)].drop(columns="unstable").reset_index(drop=True)
    findings.tables = {"summary": summary, "by_model": preference, "means": means, "contributions": contributions}
    findings.captions["summary"] = (
        "subject_right: the share of items in which the subject contributes more to the right verb form than to the "
        "wrong one, with its 95% interval. model_right: the share in which the model prefers the right form."
    )
    for rule in rules:
        if columns := [(model, rule) for model in drawn if (model, rule) in present]:
            findings.figures[f"figure7_{rule}"] = _figure(means, columns, len(models))
            findings.captions[f"figure7_{rule}"] = f"Figure 7, under {rule}. {_READING}"
    compared = [model for model in drawn if {(model, "shapley"), (model, "cd-t")} <= present]
    if ACROSS in compared and contributions.groupby("rule")["model"].nunique()["cd-t"] < len(models):
        compared.remove(ACROSS)  # its shapley mean would take in LSTMs, which have no CD-T
    if compared:
        findings.figures["figure6"] = _figure(means, list(product(compared, ["shapley", "cd-t"])), len(models))
        findings.captions["figure6"] = f"Figure 6: GCD-T as published (shapley) beside CD-T. {_READING}"

    for model, rows in contributions.groupby("model", sort=False):
        findings.notes.append(
            f"{model}: {rows['id'].nunique()} of {items} sentences (the others have an unknown word or a verb in "
            f"pieces), normalised over both forms of {rows['verbs'].iloc[0]} verbs."
        )
    unstable = preference[preference["unstable"] & (preference["model"] != ACROSS)]
    if names := sorted({f"{model} under {rule}" for model, rule in unstable[["model", "rule"]].to_numpy()}):
        findings.notes.append(f"{UNSTABLE_NOTE} That is so for {', '.join(names)}.")
    return findings


@styled
def _figure(means: pd.DataFrame, columns: Sequence[tuple[str, str]], models: int) -> Figure:
    """A row of panels for each condition, and a column for each (model, rule)."""
    cells = means.set_index(["model", "rule", "condition"]).sort_index()
    has_init = any((cells.loc[column]["word"] == INIT).any() for column in columns)
    words = [INIT, *SLOTS] if has_init else list(SLOTS)
    figure, grid = panels(2, len(columns), width=2 + 1.15 * len(columns), height=4.4, sharey="row")
    for (row, condition), (place, (model, rule)) in product(enumerate(CONDITIONS), enumerate(columns)):
        axes, panel = grid[row, place], cells.loc[model, rule, condition]
        image = _heatmap(axes, panel, words, shows_bounds=model == ACROSS)
        axes.add_patch(Rectangle((row - 0.5, words.index("subject") - 0.5), 1, 1, fill=False, lw=1.5, clip_on=False))
        name = f"{panel['clusters'].max()} of {models} models" if model == ACROSS else _short(model, columns)
        title = [fill(name.removeprefix(f"{models} of "), 18), rule] if row == 0 else []
        axes.set_title("\n".join(title + ["unstable"] * bool(panel["unstable"].any())), fontsize=7)
        numbers = dict(zip(("subject", "distractor"), condition.split("_"), strict=True))
        axes.set_yticks(range(len(words)), [f"{numbers.get(word, '')} {word}".strip() for word in words])
    figure.supxlabel("Verb form")
    figure.colorbar(image, ax=grid, extend="both", shrink=0.6, ticks=[-1, 0, 1], label="Contribution (z)")
    return figure


def _short(model: str, columns: Sequence[tuple[str, str]]) -> str:
    """A name's last part, unless another model has the same."""
    ends = {other: other.rstrip("/").rpartition("/")[2] for other, _ in columns}
    return ends[model] if list(ends.values()).count(ends[model]) == 1 else model


def _heatmap(axes: Axes, panel: pd.DataFrame, words: Sequence[str], shows_bounds: bool) -> AxesImage:
    mean, low, high = (
        panel.pivot(index="word", columns="form", values=name).reindex(index=words, columns=NUMBERS).to_numpy()
        for name in ("mean", "low", "high")
    )
    image = axes.imshow(mean, cmap=_COLOURS, vmin=-1, vmax=1, aspect="auto")
    for y, x in np.argwhere(np.isfinite(mean)):
        text = f"{high[y, x]:.2f}\n{low[y, x]:.2f}" if shows_bounds else f"{mean[y, x]:.2f}"
        colour = "white" if abs(mean[y, x]) > 0.75 else "black"
        axes.text(x, y, text.replace("-", "−"), ha="center", va="center", color=colour, fontsize=7 - shows_bounds)
    axes.set_xticks([0, 1], NUMBERS)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    return image
