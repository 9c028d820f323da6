"""The proto-role paper's claims, each with this model's effect size, interval and verdict."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import NullLocator

from sprl.report.findings import Findings, cell_text
from sprl.report.paper_claims import Claim, divergence_claims, layer_claims, span_claims, verbnet_claims
from sprl.report.spans import UNSTABLE_NOTE, pair_shares, with_groups, with_panel_stability, with_stability
from sprl.report.style import PAGE, PALETTE, panels, styled
from sprl.report.verbnet import PANEL, answered_rows
from sprl.report.verdicts import MARGIN, MIN_SENTENCES, NO_VERDICT, UNSTABLE, range_text, verdict

_REACH = 16  # the figure shows ratios from 1 / _REACH to _REACH
_CLAIMED = "#DCEFE3"


def claim_findings(
    table: pd.DataFrame, layers: pd.DataFrame | None = None, answers: pd.DataFrame | None = None
) -> Findings:
    """Test the claims on `span_contributions` and, where given, on `layer_contributions` and `verbnet_answers`."""
    grouped = with_groups(table)
    marked = with_panel_stability(grouped)
    tests = [(marked, span_claims), (marked, divergence_claims)]
    if layers is not None:
        tests.append((with_stability(pair_shares(layers.assign(group="all")), layers, ["rule", "layer"]), layer_claims))
    if answers is not None:
        tests.append((with_panel_stability(answered_rows(grouped, answers), PANEL), verbnet_claims))
    claims = pd.DataFrame(
        _row(rule, claim)
        for rows, claims_of in tests
        for rule, its_rows in rows.groupby("rule", observed=True)
        for claim in claims_of(its_rows)
    )
    needed = [("layers", layers), ("verbnet", answers)]
    sound = claims["effect"].mask(claims["verdict"].isin(NO_VERDICT))
    return Findings(
        "The paper's claims, tested on this model",
        notes=[
            "Each effect is a ratio, with a 95% interval from resampling sentences. A claim is supported if the "
            "interval lies inside the claimed range, and contradicted if it lies wholly outside.",
            f"Equal, and little different, mean within a factor of {MARGIN}. A verdict needs {MIN_SENTENCES} sentences "
            "on each side. Intervals are not corrected for the number of claims, and describe this one fine-tune.",
            *(f"The claims that need the {name} study are left out." for name, given in needed if given is None),
            *([UNSTABLE_NOTE] if (claims["verdict"] == UNSTABLE).any() else []),
        ],
        tables={"verdicts": _side_by_side(claims), "claims": claims},
        figures={"claims": _draw(claims)},
        captions={
            "verdicts": "The paper makes some claims of one model only. claims.csv says what each ratio measures.",
            "claims": "Effects with 95% intervals. A hollow mark has no verdict: it is unstable, or rests on too few "
            "sentences. An arrowhead lies beyond the axis.",
        },
        scalars=dict(zip(claims["rule"] + "/" + claims["name"], sound, strict=True)),
        shown=("verdicts",),
    )


def _row(rule: str, claim: Claim) -> dict[str, object]:
    effect = claim.effect
    return {
        "rule": rule,
        "name": claim.name,
        "where": claim.where,
        "claim": claim.text,
        "measure": claim.measure,
        "claimed_low": claim.claimed[0],
        "claimed_high": claim.claimed[1],
        "effect": effect["mean"],
        **{name: effect[name] for name in ("low", "high", "sentences")},
        "verdict": verdict(effect["low"], effect["high"], claim.claimed, effect["sentences"], effect["unstable"]),
    }


def _side_by_side(claims: pd.DataFrame) -> pd.DataFrame:
    rows: dict[str, dict[str, str]] = {}
    for row in claims.itertuples():
        effect, low, high = map(cell_text, (row.effect, row.low, row.high))
        claimed = range_text((row.claimed_low, row.claimed_high))
        cells = rows.setdefault(row.name, {"claim": row.claim, "where": row.where, "claimed": claimed})
        cells |= {row.rule: f"{effect} [{low}, {high}]" if low else effect, f"{row.rule} verdict": row.verdict}
    return pd.DataFrame(rows.values())


@styled
def _draw(claims: pd.DataFrame) -> Figure:
    listed, rules = claims.drop_duplicates("name"), claims["rule"].unique()
    figure, [[axes]] = panels(width=PAGE, height=0.8 + 0.23 * len(listed))
    axes.set(
        xscale="log", xlim=(1 / _REACH / 1.1, _REACH * 1.1), ylim=(len(listed) - 0.5, -0.5), xlabel="Effect (ratio)"
    )
    start, stop = listed[["claimed_low", "claimed_high"]].clip(*axes.get_xlim()).to_numpy().T
    axes.barh(range(len(listed)), stop - start, 0.85, start, color=_CLAIMED)
    handles: list[Patch | Line2D] = [Patch(color=_CLAIMED, label="claimed range")]
    for number, (rule, colour, shape) in enumerate(zip(rules, PALETTE[::3], "osD", strict=False)):
        handles.append(Line2D([], [], color=colour, marker=shape, label=rule))
        for row in claims[claims["rule"] == rule].itertuples():
            place = list(listed["name"]).index(row.name) + (number - (len(rules) - 1) / 2) * 0.7 / len(rules)
            effect, (low, high) = (
                np.clip(row.effect, 1 / _REACH, _REACH),
                np.clip([row.low, row.high], *axes.get_xlim()),
            )
            marker = ">" if row.effect > _REACH else "<" if row.effect < 1 / _REACH else shape
            face = "white" if row.verdict in NO_VERDICT else colour
            axes.plot([low, high], [place, place], color=colour)
            axes.plot(effect, place, marker=marker, color=colour, markerfacecolor=face, markersize=3.5)
    axes.axvline(1, color="black", linewidth=0.5)
    axes.set_xticks([1 / 16, 1 / 4, 1, 4, 16], ["1/16", "1/4", "1", "4", "16"])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set_yticks(range(len(listed)), listed["claim"] + " (" + listed["where"] + ")")
    axes.tick_params(axis="y", length=0)
    figure.legend(handles=handles, loc="outside upper right", ncols=len(handles))
    return figure
