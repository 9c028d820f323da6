"""The DataModule of rated pairs."""

from functools import cached_property
from pathlib import Path
from typing import Any

from lightning import LightningDataModule

from sprl.data.batches import ScoringBatches, TrainingBatches
from sprl.data.decomp import DecompSettings, load_decomp
from sprl.data.example import RatedData
from sprl.data.rated_table import load_rated_table
from sprl.data.store import load_rated
from sprl.errors import SprlError


class ProtoRoleDataModule(LightningDataModule):
    """Rated pairs of a predicate and its argument, from Decomp or from your own table."""

    def __init__(
        self,
        decomp: DecompSettings = DecompSettings(),  # noqa: B008 (frozen)
        table: str | None = None,
        table_properties: list[str] | None = None,
        batch_size: int = 16,
        balance_voices: bool = True,
        train_on_generated: bool = True,
    ) -> None:
        """
        Args:
            decomp: Which of Decomp's data to use.
            table: Your own rated table, used instead of Decomp.
            table_properties: The table's columns to train on, if not all of its rating columns.
            batch_size: Pairs in a step, over all devices together.
            balance_voices: Repeat the passives in training until there are as many as actives.
            train_on_generated: If false, generated passives are scored but not trained on, which shows their effect.
        """
        super().__init__()
        if batch_size < 1:
            raise SprlError("--data.batch_size must be at least 1.")
        if table is not None and decomp != DecompSettings():
            raise SprlError("--data.table replaces Decomp, so it cannot go with --data.decomp settings.")
        self.decomp, self.table, self.table_properties = decomp, table, table_properties
        self.batch_size, self.balance_voices, self.train_on_generated = batch_size, balance_voices, train_on_generated
        self.stored: Path | None = None  # a resumed run reads the data that it began with
        self.seed = 0

    @cached_property
    def rated(self) -> RatedData:
        if self.stored is not None:
            return load_rated(self.stored)
        if self.table is not None:
            return load_rated_table(Path(self.table), self.table_properties)
        return load_decomp(self.decomp)

    def prepare_data(self) -> None:
        for split, examples in self.rated.splits.items():
            if not examples:
                raise SprlError(f"The data have no {split} pairs.")

    @cached_property
    def _training(self) -> TrainingBatches:
        examples = [e for e in self.rated.splits["train"] if self.train_on_generated or not e.generated]
        return TrainingBatches(examples, self.batch_size, self.seed, self.balance_voices)

    # Lightning would not restore a loader's own state: counting the steps for warm-up sets the loader up too early.
    def state_dict(self) -> dict[str, Any]:
        return {"served": self._training.served}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self._training.served = state_dict["served"]

    def train_dataloader(self) -> TrainingBatches:
        return self._training

    def val_dataloader(self) -> ScoringBatches:
        return ScoringBatches(self.rated.splits["validation"])

    def test_dataloader(self) -> ScoringBatches:
        return ScoringBatches(self.rated.splits["test"])

    def transfer_batch_to_device(self, batch: Any, device: Any, dataloader_idx: int) -> Any:
        return batch  # it holds words; the model makes the tensors
