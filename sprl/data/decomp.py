"""Decomp's proto-role ratings as examples: prepared once, then loaded from the cache."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from importlib.metadata import version
from pathlib import Path

from sprl.data import originals
from sprl.data.assemble import assemble
from sprl.data.cache import cached, code_version
from sprl.data.example import RatedData
from sprl.data.originals import Published
from sprl.data.settings import PROPERTY_SETS, DecompSettings
from sprl.data.store import load_rated, save_rated
from sprl.data.uds import read_wheel
from sprl.data.v1 import NOT_COVERED, read_treebank, read_v1
from sprl.data.v2 import read_v2
from sprl.data.wheel import WHEEL_NAME, WHEEL_SHA256
from sprl.errors import SprlError
from sprl.progress import say


def load_decomp(settings: DecompSettings | None = None) -> RatedData:
    """The data that `settings` select. Only the first call needs a network."""
    settings = settings or DecompSettings()
    settings.check()
    published = _published_files(settings)
    # A download is known by its pinned checksum, so it is read only to prepare. A user's files can change.
    texts = {file.name: originals.read_published(file, settings.folder) for file in published if settings.folder}
    files = {file.name: file.sha256 for file in published} | {name: originals.digest(texts[name]) for name in texts}
    if settings.v2 == "wheel":
        files[WHEEL_NAME] = WHEEL_SHA256
    treebank = read_treebank(str(settings.treebank)) if "v1" in settings.sources else {}
    if treebank:
        files["treebank"] = originals.digest("".join(name + treebank[name] for name in sorted(treebank)))

    def prepare(folder: Path) -> None:
        say(f"Preparing {settings.protocol}")
        downloaded = {file.name: originals.read_published(file, None) for file in published if file.name not in texts}
        save_rated(_prepared(settings, texts | downloaded | treebank, files), folder)

    key = {
        "settings": asdict(replace(settings, folder=None, treebank=None, v1=None)),
        "files": files,
        "code": [code_version(Path(__file__).parent), version("lemminflect")],
    }
    return load_rated(cached("decomp", key, prepare))


def _published_files(settings: DecompSettings) -> list[Published]:
    v1 = [originals.V1_RATINGS] if "v1" in settings.sources else []
    return v1 + ([originals.V2_RATINGS, *originals.EWT] if settings.v2 == "original" else [])


def _prepared(settings: DecompSettings, texts: Mapping[str, str], files: dict[str, str]) -> RatedData:
    releases = []
    if "v1" in settings.sources:
        releases.append(read_v1(texts[originals.V1_RATINGS.name], texts, settings.v1_split == "sentence"))
    if "v2" in settings.sources:
        releases.append(read_wheel() if settings.v2 == "wheel" else read_v2(texts, settings.bulkfiltered))
    data = assemble(releases, PROPERTY_SETS[settings.properties], settings.passives)
    for source, account in data.provenance["sources"].items():
        if not any(account["kept"].values()):
            raise SprlError(" ".join([f"No pairs of {source.upper()} are left.", *data.provenance["notes"]]))

    if v1 := data.provenance["sources"].get("v1"):
        v1["covered"] = v1["released"] - v1["dropped"].get(NOT_COVERED, 0)
        data.provenance["notes"].insert(0, f"The treebank covers {v1['covered']:,} of V1's {v1['released']:,} pairs.")
    edited = [file.name for file in _published_files(settings) if files[file.name] != file.sha256]
    data.provenance["notes"] += [f"{name} differs from the published file." for name in edited]
    protocol = settings.protocol + (", from edited files" if edited else "")
    return replace(data, provenance={"protocol": protocol, "files": files, **data.provenance})
