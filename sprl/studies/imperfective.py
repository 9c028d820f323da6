"""Experiment 2 of the verb-aspect paper: is an atelic verb's progressive more like its simple past than a telic's?

*Was singing* entails *sang*, but *was building a house* does not entail *built a house* (Dowty, 1977).
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from sprl.data.verbs_contexts import Context, WordContexts
from sprl.data.verbs_pairs import ATELIC, TELIC, TensePairs
from sprl.errors import SprlError
from sprl.probes.scales import moments
from sprl.probes.scorer import ScaleSpace
from sprl.probes.similarity import cosine, spearman
from sprl.studies.bootstrap import intervals, resampled_means
from sprl.studies.scales import Tables, add_depth, embed_spread
from sprl.studies.scales_statistics import mann_whitney
from sprl.studies.spread import Spread, here

if TYPE_CHECKING:
    from transformers import PreTrainedModel, PreTrainedTokenizerBase

METRICS = {"cosine": cosine, "spearman": spearman}
OUTLIER_Z = 2
SCALE_CONTEXTS = 3  # a word. These scales average over whole classes, so they need fewer than Experiment 1's


def study_imperfective(
    model: "PreTrainedModel",
    tokenizer: "PreTrainedTokenizerBase",
    pairs: TensePairs,
    data: WordContexts,
    outlier_layer: int | None = None,
    standardize: bool = False,
    spread: Spread = here,
) -> Tables:
    """The tables that docs/probes.md describes. By default `outlier_layer` is a third of the way up."""
    from sprl.models.tokens import tokenize  # the statistics need no transformers

    _checked_layer(outlier_layer, model.config.get_text_config().num_hidden_layers)
    contexts = needed_contexts(pairs, data)
    verbs = contexts[: 2 * len(pairs.pairs)]
    tokens = tokenize(tokenizer, [verb.sentence for verb in verbs])
    pieces = [len(its_tokens.of([verb.index])) for verb, its_tokens in zip(verbs, tokens, strict=True)]
    embeddings = embed_spread(model, tokenizer, contexts, True, spread)
    return imperfective_tables(embeddings, pieces, pairs, data, outlier_layer, standardize)


def needed_contexts(pairs: TensePairs, data: WordContexts) -> list[Context]:
    """The simple pasts, the progressives, then the contexts that make the scales."""
    return [*(p.simple for p in pairs.pairs), *(p.progressive for p in pairs.pairs), *_thinned(data).studied]


def imperfective_tables(
    embeddings: np.ndarray,
    pieces: Sequence[int],
    pairs: TensePairs,
    data: WordContexts,
    outlier_layer: int | None = None,
    standardize: bool = False,
) -> Tables:
    """The study, from the embeddings of `needed_contexts` and the number of tokens in each of its pairs' verbs."""
    count, last = len(pairs.pairs), embeddings.shape[1] - 1
    layer = _checked_layer(outlier_layer, last)
    if standardize:
        mean, deviation = moments(embeddings)
        embeddings = (embeddings - mean) / deviation
    simple, progressive, listed = np.split(embeddings, [count, 2 * count])
    rows = [(n, p.verb, p.group, p.simple.marked, p.progressive.marked) for n, p in enumerate(pairs.pairs, 1)]
    sentences = pd.DataFrame(rows, columns=["pair", "verb", "class", "simple", "progressive"])
    keys = sentences[["pair", "verb", "class"]]
    similarities = pd.concat(
        (
            keys.assign(
                layer=at, **{name: metric(simple[:, at], progressive[:, at]) for name, metric in METRICS.items()}
            )
            for at in range(last + 1)
        ),
        ignore_index=True,
    )

    places = similarities[similarities["layer"] == layer].reset_index(drop=True)
    in_class = places.groupby("class")["cosine"]
    places["z"] = (places["cosine"] - in_class.transform("mean")) / in_class.transform("std")
    places["outlier"] = places["z"].abs() > OUTLIER_Z
    places["simple_tokens"], places["progressive_tokens"] = pieces[:count], pieces[count:]
    space = ScaleSpace.fit(listed[:, [layer]], _thinned(data))
    for tense, embedded in (("progressive", progressive), ("simple", simple)):
        on_scales = space.place(embedded[:, [layer]], keys["verb"].tolist())[:, 0]
        places[[f"{scale.name}_{tense}" for scale in space.scales]] = on_scales

    tables = {
        "layers": pd.concat((_by_layer(similarities, metric) for metric in METRICS), ignore_index=True),
        "similarities": similarities,
        "places": places,
    }
    for table in tables.values():
        add_depth(table, last)
    outliers = places[places["outlier"]].drop(columns="outlier").merge(sentences).sort_values("z", ignore_index=True)
    skipped = pd.DataFrame(list(pairs.skipped.items()), columns=["reason", "clauses"])
    return {**tables, "outliers": outliers, "pairs": sentences, "skipped": skipped}


def _checked_layer(layer: int | None, last: int) -> int:
    if layer is not None and not 0 <= layer <= last:
        raise SprlError(f"outlier_layer is {layer}, and this model's layers are 0 to {last}.")
    return max(1, round(last / 3)) if layer is None else layer


def _thinned(data: WordContexts) -> WordContexts:
    return replace(data, contexts={word: data.contexts[word][:SCALE_CONTEXTS] for word in data.words}, needed=1)


def _by_layer(similarities: pd.DataFrame, metric: str) -> pd.DataFrame:
    """The paper's test takes pairs as independent, but one verb's are not. So the verbs' means are tested too."""
    by_pair = similarities.pivot(index=["class", "verb", "pair"], columns="layer", values=metric)
    by_verb = by_pair.groupby(["class", "verb"]).mean()
    means = resampled_means(similarities, metric, ["class", "layer"], cluster="verb")
    table = pd.DataFrame({"metric": metric, "layer": by_pair.columns})
    estimates = {TELIC: means.loc[TELIC], ATELIC: means.loc[ATELIC], "difference": means.loc[ATELIC] - means.loc[TELIC]}
    for name, draws in estimates.items():
        table[[name, f"{name}_low", f"{name}_high"]] = intervals(draws).to_numpy()
    for suffix, units in (("", by_pair), ("_verbs", by_verb)):
        table[f"auc{suffix}"], table[f"p{suffix}"] = mann_whitney(*(units.loc[c].to_numpy().T for c in (ATELIC, TELIC)))
    table["p_verbs_corrected"] = np.minimum(table["p_verbs"] * len(table), 1)  # Bonferroni
    return table
