"""How long people say a verb's events last: UDS-Time (Vashishtha, Van Durme and White, 2019), from Decomp's wheel."""

import io
import json
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from statistics import fmean
from typing import Any

from sprl.data.cache import cached, code_version
from sprl.data.trees import Tree
from sprl.data.wheel import WHEEL_SHA256, wheel_member, wheel_trees
from sprl.files import read_json, write_json

UNITS = (
    "instant", "seconds", "minutes", "hours", "days", "weeks", "months", "years", "decades", "centuries", "forever",
)  # fmt: skip
MIN_EVENTS = 5


def human_durations() -> dict[str, float]:
    def prepare(folder: Path) -> None:
        with zipfile.ZipFile(io.BytesIO(wheel_member("time.zip"))) as archive:
            [name] = [name for name in archive.namelist() if name.endswith(".json") and "._" not in name]
            graphs = json.loads(archive.read(name))["data"]
        write_json(folder / "durations.json", mean_durations(graphs, wheel_trees()))

    return read_json(cached("durations", [WHEEL_SHA256, code_version(Path(__file__))], prepare) / "durations.json")


def mean_durations(graphs: Mapping[str, Any], trees: Iterable[Tree]) -> dict[str, float]:
    """Each verb's mean place in `UNITS`: over an event's raters, then over the verb's events if it has enough."""
    events = defaultdict(list)
    for tree in trees:
        nodes = graphs.get(tree.id, {})
        for number, word in enumerate(tree.words, 1):
            if word.upos == "VERB" and (node := nodes.get(f"{tree.id}-semantics-pred-{number}")):
                events[word.lemma.lower()].append(fmean(map(UNITS.index, node["time"]["duration"]["value"].values())))
    return {verb: fmean(ranks) for verb, ranks in events.items() if len(ranks) >= MIN_EVENTS}
