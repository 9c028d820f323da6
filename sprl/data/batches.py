"""Batches that are the same whatever the number of processes, and that carry on where a checkpoint left off."""

import math
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from sprl.data.example import Example


@dataclass(frozen=True)
class Batch:
    everyone: Sequence[Example]  # the global batch
    number: int = 0  # counted over the whole run

    def share(self, rank: int, processes: int) -> list[Example]:
        """One process's examples. With none left for it, it gets an unrated one, since all must take every step."""
        return list(self.everyone[rank::processes]) or [replace(self.everyone[0], ratings={})]


class TrainingBatches:
    """Shuffled epochs laid end to end. The number of batches `served` is their only state."""

    def __init__(self, examples: Sequence[Example], batch_size: int, seed: int, balance_voices: bool) -> None:
        self.examples, self.batch_size, self.seed = examples, batch_size, seed
        self.passives = [example for example in examples if example.voice == "passive"]
        actives = sum(example.voice == "active" for example in examples)
        # Without generated passives, balancing would repeat the few natural ones a dozen times.
        can_balance = balance_voices and any(example.generated for example in self.passives)
        self.repeats = max(0, actives - len(self.passives)) if can_balance else 0
        self.served = 0

    def epoch(self, number: int) -> list[Example]:
        generator = random.Random(f"{self.seed} {number}")
        copies, remainder = divmod(self.repeats, len(self.passives) or 1)
        examples = [*self.examples, *self.passives * copies, *generator.sample(self.passives, remainder)]
        generator.shuffle(examples)
        return examples

    def __len__(self) -> int:
        return math.ceil((len(self.examples) + self.repeats) / self.batch_size)

    def __iter__(self) -> Iterator[Batch]:
        while True:  # Lightning counts out each epoch's batches by `len`
            number, done = divmod(self.served, len(self))
            examples = self.epoch(number)
            for start in range(done * self.batch_size, len(examples), self.batch_size):
                self.served += 1
                yield Batch(examples[start : start + self.batch_size], self.served - 1)


class ScoringBatches:
    """Every example exactly once, where `DistributedSampler` would repeat some to even out the processes."""

    def __init__(self, examples: Sequence[Example], batch_size: int = 64) -> None:
        by_length = sorted(examples, key=lambda example: len(example.sentence.words))
        self.batches = [Batch(by_length[start : start + batch_size]) for start in range(0, len(examples), batch_size)]

    def __len__(self) -> int:
        return len(self.batches)

    def __iter__(self) -> Iterator[Batch]:
        return iter(self.batches)
