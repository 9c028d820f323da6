"""GCD-T's cost on real V2 test pairs, in units of F: one Hugging Face forward pass in length-sorted batches.

python -m benchmarks.attribution time     # beside F and Captum's integrated gradients
python -m benchmarks.attribution count    # arithmetic alone, which is the same on every machine
python -m benchmarks.attribution memory   # every token of a 500-token text on RoBERTa-large
"""

import random
from collections.abc import Callable
from functools import partial

import torch
from jsonargparse import auto_cli
from torch.utils.flop_counter import FlopCounterMode
from transformers import AutoModelForSequenceClassification

from benchmarks.measure import measure, print_rows, race, resident_megabytes
from sprl.attribution import decompose, sweep, token_contributions
from sprl.attribution.peers import integrated_gradients, mask_id_of
from sprl.data.decomp import load_decomp
from sprl.data.example import ROLES, SHARED_PROPERTIES
from sprl.kernels import frozen_linear, linear_layers
from sprl.models.batching import batches, focus_on, pad
from sprl.models.classifier import Classifier
from sprl.models.loading import best_device, load_model

MODELS = ("FacebookAI/roberta-base", "openai-community/gpt2")
FORWARD, BACKWARD = "forward pass", "every token and layer, additive"
CPU = torch.device("cpu")


class Workload:
    def __init__(self, name: str, items: int, device: torch.device) -> None:
        torch.manual_seed(0)
        self.classifier = Classifier.new(name, SHARED_PROPERTIES).to(device).eval()
        examples = random.Random(0).sample(load_decomp().splits["test"], items)
        self.tokens = self.classifier.encode(examples)
        self.focus = focus_on(self.tokens, [[e.roles[role] for role in ROLES] for e in examples], CPU)
        spans, length = self.focus.any(2).sum() / items, sum(map(len, self.tokens)) / items
        print(f"\n{name}, {items} pairs, on average {length:.1f} tokens and {spans:.2f} spans that are not empty")

    def jobs(self, forward: Callable[[torch.Tensor, torch.Tensor], object]) -> dict[str, Callable[[], object]]:
        model, pad_id = self.classifier.model, self.classifier.tokenizer.pad_token_id
        ids, mask = pad(self.tokens, pad_id, CPU)
        # Small batches have little padding, which makes F as short as it can be.
        padded = [pad([self.tokens[i] for i in batch], pad_id, model.device) for batch in batches(self.tokens, 512)]
        jobs: dict[str, Callable[[], object]] = {FORWARD: torch.no_grad()(lambda: [forward(*b) for b in padded])}
        for rule in ("marginal", "shapley"):
            jobs[f"four spans, {rule}"] = partial(decompose, model, ids, self.focus, mask, rule=rule)
        for rule in ("marginal", "shapley"):
            jobs[f"all partition layers, {rule}"] = partial(sweep, model, ids, self.focus, mask, rules=[rule])
        return {**jobs, BACKWARD: partial(token_contributions, model, ids, mask, outputs=[0])}


def time(models: tuple[str, ...] = MODELS, items: int = 64, repeats: int = 2, slow_items: int = 4) -> None:
    """The best of `repeats` runs. Integrated gradients run on `slow_items` pairs and are scaled by tokens."""
    for name in models:
        work = Workload(name, items, best_device())
        model = work.classifier.model
        plain = type(model)(model.config).to(model.device).eval()  # without the activations that sprl fuses
        plain.load_state_dict(model.state_dict())
        decompose(model, [work.tokens[0].ids], work.focus[:1, :, : len(work.tokens[0])])  # the first-use check
        jobs = work.jobs(lambda ids, mask, plain=plain: plain(ids, attention_mask=mask))
        fused = work.jobs(lambda ids, mask, model=model: model(ids, attention_mask=mask))[FORWARD]
        # So that what the method saves can be told from what its kernels save.
        jobs[f"{FORWARD}, on sprl's kernels"] = linear_layers(model.device, frozen_linear)(fused)
        results = race(jobs, repeats)

        mask_id, one_output = mask_id_of(work.classifier.tokenizer), torch.eye(model.config.num_labels)[:1]
        some = [torch.tensor(tokens.ids) for tokens in work.tokens[:slow_items]]
        peer = [partial(integrated_gradients, plain, i, torch.eye(len(i)).bool(), mask_id, one_output) for i in some]
        peer[0](steps=2)  # imports Captum
        results["integrated gradients, 50 steps"] = slow = measure(lambda peer=peer: [job() for job in peer])
        slow.seconds *= sum(map(len, work.tokens)) / sum(map(len, some))
        rows = [
            (job, r.seconds, r.seconds / results[FORWARD].seconds, round(r.megabytes)) for job, r in results.items()
        ]
        print_rows(["Work", "Seconds", "F", "Extra MiB"], rows)
        print(f"additive is {slow.seconds / results[BACKWARD].seconds:.0f} times as fast as integrated gradients")
    print(f"\n{torch.get_num_threads()} threads on {best_device()}")


def count(models: tuple[str, ...] = MODELS, items: int = 256) -> None:
    """Operations in matrix products, counted on the meta device, where nothing is computed."""
    for name in models:
        work = Workload(name, items, torch.device("meta"))
        model, operations = work.classifier.model, {}
        model.set_attn_implementation("eager")  # the counter does not know every fused kernel

        def forward(ids: torch.Tensor, mask: torch.Tensor, model: torch.nn.Module = model) -> object:
            return model.base_model(ids, attention_mask=mask[:, None, None].float(), use_cache=False)

        for job, run in work.jobs(forward).items():
            with FlopCounterMode(display=False) as counter:
                run()
            operations[job] = counter.get_total_flops()
            print(f"  {job:<36}{operations[job] / 1e12:9.2f} TFLOP{operations[job] / operations[FORWARD]:8.2f} F")


def memory(model: str = "FacebookAI/roberta-large", tokens: int = 500, groups: int = 500, layer: int = 0) -> None:
    """The process's peak on the CPU. A later partition `layer` or fewer `groups` fill the same chunks in less time."""
    network, tokenizer = load_model(model, AutoModelForSequenceClassification, new_head=True)
    ids = torch.randint(10, len(tokenizer), (1, tokens), generator=torch.Generator().manual_seed(0))
    focus = torch.eye(tokens, dtype=torch.bool)[None, :groups]
    jobs = {"additive, backward": partial(token_contributions, network, ids)} | {
        rule: partial(decompose, network, ids, focus, partition_layer=layer, rule=rule)
        for rule in ("marginal", "shapley")
    }
    for job, run in jobs.items():
        print(f"{job:<20}{measure(run).seconds:8.1f} s; peak {resident_megabytes() / 1024:.1f} GB")


if __name__ == "__main__":
    auto_cli([time, count, memory])
