"""The one batcher: which sentences go together, and their padded form."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from typing import TypeVar

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from sprl.models.tokens import Tokens
from sprl.progress import track

R = TypeVar("R")


def batches(tokens: Sequence[Tokens], max_tokens: int) -> Iterator[list[int]]:
    """Indices in batches of like length, each at most `max_tokens` when padded (or one sentence)."""
    longest_first = sorted(range(len(tokens)), key=lambda index: -len(tokens[index]))
    start = 0
    while start < len(tokens):
        size = max(1, max_tokens // len(tokens[longest_first[start]]))
        yield longest_first[start : start + size]
        start += size


def map_batches(
    work: Callable[[list[int]], Iterable[R]], tokens: Sequence[Tokens], description: str, max_tokens: int = 2048
) -> list[R]:
    """Call `work` on each batch's indices, for one result an index, and return the results in the input's order."""
    results: dict[int, R] = {}
    for batch in track(list(batches(tokens, max_tokens)), description):
        results.update(zip(batch, work(batch), strict=True))
    return [results[index] for index in range(len(tokens))]


def pad(tokens: Sequence[Tokens], pad_id: int, device: torch.device) -> tuple[Tensor, Tensor]:
    """`input_ids` and `attention_mask`, padded on the right."""
    ids = pad_sequence([torch.tensor(t.ids) for t in tokens], batch_first=True, padding_value=pad_id)
    mask = torch.arange(ids.shape[1]) < torch.tensor([len(t) for t in tokens])[:, None]
    return ids.to(device), mask.long().to(device)


def focus_on(tokens: Sequence[Tokens], groups: Sequence[Sequence[Container[int]]], device: torch.device) -> Tensor:
    """The (batch, groups, tokens) mask of each sentence's groups of words. Missing groups are empty."""
    focus = torch.zeros(len(tokens), max(map(len, groups)), max(map(len, tokens)), dtype=torch.bool)
    cells = [
        (row, group, position)
        for row, (sentence, its_groups) in enumerate(zip(tokens, groups, strict=True))
        for group, words in enumerate(its_groups)
        for position in sentence.of(words)
    ]
    focus[torch.tensor(cells, dtype=torch.long).view(-1, 3).unbind(1)] = True
    return focus.to(device)
