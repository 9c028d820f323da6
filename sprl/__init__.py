"""Semantic proto-role labelling, with attribution and verb-aspect probes."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sprl.labeler import Labeler


def load(run: str | Path) -> "Labeler":
    """The best model of a folder that `sprl fit` made."""
    from sprl.labeler import Labeler  # here, so that `import sprl` does not wait for torch

    return Labeler(run)
