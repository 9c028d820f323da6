"""Read back what a run wrote, without sprl's help."""

import json
import struct

import torch
from wandb.proto.wandb_internal_pb2 import Record


def last_weights(run):
    return torch.load(run.checkpoint, weights_only=True)["state_dict"]


def wandb_records(path):
    """A LevelDB log: a 7-byte header, then chunks in 32 KiB blocks."""
    data, at, record = path.read_bytes(), 7, b""
    while at + 7 <= len(data):
        if (left := 32768 - at % 32768) < 7:
            at += left
            continue
        _, length, kind = struct.unpack_from("<IHB", data, at)
        record += data[at + 7 : at + 7 + length]
        at += 7 + length
        if kind in (1, 4):  # whole, or the last chunk
            yield Record.FromString(record)
            record = b""


def wandb_history(run):
    """`{step: {key: value}}` over all of a run's offline W&B files. A table or an image is a dict."""
    steps = {}
    for path in sorted(run.path.glob("wandb/offline-run-*/run-*.wandb")):
        for record in wandb_records(path):
            row = {}
            for item in record.history.item:
                key, *inner = item.nested_key or [item.key]
                value = json.loads(item.value_json)
                row[key] = {**row.get(key, {}), inner[0]: value} if inner else value
            if row:
                steps.setdefault(row["step"], {}).update(row)
    return steps
