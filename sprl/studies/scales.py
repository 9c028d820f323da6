"""Experiment 1 of the verb-aspect paper: do scales made from a few seed words separate the rest of their classes?"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from sprl.data.verbs import Pole, Scale
from sprl.data.verbs_contexts import MIN_HELD_OUT, Context, WordContexts
from sprl.errors import SprlError
from sprl.probes.scales import Draw, draw_seeds, moments, project, word_means
from sprl.studies import scales_statistics as statistics
from sprl.studies.spread import Spread, here

if TYPE_CHECKING:
    from transformers import PreTrainedModel, PreTrainedTokenizerBase

MAX_DRAWS = 100_000

Tables = dict[str, pd.DataFrame]


def study_scales(
    model: "PreTrainedModel",
    tokenizer: "PreTrainedTokenizerBase",
    data: WordContexts,
    draws: int = 1000,
    seeds: Sequence[str] = (),
    standardize: bool = False,
    start_token: bool = True,
    seed: int = 0,
    spread: Spread = here,
) -> Tables:
    """The tables that docs/probes.md describes. `seeds` names the seed words of the paper's single draw."""
    check_settings(data, draws, seeds)
    embeddings = embed_spread(model, tokenizer, data.studied, start_token, spread)
    return scale_tables(embeddings, data, draws, seeds, standardize, seed)


def embed_spread(
    model: "PreTrainedModel",
    tokenizer: "PreTrainedTokenizerBase",
    contexts: Sequence[Context],
    start_token: bool,
    spread: Spread,
) -> np.ndarray:
    from sprl.probes.embeddings import embed  # the statistics need no torch

    return np.stack(spread(lambda part: list(embed(model, tokenizer, part, start_token)), contexts))


def check_settings(data: WordContexts, draws: int, seeds: Sequence[str]) -> None:
    if not 1 <= draws <= MAX_DRAWS:
        raise SprlError(f"draws is {draws}, and must be from 1 to {MAX_DRAWS:,}.")
    named = {word.lower() for word in seeds}
    for word in sorted(named - set(data.words)):
        cause = "has too few contexts in the corpus" if word in data.contexts else "is not in the word list"
        raise SprlError(f"The seed word {word!r} {cause}.")
    for pole in (pole for scale in data.scales() for pole in (scale.high, scale.low)):
        if len(set(pole.words) - named) < MIN_HELD_OUT:
            raise SprlError(f"The seeds leave fewer than {MIN_HELD_OUT} words of class {pole.name} to test.")


def scale_tables(
    embeddings: np.ndarray,
    data: WordContexts,
    draws: int = 1000,
    seeds: Sequence[str] = (),
    standardize: bool = False,
    seed: int = 0,
) -> Tables:
    """The study, from the embeddings of `data.studied`."""
    words, scales = pd.Index(data.words), data.scales()
    vectors = word_means(embeddings, data)
    if standardize:
        mean, deviation = moments(embeddings)
        vectors = (vectors - mean) / deviation
    grams = [layer @ layer.T for layer in vectors.swapaxes(0, 1)]
    frequencies = np.array([data.frequencies[word] for word in words])
    named = {word.lower() for word in seeds}

    parts: dict[str, list[pd.DataFrame]] = {name: [] for name in ("layers", "single_draw", "scores", "frequency")}
    for number, scale in enumerate(scales):
        single_rng, real_rng, shuffled_rng = np.random.default_rng([seed % 2**32, number]).spawn(3)
        high, low = words.get_indexer(scale.high.words), words.get_indexer(scale.low.words)
        single = _single_draw(scale, words, named, single_rng)
        real = draw_seeds(high, low, draws, real_rng) if draws > 1 else single
        shuffled = draw_seeds(high, low, draws, shuffled_rng, shuffle=True)
        found = {
            "layers": statistics.many_draws(grams, real, shuffled, seed % 2**32),
            "single_draw": statistics.single_draw(grams, single),
            "scores": _scores(grams, real, single, scale, words),
            "frequency": statistics.frequency_baseline(frequencies[high], frequencies[low]),
        }
        for name, table in found.items():
            table.insert(0, "scale", scale.name)
            parts[name].append(table)
        if number == 0:
            word_map = _word_map(vectors[:, -1], single, scale, words)

    tables = {name: pd.concat(frames, ignore_index=True) for name, frames in parts.items()}
    if data.durations:
        tables["durations"] = statistics.duration_check(tables["scores"], data.durations)
    for table in tables.values():
        add_depth(table, len(grams) - 1)
    return {**tables, "map": word_map, **_sample_tables(data)}


