"""Every attribution method behind one call, on one model."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, groupby
from typing import Self

import torch
from torch import Tensor
from torch.utils.flop_counter import FlopCounterMode
from transformers import PreTrainedModel, PreTrainedTokenizerBase

from sprl.attribution import decompose, peers, token_contributions
from sprl.errors import SprlError
from sprl.kernels import frozen_linear, linear_layers
from sprl.models.batching import focus_on, map_batches, pad
from sprl.models.classifier import Classifier
from sprl.progress import track
from sprl.studies.perturbations import Ids, Item, perturb

_PEERS = {"occlusion": peers.occlusion, "integrated_gradients": peers.integrated_gradients, "shap": peers.shap_values}
_PACKAGES = {"integrated_gradients": "captum.attr", "shap": "shap"}


@dataclass(frozen=True)
class Subject:
    """A Hugging Face classifier and the decisions to explain: for each property, which logits compete."""

    model: PreTrainedModel
    mask_id: int
    properties: dict[str, list[int]]

    @classmethod
    def of(cls, model: PreTrainedModel, tokenizer: PreTrainedTokenizerBase, properties: Sequence[str] = ()) -> Self:
        """A run's properties, a multi-label model's labels, or the one `label`. `properties` picks some."""
        config = model.config
        logits = torch.arange(config.num_labels)
        if hasattr(config, "sprl"):
            run = Classifier(model, tokenizer)
            known = dict(zip(run.properties, run.by_property(logits).tolist(), strict=True))
        elif config.problem_type in ("multi_label_classification", "regression"):
            known = {config.id2label[index]: [index] for index in logits.tolist()}
        else:
            known = {"label": logits.tolist()}
        if unknown := [name for name in properties if name not in known]:
            raise SprlError(f"This model has no property {unknown[0]!r}. It has: {', '.join(known)}.")
        return cls(model, peers.mask_id_of(tokenizer), {name: known[name] for name in properties or known})

    def contrasts(self, logits: Tensor) -> Tensor:
        """(properties, logits) weights that give the margin of each decision that the model made.

        That is the winning logit less the mean of its rivals or, for a lone logit, its distance from 0.
        """
        weights = logits.new_zeros(len(self.properties), len(logits))
        for row, rivals in zip(weights, self.properties.values(), strict=True):
            if len(rivals) == 1:
                row[rivals] = 1.0 if logits[rivals] > 0 else -1.0
            else:
                row[rivals] = -1 / (len(rivals) - 1)
                row[rivals[int(logits[rivals].argmax())]] = 1.0
        return weights

    def logits(self, inputs: Iterable[Ids]) -> dict[Ids, Tensor]:
        """The model's own logits. Identical inputs are run once, and those of one length together, unpadded."""
        lengths = [list(same) for _, same in groupby(sorted(set(inputs), key=lambda ids: (len(ids), ids)), len)]
        with linear_layers(self.model.device, frozen_linear):
            return {
                ids: logits
                for same in track(lengths, "Scoring")
                for ids, logits in zip(same, peers.logits_of(self.model, torch.tensor(same)).cpu(), strict=True)
            }

    def attribute(self, method: str, items: Sequence[Item], contrasts: Sequence[Tensor]) -> list[Tensor]:
        """For each item, (words, properties): what the method says that each word adds to each margin."""
        if method in _PEERS:
            with linear_layers(self.model.device, frozen_linear):
                return [
                    _PEERS[method](self.model, ids[0], groups[0], self.mask_id, its_contrasts).cpu()
                    for item, its_contrasts in track(zip(items, contrasts, strict=True), method, len(items))
                    for ids, groups, _ in [self._batch([item])]
                ]
        by_logit = self._leave_one_out(items) if method == "leave_one_out" else self._decompose(method, items)
        return [values @ its_contrasts.T for values, its_contrasts in zip(by_logit, contrasts, strict=True)]

    def _leave_one_out(self, items: Sequence[Item]) -> list[Tensor]:
        shortened = [[perturb(item.tokens, [word], {word: ()}) for word in item.words] for item in items]
        logits = self.logits(chain((item.ids for item in items), *shortened))
        return [
            logits[item.ids] - torch.stack([logits[ids] for ids in inputs])
            for item, inputs in zip(items, shortened, strict=True)
        ]

    def _decompose(self, rule: str, items: Sequence[Item]) -> list[Tensor]:
        used = [logit for rivals in self.properties.values() for logit in rivals]

        def work(batch: list[int]) -> list[Tensor]:
            ids, groups, mask = self._batch([items[index] for index in batch])
            if rule == "additive" and len(used) < groups.shape[1]:  # a pass an output, for a pass a word
                by_token = token_contributions(self.model, ids, mask, outputs=used).tokens[:, 0]
                by_word = groups.to(by_token) @ by_token
            else:
                by_word = decompose(self.model, ids, groups, mask, outputs=used, rule=rule).focus
            by_logit = by_word.new_zeros(*by_word.shape[:2], self.model.config.num_labels)
            by_logit[..., used] = by_word
            return [values[: len(items[index].words)] for index, values in zip(batch, by_logit.cpu(), strict=True)]

        return map_batches(work, [item.tokens for item in items], rule, max_tokens=512)

    def _batch(self, items: Sequence[Item]) -> tuple[Tensor, Tensor, Tensor]:
        """Input ids, a group for each word, and the attention mask, which hides whatever id pads."""
        tokens, device = [item.tokens for item in items], self.model.device
        ids, mask = pad(tokens, self.mask_id, device)
        return ids, focus_on(tokens, [[(word,) for word in item.words] for item in items], device), mask

    def passes(self, method: str, item: Item) -> float:
        """The arithmetic of explaining every word of an item, in forward passes. A busy machine cannot distort it."""
        with FlopCounterMode(display=False) as forward:
            [logits] = self.logits([item.ids]).values()
        with FlopCounterMode(display=False) as explaining:
            self.attribute(method, [item], [self.contrasts(logits)])
        return explaining.get_total_flops() / forward.get_total_flops()


def require_packages(methods: Iterable[str]) -> None:
    """Fail before the work, not an hour into it."""
    for method in methods:
        if method in _PACKAGES:
            peers.require(_PACKAGES[method])
