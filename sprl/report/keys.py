"""The names of things in W&B, which are the same for every model."""

STEP = "step"
LOSS = "train/loss"
LEARNING_RATE = "train/learning_rate"


def key(analysis: str, split: str, *parts: str) -> str:
    """As in `scores/validation/accuracy` or `scales/test/figures/auc`. W&B makes a section of the first part."""
    return "/".join([analysis, split, *parts])
