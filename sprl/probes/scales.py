"""Semantic projection (Grand et al., 2022), for many draws of seed words at once."""

from dataclasses import dataclass

import numpy as np

from sprl.data.verbs_contexts import SEEDS, WordContexts


@dataclass(frozen=True)
class Draw:
    """Indices of words, a row for each draw: the seeds at each end of a scale, and the words held out to test it."""

    high_seeds: np.ndarray
    low_seeds: np.ndarray
    high: np.ndarray
    low: np.ndarray


def draw_seeds(high: np.ndarray, low: np.ndarray, draws: int, rng: np.random.Generator, shuffle: bool = False) -> Draw:
    """With `shuffle`, each draw first deals the words to the two classes anew."""
    if shuffle:
        high, low = np.split(rng.permuted(np.tile(np.r_[high, low], (draws, 1)), axis=1), [len(high)], axis=1)
    else:
        high, low = (rng.permuted(np.tile(words, (draws, 1)), axis=1) for words in (high, low))
    return Draw(high[:, :SEEDS], low[:, :SEEDS], high[:, SEEDS:], low[:, SEEDS:])


def project(gram: np.ndarray, draw: Draw) -> np.ndarray:
    """(draws, words): every word's scalar projection on each draw's scale, given one layer's dot products of words.

    A scale is the mean of all differences between a high and a low seed. That is a weighted sum of words, so the
    dot products are all it takes, however wide the model.
    """
    dots = gram[draw.high_seeds].mean(1) - gram[draw.low_seeds].mean(1)
    squared_length = pick(dots, draw.high_seeds).mean(1) - pick(dots, draw.low_seeds).mean(1)
    return dots / np.sqrt(np.maximum(squared_length, np.finfo(float).tiny))[:, None]


def pick(scores: np.ndarray, words: np.ndarray) -> np.ndarray:
    """Each draw's scores for its own words."""
    return np.take_along_axis(scores, words, axis=1)


def moments(embeddings: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean and standard deviation of each layer's dimensions, by which to standardise (contexts, layers, width)."""
    spread = embeddings.std(0)
    return embeddings.mean(0), np.where(spread > 0, spread, 1)


def word_means(embeddings: np.ndarray, data: WordContexts) -> np.ndarray:
    """(words, layers, width), from the embeddings of `data.studied`."""
    counts = [len(data.contexts[word]) for word in data.words]
    return np.stack([part.mean(0, dtype=float) for part in np.split(embeddings, np.cumsum(counts)[:-1])])
