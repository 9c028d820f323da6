"""Other people's attribution methods, for any Hugging Face classifier: occlusion, integrated gradients and SHAP.

Each takes one unpadded sentence, `input_ids` (tokens,), and a boolean `groups` (groups, tokens), and returns
(groups, outputs). A group is absent when its tokens are `mask_id`; tokens in no group are always present.
The outputs are the model's logits or, given `contrasts` (outputs, logits), weighted sums of them.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType

import numpy as np
import torch
from scipy.cluster.hierarchy import linkage
from torch import Tensor
from transformers import PreTrainedModel, PreTrainedTokenizerBase

from sprl.errors import SprlError
from sprl.models.loading import frozen

STEPS = 50  # Captum's default
EVALUATIONS = 500  # SHAP's default
_BATCH_TOKENS = 1024


def mask_id_of(tokenizer: PreTrainedTokenizerBase) -> int:
    """The mask token or, for a model that has none, an ellipsis, as in SHAP's own text masker."""
    if tokenizer.mask_token_id is not None:
        return tokenizer.mask_token_id
    return tokenizer.encode("...", add_special_tokens=False)[-1]


def require(package: str) -> ModuleType:
    """Import an optional package."""
    try:
        return import_module(package)
    except ImportError as error:
        name = package.partition(".")[0]
        raise SprlError(f"This method needs {name} ({error}). Install it with: pip install 'sprl[peers]'") from error


def logits_of(model: PreTrainedModel, input_ids: Tensor) -> Tensor:
    """The model's own logits for any number of unpadded sentences of one length."""
    rows = max(1, _BATCH_TOKENS // input_ids.shape[1])
    with _batched(model):
        return torch.cat([_forward(model, batch) for batch in input_ids.to(model.device).split(rows)])


def occlusion(
    model: PreTrainedModel, input_ids: Tensor, groups: Tensor, mask_id: int, contrasts: Tensor | None = None
) -> Tensor:
    """How far each output falls when one group is masked."""
    inputs = torch.cat([input_ids[None], input_ids.masked_fill(groups, mask_id)])
    outputs = _contrast(logits_of(model, inputs), contrasts)
    return outputs[0] - outputs[1:]


def integrated_gradients(
    model: PreTrainedModel,
    input_ids: Tensor,
    groups: Tensor,
    mask_id: int,
    contrasts: Tensor | None = None,
    steps: int = STEPS,
) -> Tensor:
    """Captum's integrated gradients, along the straight path from every group masked to the word embeddings."""
    embed, input_ids, groups = model.get_input_embeddings(), input_ids.to(model.device), groups.to(model.device)

    def forward(embeddings: Tensor) -> Tensor:
        # Not `inputs_embeds`: RoBERTa's positions and a decoder's last token are both worked out from the ids.
        with embed.register_forward_hook(lambda *_: embeddings):
            return _contrast(_forward(model, input_ids.expand(len(embeddings), -1)), contrasts)

    method = require("captum.attr").IntegratedGradients(forward)
    rows = max(1, _BATCH_TOKENS // len(input_ids))
    with _batched(model):
        end, start = embed(torch.stack([input_ids, input_ids.masked_fill(groups.any(0), mask_id)])).split(1)
        by_token = [
            method.attribute(end, start, target=output, n_steps=steps, internal_batch_size=rows)[0].sum(-1)
            for output in range(model.config.num_labels if contrasts is None else len(contrasts))
        ]
    return groups.to(end.dtype) @ torch.stack(by_token, 1).to(end.dtype)


def shap_values(
    model: PreTrainedModel, input_ids: Tensor, groups: Tensor, mask_id: int, contrasts: Tensor | None = None
) -> Tensor:
    """SHAP's partition explainer, which is its default for text, over a balanced tree of neighbouring groups."""
    shap = require("shap")
    if len(groups) < 2:  # there is no tree, and nothing to share
        return occlusion(model, input_ids, groups, mask_id, contrasts)

    def outputs(present: np.ndarray) -> np.ndarray:
        absent = (torch.as_tensor(~present, device=groups.device)[:, :, None] & groups).any(1)
        return _contrast(logits_of(model, input_ids.masked_fill(absent, mask_id)), contrasts).cpu().numpy()

    explainer = shap.PartitionExplainer(outputs, _Presence(len(groups)))
    explained = explainer(np.ones((1, len(groups))), max_evals=EVALUATIONS, batch_size=64, silent=True)
    return torch.as_tensor(explained.values[0], dtype=model.dtype, device=model.device)


class _Presence:
    """A SHAP masker that hands over which groups are present, so that no text is tokenized a second time."""

    def __init__(self, groups: int) -> None:
        self.shape = (1, groups)
        self.clustering = linkage(np.arange(groups)[:, None], "complete")

    def __call__(self, present: np.ndarray, _: np.ndarray) -> tuple[np.ndarray]:
        return (present[None],)


def _forward(model: PreTrainedModel, input_ids: Tensor) -> Tensor:
    return model(input_ids=input_ids, attention_mask=torch.ones_like(input_ids)).logits


def _contrast(logits: Tensor, contrasts: Tensor | None) -> Tensor:
    return logits if contrasts is None else logits @ contrasts.to(logits).T


@contextmanager
def _batched(model: PreTrainedModel) -> Iterator[None]:
    """Freeze the model. A decoder with no padding id refuses even an unpadded batch, so lend it an id of no token."""
    usual = model.config.pad_token_id
    model.config.pad_token_id = -1 if usual is None else usual
    try:
        with frozen(model):
            yield
    finally:
        model.config.pad_token_id = usual
