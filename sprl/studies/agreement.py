"""Which words make a language model prefer a singular or a plural verb (the proto-role paper's Appendix C.1)."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import torch
from scipy import stats

from sprl.attribution import RUNAWAY_GROWTH, decompose_lstm, sweep
from sprl.attribution.rules import find_rule
from sprl.data.agreement import CONDITIONS, NUMBERS, SLOTS, AgreementData, Item, Verb
from sprl.data.spacing import natural
from sprl.errors import SprlError
from sprl.models.batching import focus_on, map_batches, pad
from sprl.models.tokens import Tokens
from sprl.studies.agreement_models import INITIAL_STATE, LanguageModel
from sprl.studies.bootstrap import mean_intervals

RULES = ("shapley", "marginal", "cd-t")
INIT = "initial state"
ACROSS = "across models"
_CPU = torch.device("cpu")


def word_contributions(
    name: str, model: LanguageModel, data: AgreementData, rules: Sequence[str] = RULES
) -> pd.DataFrame:
    """A row for each item, rule and word. docs/agreement.md lists the columns.

    A word's contributions to the two forms of the item's verb are z-scored over its contributions to all verbs.
    """
    rules = [rule for rule in dict.fromkeys(rules) if not (model.is_lstm and find_rule(rule).splits_attention)]
    if not rules:
        raise SprlError(f"{name} is an LSTM, so it needs a rule other than cd-t.")
    verbs = _single_token_verbs(model, data.verbs)
    if len(verbs) < 2:
        raise SprlError(
            f"{name} has both forms of fewer than two verbs as single tokens, so nothing can be normalised."
        )
    column = {verb: index for index, verb in enumerate(verbs)}
    outputs = [token for pair in verbs.values() for token in pair]

    by_prefix: dict[tuple[str, ...], list[Item]] = {}  # a prefix is run once, however many verbs follow it
    for item in data.items:
        if item.verb in verbs:
            by_prefix.setdefault(item.prefix, []).append(item)
    encoded = model.tokenize([natural([*prefix, items[0].verb[0], "."]) for prefix, items in by_prefix.items()])
    cases = [
        (*prompt, items)
        for tokens, items in zip(encoded, by_prefix.values(), strict=True)
        if (prompt := _prompt(model, tokens))
    ]
    if missing := sorted(set(CONDITIONS) - {item.condition for *_, items in cases for item in items}):
        raise SprlError(f"{name} can read no {missing[0]} sentence: each has an unknown word or a verb in pieces.")
    prompts = [tokens for tokens, *_ in cases]
    slots = ({INIT: INITIAL_STATE} if prompts[0].of([INITIAL_STATE]) else {}) | {s: i for i, s in enumerate(SLOTS)}

    def measure(batch: list[int]) -> list[list[tuple]]:
        tokens = [prompts[index] for index in batch]
        (ids, mask), focus = pad(tokens, 0, _CPU), focus_on(tokens, [[[w] for w in slots.values()]] * len(batch), _CPU)
        inputs = (model.network, ids, focus, mask, [cases[index][1] for index in batch], outputs)
        if model.is_lstm:
            results = {(rule, 0): decompose_lstm(*inputs, rule) for rule in rules}
        else:
            results = sweep(*inputs, [0], rules)
        rows: list[list[tuple]] = [[] for _ in batch]
        for (rule, _), parts in results.items():
            raw, logits = parts.focus.cpu().double(), parts.logits.cpu().unflatten(1, (-1, 2)).numpy()
            z = ((raw - raw.mean(2, keepdim=True)) / raw.std(2, correction=0, keepdim=True)).unflatten(2, (-1, 2))
            for row, (index, scores, growth) in enumerate(zip(batch, z.numpy(), parts.growth.tolist(), strict=True)):
                for item in cases[index][2]:
                    verb, right = column[item.verb], CONDITIONS.index(item.condition)
                    is_right = logits[row, verb, right] > logits[row, verb, 1 - right]
                    about = (rule, item.id, " ".join(item.prefix), item.condition, item.verb[right], is_right)
                    rows[row] += [(*about, *cell) for cell in zip(slots, *scores[:, verb].T, growth, strict=True)]
        return rows

    rows = [row for rows in map_batches(measure, prompts, f"Decomposing {name}", max_tokens=1024) for row in rows]
    columns = ["rule", "id", "prefix", "condition", "verb", "model_right", "word", *NUMBERS, "growth"]
    table = pd.DataFrame(rows, columns=columns)
    table.insert(0, "model", name)
    return table.assign(runaway=table["growth"] > RUNAWAY_GROWTH, verbs=len(verbs))


def _single_token_verbs(model: LanguageModel, verbs: Sequence[Verb]) -> dict[Verb, tuple[int, int]]:
    """A verb counts only if both forms do, which keeps the numbers balanced."""
    encoded = model.tokenize([natural(["it", form]) for verb in verbs for form in verb])
    pieces = [[tokens.ids[position] for position in tokens.of([1])] for tokens in encoded]
    return {
        verb: (singular[0], plural[0])
        for verb, singular, plural in zip(verbs, pieces[::2], pieces[1::2], strict=True)
        if len(singular) == len(plural) == 1 and model.unknown_id not in singular + plural
    }


def _prompt(model: LanguageModel, tokens: Tokens) -> tuple[Tokens, int] | None:
    """The tokens with the verb masked or cut off, and where to read. None if the model lacks a word before the verb."""
    [verb] = tokens.of([len(SLOTS)])
    if any(tokens.ids[position] == model.unknown_id for position in tokens.of(range(len(SLOTS)))):
        return None
    if model.mask_id is None:
        return Tokens(tokens.ids[:verb], tokens.words[:verb]), verb - 1
    return Tokens([*tokens.ids[:verb], model.mask_id, *tokens.ids[verb + 1 :]], tokens.words), verb


def mean_contributions(contributions: pd.DataFrame) -> pd.DataFrame:
    """The cells of Figures 6 and 7, with 95% intervals: over prefixes for one model, and over models `ACROSS` them."""
    keys = ["model", "rule", "condition", "word"]
    long = contributions.melt([*keys, "prefix"], list(NUMBERS), "form", "z")
    return _with_pooled(mean_intervals(long, "z", [*keys, "form"], "prefix"), [*keys[1:], "form"])


def subject_preference(contributions: pd.DataFrame) -> pd.DataFrame:
    """How often the subject contributes more to the right form than to the wrong one, beside the model's accuracy."""
    keys = ["model", "rule", "condition"]
    subjects = contributions[contributions["word"] == "subject"]
    lead = (subjects["singular"] - subjects["plural"]) * np.where(subjects["condition"] == CONDITIONS[0], 1, -1)
    table = _with_pooled(mean_intervals(subjects.assign(favours=lead > 0), "favours", keys, "prefix"), keys[1:])
    table[["low", "high"]] = table[["low", "high"]].clip(0, 1)
    about = contributions.groupby(keys).agg(
        items=("id", "nunique"), model_right=("model_right", "mean"), runaway=("runaway", "mean")
    )
    pooled = about.groupby(keys[1:]).agg({"items": "sum", "model_right": "mean", "runaway": "max"})
    about = pd.concat([about, pd.concat({ACROSS: pooled}, names=["model"])])
    return table.drop(columns="clusters").rename(columns={"mean": "subject_right"}).join(about, on=keys)


def _with_pooled(means: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """Add the mean of the models' means. Student's interval, since a bootstrap of a few models is far too narrow."""
    groups = means.groupby(keys)["mean"]
    pooled = pd.DataFrame({"mean": groups.mean(skipna=False), "error": groups.sem(), "clusters": groups.size()})
    pooled = pooled[pooled["clusters"] > 1].reset_index()
    if pooled.empty:
        return means
    margin = pooled.pop("error") * stats.t.ppf(0.975, pooled["clusters"] - 1)
    pooled = pooled.assign(model=ACROSS, low=pooled["mean"] - margin, high=pooled["mean"] + margin)
    return pd.concat([means, pooled], ignore_index=True)