def add_depth(table: pd.DataFrame, layers: int) -> None:
    """Put `depth`, the layer as a fraction of the last, beside `layer`, so that models can be compared."""
    if "layer" in table:
        table.insert(table.columns.get_loc("layer") + 1, "depth", table["layer"] / layers)


def _single_draw(scale: Scale, words: pd.Index, named: set[str], rng: np.random.Generator) -> Draw:
    """A class's seeds are its named words or, if it has none, a random few."""
    drawn = draw_seeds(words.get_indexer(scale.high.words), words.get_indexer(scale.low.words), 1, rng)

    def split(pole: Pole, seeds: np.ndarray, rest: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        members, is_named = words.get_indexer(pole.words), np.isin(pole.words, list(named))
        return (members[None, is_named], members[None, ~is_named]) if is_named.any() else (seeds, rest)

    high_seeds, high = split(scale.high, drawn.high_seeds, drawn.high)
    low_seeds, low = split(scale.low, drawn.low_seeds, drawn.low)
    return Draw(high_seeds, low_seeds, high, low)


def _word_columns(scale: Scale, single: Draw, words: pd.Index) -> dict[str, np.ndarray | pd.Index]:
    classes = scale.classes
    is_seed = np.isin(np.arange(len(words)), np.c_[single.high_seeds, single.low_seeds])
    return {"word": words, "class": np.array([classes.get(word, "other") for word in words]), "seed": is_seed}


def _scores(grams: list[np.ndarray], real: Draw, single: Draw, scale: Scale, words: pd.Index) -> pd.DataFrame:
    columns = _word_columns(scale, single, words)
    return pd.concat(
        pd.DataFrame(
            {
                "layer": layer,
                **columns,
                "projection": project(gram, single)[0],
                "score": statistics.held_out_scores(project(gram, real), real),
            }
        )
        for layer, gram in enumerate(grams)
    )


def _word_map(vectors: np.ndarray, single: Draw, scale: Scale, words: pd.Index) -> pd.DataFrame:
    """Figure 1's coordinates: along the scale, and along the first principal component of what the scale leaves."""
    table = pd.DataFrame({"scale": scale.name, **_word_columns(scale, single, words)})
    members = words.get_indexer(list(scale.classes))
    direction = vectors[single.high_seeds[0]].mean(0) - vectors[single.low_seeds[0]].mean(0)
    direction /= np.linalg.norm(direction) or 1
    along = vectors[members] @ direction
    rest = vectors[members] - np.outer(along, direction)
    rest -= rest.mean(0)
    rest /= np.linalg.norm(rest, axis=1, keepdims=True).clip(1e-12)  # or one rare word would own the component
    left, lengths, _ = np.linalg.svd(rest, full_matrices=False)
    across = left[:, 0] * lengths[0]
    return table.iloc[members].assign(projection=along, across=across * np.sign(across[np.abs(across).argmax()]))


def _sample_tables(data: WordContexts) -> Tables:
    words = [
        (scale.name, end, pole.name, word, data.frequencies[word], len(data.contexts[word]))
        for scale in data.word_list.scales
        for end, pole in (("high", scale.high), ("low", scale.low))
        for word in pole.words
    ]
    table = pd.DataFrame(words, columns=["scale", "end", "class", "word", "frequency", "contexts"])
    contexts = [(context.word, context.marked) for context in data.studied]
    return {
        "words": table.assign(wanted=data.wanted, studied=table["contexts"] >= data.needed),
        "contexts": pd.DataFrame(contexts, columns=["word", "sentence"]),
    }
