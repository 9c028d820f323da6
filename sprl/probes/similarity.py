"""How alike two embeddings are, along the last axis."""

import numpy as np
from scipy.stats import rankdata


def cosine(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    first, second = first.astype(float), second.astype(float)  # GPT-2's cosines differ only past 0.99
    return np.vecdot(first, second) / np.sqrt(np.vecdot(first, first) * np.vecdot(second, second))


def spearman(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The correlation of the dimensions' ranks, which a few huge dimensions cannot swamp."""
    middle = (first.shape[-1] + 1) / 2
    return cosine(rankdata(first, axis=-1) - middle, rankdata(second, axis=-1) - middle)
