"""The proto-role paper's footnote 9: divergences between properties, and the group to which each is nearer."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from sprl.report.findings import Findings
from sprl.report.spans import AGENT, PATIENT, UNSTABLE_NOTE, by_group_then_name, group_of, with_panel_stability
from sprl.report.style import COLUMN, panels, styled
from sprl.report.verdicts import ABOVE, CONTRADICTED, SUPPORTED, verdict
from sprl.studies.bootstrap import intervals
from sprl.studies.divergences import resampled_divergences

LOCATION = "change_of_location"
_NEGLIGIBLE = 1e-9  # nats


def divergence_findings(table: pd.DataFrame) -> Findings:
    """Summarise and draw the divergences in a table of `span_contributions`."""
    findings = Findings("Divergences between properties")
    if table["property"].nunique() < 2:
        findings.notes.append("The model has one property, so there is nothing to compare it with.")
        return findings
    pairwise, nearness = [], []
    for rule, rows in with_panel_stability(table).groupby("rule", observed=True):
        draws = resampled_divergences(rows)
        about = {"rule": rule, "sentences": rows["sentence_id"].nunique(), "unstable": rows["unstable"].any()}
        pairwise.append(intervals(draws).reset_index().assign(**about))
        nearness.append(group_divergences(draws).assign(**about))
        findings.figures[f"divergences_{rule}"] = _draw(pairwise[-1])
        findings.captions[f"divergences_{rule}"] = (
            f"KL(row ‖ column) in nats under {rule}, between two properties' evidence over pairs, roles and signs."
        )
    findings.tables["divergences"] = summary = pd.concat(pairwise, ignore_index=True)
    summary.loc[summary["sentences"] < 2, ["low", "high"]] = np.nan
    if not (nearer := pd.concat(nearness, ignore_index=True)).empty:
        findings.tables["nearer_group"] = nearer.assign(nearer=[_nearer(row) for _, row in nearer.iterrows()])
        for row in findings.tables["nearer_group"].query("property == @LOCATION").itertuples():
            findings.scalars[f"{row.rule}/location_ratio"] = float("nan") if row.unstable else row.mean
            findings.notes.append(
                f"Under {row.rule}, {LOCATION} diverges by {row.from_agent:.2f} from the proto-agent properties and by "
                f"{row.from_patient:.2f} from the other proto-patient ones. Nearer group: {row.nearer}."
            )
    if summary["unstable"].any():
        findings.notes.append(UNSTABLE_NOTE)
    return findings


def group_divergences(draws: pd.DataFrame) -> pd.DataFrame:
    """Each property's mean divergence from the others of each group, and the ratio of the two with its interval."""
    names, others = (draws.index.get_level_values(level) for level in ("property", "other"))
    groups = others.map(group_of)
    agent, patient = (draws[(groups == g) & (names != others)].groupby("property").mean() for g in (AGENT, PATIENT))
    agent, patient = agent.align(patient, join="inner")
    ratios = agent.clip(lower=_NEGLIGIBLE) / patient.clip(lower=_NEGLIGIBLE)
    return intervals(ratios).assign(from_agent=agent[0], from_patient=patient[0]).reset_index()


def _nearer(row: pd.Series) -> str:
    said = verdict(row["low"], row["high"], ABOVE, row["sentences"], row["unstable"])
    return {SUPPORTED: PATIENT, CONTRADICTED: AGENT}.get(said, said)


@styled
def _draw(pairwise: pd.DataFrame) -> Figure:
    names = by_group_then_name(pairwise["property"])
    values = pairwise.pivot(index="property", columns="other", values="mean").loc[names, names].to_numpy()
    side = max(COLUMN, 1.2 + 0.2 * len(names))
    figure, [[axes]] = panels(width=side, height=side + 0.1)
    image = axes.imshow(values, cmap="cividis", vmin=0)
    for (row, column), value in np.ndenumerate(values):
        if row != column and np.isfinite(value):
            colour = "black" if image.norm(value) > 0.55 else "white"
            axes.text(column, row, f"{value:.1f}", ha="center", va="center", fontsize=6, color=colour)
    axes.set_xticks(range(len(names)), names, rotation=90)
    axes.set_yticks(range(len(names)), names)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    axes.set_title("KL(row ‖ column), nats" + "\nunstable" * int(pairwise["unstable"].any()))
    return figure
