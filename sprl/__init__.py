"""Semantic proto-role labelling, with attribution and verb-aspect probes."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sprl.labeler import Labeler
    from sprl.report.explain import Explanation


def load(run: str | Path) -> "Labeler":
    """The best model of a folder that `sprl fit` made."""
    from sprl.labeler import Labeler  # here, so that `import sprl` does not wait for torch

    return Labeler(run)


def explain(model: Any, sentence: str, tokenizer: Any = None, **options: Any) -> "Explanation":
    """What each word contributes in a classifier or language model: a hub name, a folder, or a model and tokenizer.

    The options are `target`, `against`, `rule`, `layer` and `shap`, as in `sprl explain --help`.
    """
    from sprl.labeler import explain_text

    return explain_text(model, sentence, tokenizer, **options)
