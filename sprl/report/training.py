"""How the spans' shares move over training, from the contributions saved at each checkpoint."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from sprl.report.findings import Findings, read_table
from sprl.report.span_plots import draw_shares
from sprl.report.spans import UNSTABLE_NOTE


def training_findings(folders: Mapping[int, Path]) -> Findings:
    """`folders` holds the saved `contribution_findings` of each step, as `RunFolder.analyses` lists them."""
    findings = Findings("Shares over training")
    if not folders:
        findings.notes.append("This run saved no contributions at its checkpoints, so there are no curves to draw.")
        return findings
    by_step = {step: read_table(folder / "shares.csv") for step, folder in sorted(folders.items())}
    shares = pd.concat(by_step, names=["step", None]).reset_index("step").reset_index(drop=True)
    findings.tables["shares_by_step"] = shares
    findings.figures["shares_by_step"] = draw_shares(shares, "step", "Training step")
    findings.captions["shares_by_step"] = (
        "Each role's mean share of the four roles' evidence per token. Ribbons are 95% intervals from resampling "
        "sentences. At step 0 the head is untrained, so the shares show what the architecture alone gives a span."
    )
    if shares["unstable"].any():
        findings.notes.append(UNSTABLE_NOTE)
    return findings
