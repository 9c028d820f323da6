"""The LightningModule: how a classifier is trained and scored."""

import math
from contextlib import AbstractContextManager, nullcontext
from itertools import chain
from typing import Any, Literal

import pandas as pd
import torch
from lightning import LightningModule
from lightning.pytorch.utilities.exceptions import MisconfigurationException
from numpy.random import SeedSequence
from torch import Tensor
from transformers import get_linear_schedule_with_warmup

from sprl.data.batches import Batch
from sprl.data.example import Example, RatedData
from sprl.errors import SprlError
from sprl.models.classifier import Classifier
from sprl.models.distributed import from_everyone
from sprl.models.loading import frozen
from sprl.models.loss import rating_counts, summed_loss
from sprl.models.marker_head import MarkerHead
from sprl.models.metrics import majority_answers, overall_accuracy, prediction_rows, prediction_table
from sprl.models.packing import pack
from sprl.models.sharding import Sharded


class ProtoRoleModule(LightningModule):
    """A Hugging Face encoder or decoder, fine-tuned to predict each property of a marked pair."""

    def __init__(
        self,
        name: str = "distilbert/distilroberta-base",
        classes: Literal[2, 3] = 2,
        dropout: float = 0.1,
        learning_rate: float = 5e-5,
        weight_decay: float = 0.1,
        warmup: float = 0.1,
        marker_loss: float = 0.0,
        output_rate: float = 1.0,
    ) -> None:
        """
        Args:
            name: The model to start from: a hub name, a folder or a finished run.
            classes: 2 for one logit per property (a rating above 3), or 3 for the ratings 1-2, 3 and 4-5.
            dropout: The rate of every dropout layer.
            learning_rate: AdamW's highest rate, from which it falls in a line to 0.
            weight_decay: AdamW's decay, which biases and norms are spared.
            warmup: The share of the steps over which the rate rises from 0.
            marker_loss: The weight of a second loss, in training only: the five-point ratings, read at the markers.
            output_rate: How many times `learning_rate` the heads' last layers get, since they start untrained.
        """
        super().__init__()
        for flag, value in {"dropout": dropout, "warmup": warmup, "learning_rate": learning_rate}.items():
            if not 0 <= value < 1:
                raise SprlError(f"--model.{flag} must be at least 0 and below 1, not {value}.")
        if not (0 <= marker_loss < math.inf and 0 < output_rate < math.inf):
            raise SprlError("--model.marker_loss must be at least 0, and --model.output_rate above 0.")
        self.marker_loss, self.output_rate = marker_loss, output_rate
        self.marker_head: MarkerHead | None = None
        self.name, self.classes, self.dropout = name, classes, dropout
        self.learning_rate, self.weight_decay, self.warmup = learning_rate, weight_decay, warmup
        self.predictions = pd.DataFrame()  # of the latest validation or test, the same on every process
        self._rows: list[dict[str, Any]] = []
        self._sharded: Sharded | None = None

    @property
    def data(self) -> Any:
        return self.trainer.datamodule  # type: ignore[attr-defined]

    def setup(self, stage: str) -> None:
        # Not in `configure_model`, which Lightning runs with a default device that `from_pretrained` would obey.
        if not hasattr(self, "classifier"):
            # `from_pretrained` leaves eval mode on, and Lightning would keep it: no dropout.
            self.use(Classifier.new(self.name, self.data.rated.properties, self.classes, self.dropout).train())
            if self.marker_loss:
                width = self.classifier.model.config.hidden_size
                self.marker_head = MarkerHead(width, self.classifier.properties, self.dropout)

    def use(self, classifier: Classifier) -> None:
        """Take this classifier, and tokenize all the data now, so that a bad row cannot stop training midway."""
        rated: RatedData = self.data.rated
        examples = list(chain.from_iterable(rated.splits.values()))
        self.classifier, self.marker_head, self._sharded = classifier, None, None
        self._tokens = dict(zip((example.id for example in examples), classifier.encode(examples), strict=True))
        self._majority = majority_answers(rated.splits["train"], classifier.properties)

    def configure_model(self) -> None:
        if self.device_mesh is not None and self._sharded is None:
            self._sharded = Sharded(self.classifier, self.device_mesh["data_parallel"], self.marker_head)

    def whole(self) -> AbstractContextManager[Classifier]:
        """The classifier with all of its weights. Every process must enter together."""
        return nullcontext(self.classifier) if self._sharded is None else self._sharded.gathered()

    def forward(self, examples: list[Example], with_markers: bool = False) -> Any:
        return self.classifier(pack([self._tokens[example.id] for example in examples], self.device), with_markers)

    def on_train_start(self) -> None:
        # A CPU spends a tenth of each step on fresh memory for the vocabulary's gradient, which is nearly all zeros.
        # DDP and FSDP need it dense.
        if self.device.type == "cpu" and self.trainer.world_size == 1 and self._sharded is None:
            self.classifier.model.get_input_embeddings().sparse = True

    def on_before_backward(self, loss: Tensor) -> None:
        vocabulary = self.classifier.model.get_input_embeddings()
        if vocabulary.sparse and vocabulary.weight.grad is None:  # AdamW needs a dense one, to which each is added
            vocabulary.weight.grad = torch.zeros_like(vocabulary.weight)

    def optimizer_zero_grad(self, epoch: int, batch_idx: int, optimizer: Any) -> None:
        optimizer.zero_grad(set_to_none=self.device.type != "cpu")

    def training_step(self, batch: Batch, batch_idx: int) -> Tensor:
        rank, processes = self.global_rank, self.trainer.world_size
        # Dropout depends on the step alone, so neither an analysis nor a restart can change what is learnt.
        torch.manual_seed(SeedSequence([self.data.seed, batch.number, rank]).generate_state(1)[0])
        examples, properties = batch.share(rank, processes), self.classifier.properties
        counts = rating_counts(examples, properties).to(self.device)
        if self.marker_head is None:
            loss = summed_loss(self(examples), counts)
        else:
            logits, states = self(examples, with_markers=True)
            loss = summed_loss(logits, counts) + self.marker_loss * self.marker_head(states, examples)
        ratings = sum(len(example.ratings.get(name, ())) for example in batch.everyone for name in properties)
        return loss * processes / max(ratings, 1)  # DDP averages, which leaves the global batch's mean

    def validation_step(self, batch: Batch, batch_idx: int) -> None:
        examples = batch.share(self.global_rank, self.trainer.world_size)
        with frozen(self):  # float32 even in a bf16 run, as `sprl validate` and `sprl predict` will be
            self._rows += prediction_rows(examples, self(examples).cpu(), self._majority)

    test_step = validation_step

    def on_validation_epoch_end(self) -> None:
        self._gather_predictions("validation")

    def on_test_epoch_end(self) -> None:
        self._gather_predictions("test")

    def _gather_predictions(self, split: str) -> None:
        self.predictions = prediction_table(list(chain.from_iterable(from_everyone(self._rows))))
        self._rows = []
        self.log(f"{split}/accuracy", overall_accuracy(self.predictions), prog_bar=True, sync_dist=True)

    def configure_optimizers(self) -> Any:
        # Fused, it would unscale float16's gradients only after clipping.
        optimizer = torch.optim.AdamW(self._weight_groups(), fused=self.trainer.precision != "16-mixed")
        try:
            steps = int(self.trainer.estimated_stepping_batches)
        except (ValueError, OverflowError, MisconfigurationException) as error:
            raise SprlError(f"The --trainer settings give no number of steps: {error}") from error
        schedule = get_linear_schedule_with_warmup(optimizer, int(self.warmup * steps), steps)
        return {"optimizer": optimizer, "lr_scheduler": {"scheduler": schedule, "interval": "step"}}

    def _weight_groups(self) -> list[dict[str, Any]]:
        """Weights by their learning rate and decay. The first group has the usual rate, which is the one logged."""
        heads = filter(None, [self.classifier.output_layer, self.marker_head])
        untrained = {id(weight) for head in heads for weight in head.parameters()}
        groups: dict[tuple[float, bool], list[Tensor]] = {}
        for weight in self.parameters():
            groups.setdefault((self.output_rate if id(weight) in untrained else 1, weight.ndim > 1), []).append(weight)
        return [
            {"params": weights, "lr": rate * self.learning_rate, "weight_decay": self.weight_decay * is_matrix}
            for (rate, is_matrix), weights in groups.items()
        ]

    def configure_gradient_clipping(
        self, optimizer: Any, gradient_clip_val: float | None = None, gradient_clip_algorithm: str | None = None
    ) -> None:
        # Lightning refuses to clip for a fused optimizer in mixed precision, though bf16 has no scaling to undo.
        if gradient_clip_val:
            by_value = gradient_clip_algorithm == "value"
            clip = torch.nn.utils.clip_grad_value_ if by_value else torch.nn.utils.clip_grad_norm_
            clip(self.parameters(), gradient_clip_val)
