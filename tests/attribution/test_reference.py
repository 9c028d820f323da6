"""Real weights against values computed in float64 with the code of GCD-T's authors (Li, Lynch and van Schijndel)."""

import json
from functools import lru_cache
from pathlib import Path

import pytest
import torch
from transformers import AutoModelForCausalLM, AutoModelForMaskedLM

from sprl.attribution import decompose

CASES = [json.loads(line) for line in Path(__file__).with_name("reference.jsonl").read_text().splitlines()]
FIELDS = ("focus", "rest", "bias", "logits")


@lru_cache(maxsize=1)
def load(name):
    return (AutoModelForCausalLM if "gpt2" in name else AutoModelForMaskedLM).from_pretrained(name)


@pytest.mark.real
@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['model']}-{case['partition_layer']}")
def test_shapley_gives_the_published_values(case):
    ids = torch.tensor([case["input_ids"]])
    focus = torch.tensor([[[token in group for token in range(ids.shape[1])] for group in case["groups"]]])
    model, layer = load(case["model"]), case["partition_layer"]
    parts = decompose(model, ids, focus, None, [case["position"]], case["outputs"], layer, "shapley")
    largest = max(1.0, *(float(torch.tensor(case[field]).abs().max()) for field in FIELDS))
    for field in FIELDS:
        torch.testing.assert_close(getattr(parts, field)[0], torch.tensor(case[field]), atol=1e-3 * largest, rtol=0)
