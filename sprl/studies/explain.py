"""What each word and span of one sentence contributes to a model's outputs."""

from collections.abc import Sequence
from itertools import product

import pandas as pd
import torch
from torch import Tensor
from transformers import PreTrainedModel, PreTrainedTokenizerBase

from sprl.attribution import RUNAWAY_GROWTH, decompose
from sprl.attribution.peers import mask_id_of, shap_values
from sprl.attribution.rules import find_rule
from sprl.data.example import ROLES
from sprl.data.phrases import phrase_text
from sprl.errors import SprlError
from sprl.models.batching import focus_on
from sprl.models.heads import DECODERS
from sprl.models.tokens import NO_WORD
from sprl.progress import track
from sprl.studies.explain_readings import Reading

MAX_WORDS = 500  # each word costs about one forward pass over them all


def word_contributions(
    model: PreTrainedModel,
    tokenizer: PreTrainedTokenizerBase,
    readings: Sequence[Reading],
    rules: Sequence[str],
    layers: Sequence[int],
    shap: bool = False,
) -> pd.DataFrame:
    """A row for each reading, method, layer, output and unit. docs/explain.md lists the columns.

    With no `rules`, it uses the one that docs/faithfulness.md finds the most faithful for this kind of model.
    """
    if not rules and model.config.model_type in DECODERS:
        table = word_contributions(model, tokenizer, readings, ["shapley"], layers)
        if not table["runaway"][table["unit"] != "special"].any():
            return word_contributions(model, tokenizer, readings, ["shapley"], layers, shap) if shap else table
    rules = rules or ["marginal"]
    depth = model.config.num_hidden_layers
    if not layers or not all(-depth <= layer < depth for layer in layers):
        raise SprlError(f"Give a partition layer from 0 to {depth - 1}, or -1 for the last.")
    for rule in rules:
        find_rule(rule)
    if any(len(reading.sentence.words) > MAX_WORDS for reading in readings):
        raise SprlError(f"sprl explains at most {MAX_WORDS} words at a time.")
    if shap and any(reading.position is not None for reading in readings):
        raise SprlError("SHAP is for classifiers, and this is a language model.")

    settings = dict.fromkeys(product(rules, (layer % depth for layer in layers)))
    tables = []
    for number, reading in enumerate(readings, 1):
        units, focus = _units(reading)
        ids = torch.tensor([reading.tokens.ids])
        positions = None if reading.position is None else [reading.position]
        contrasts = reading.contrasts.double().T
        labels = {"pair": number, "predicate": reading.predicate, "argument": reading.argument}
        for rule, layer in track(settings, "Decomposing"):
            parts = decompose(model, ids, focus[None], positions=positions, partition_layer=layer, rule=rule)
            values = torch.cat([parts.focus[0], parts.bias]).cpu().double() @ contrasts
            scores = parts.logits[0].cpu().double() @ contrasts
            growth = [*parts.growth[0].tolist(), 0.0]
            runaway = [value > RUNAWAY_GROWTH for value in growth]
            measured = units.assign(growth=growth, runaway=runaway)
            tables += _by_output(reading, {**labels, "method": rule, "layer": layer}, measured, values, scores)
        if shap:  # it masks words, and has nothing to say of spans, special tokens or biases
            words = units[units.unit == "word"].assign(runaway=False)
            read = focus[: len(words)].any(1)
            values = torch.zeros(len(words), len(reading.outputs))
            masked = (focus[: len(words)][read], mask_id_of(tokenizer), reading.contrasts)
            values[read] = shap_values(model, ids[0], *masked).float().cpu()
            tables += _by_output(reading, {**labels, "method": "SHAP", "layer": None}, words, values, scores)
    return pd.concat(tables, ignore_index=True).astype({"layer": "Int64", "word": "Int64"})


def _units(reading: Reading) -> tuple[pd.DataFrame, Tensor]:
    """The words, the spans that have words, the special tokens and last the bias; and the tokens of all but it."""
    sentence, spans = reading.sentence, {role: reading.roles[role] for role in ROLES if reading.roles.get(role)}
    role_of = {word: role for role, words in spans.items() for word in words}
    rows = [
        *(("word", index, word, role_of.get(index, "")) for index, word in enumerate(sentence.words)),
        *(("span", None, phrase_text(sentence, words), role) for role, words in spans.items()),
        ("special", None, "markers and special tokens" if spans else "special tokens", ""),
        ("bias", None, "bias", ""),
    ]
    groups = [*([index] for index in range(len(sentence.words))), *spans.values(), [NO_WORD]]
    [focus] = focus_on([reading.tokens], [groups], torch.device("cpu"))
    units = pd.DataFrame(rows, columns=["unit", "word", "text", "role"])
    return units.assign(tokens=[*focus.sum(1).tolist(), 0]), focus


def _by_output(
    reading: Reading, labels: dict[str, object], units: pd.DataFrame, values: Tensor, scores: Tensor
) -> list[pd.DataFrame]:
    return [
        pd.DataFrame(
            {
                **labels,
                "output": output,
                "probability": reading.probabilities[index],
                "score": scores[index].item(),
                **units[["unit", "word", "text", "role", "tokens"]],
                "contribution": values[:, index].numpy(),
                "per_token": values[:, index].numpy() / units.tokens.where(units.tokens > 0),
                **units.filter(["growth", "runaway"]),
            }
        )
        for index, output in enumerate(reading.outputs)
    ]
