"""FSDP: each process holds a slice of every weight, and studies get a gathered copy."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from typing import Any

import torch
from lightning.pytorch.strategies import ModelParallelStrategy

from sprl.models.classifier import Classifier


class FullySharded(ModelParallelStrategy):
    """Lightning's strategy for PyTorch's FSDP2, over all the processes, with checkpoints as single files."""

    def __init__(self) -> None:
        super().__init__(tensor_parallel_size=1, save_distributed_checkpoint=False)

    def setup_environment(self) -> None:
        self._data_parallel_size = self.num_nodes * self.num_processes  # Lightning's "auto" is the number of nodes
        super().setup_environment()


class Sharded:
    def __init__(self, classifier: Classifier, mesh: Any, marker_head: torch.nn.Module | None) -> None:
        """Shard `classifier` in place, a block at a time, and keep an unsharded copy in main memory."""
        from torch.distributed.fsdp import fully_shard

        self.classifier, self._copy = classifier, deepcopy(classifier).cpu()
        for module in classifier.modules():
            if type(module).__name__ in classifier.model._no_split_modules:
                fully_shard(module, mesh=mesh)
        fully_shard(classifier, mesh=mesh, reshard_after_forward=True)
        if marker_head is not None:
            fully_shard(marker_head, mesh=mesh)

    @contextmanager
    def gathered(self) -> Iterator[Classifier]:
        """The copy with today's weights, on this process's device if it fits there."""
        sharded: Any
        with torch.no_grad():
            for whole, sharded in zip(self._copy.parameters(), self.classifier.parameters(), strict=True):
                whole.copy_(sharded.full_tensor())
        try:
            self._copy.to(self.classifier.device)
        except torch.OutOfMemoryError:
            self._copy.cpu()
        try:
            yield self._copy
        finally:
            self._copy.cpu()
