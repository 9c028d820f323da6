"""Find VerbNet's class files in a folder or an archive. VerbNet is never shipped."""

import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from sprl.errors import SprlError

# The commit fixes the content. GitHub packs the archive on demand, so its bytes have no checksum to pin.
URL = "https://github.com/cu-clear/verbnet/archive/ae8e9cfdc2c0d3414b748763612f1a0a34194cc1.tar.gz"
MAX_BYTES = 50_000_000  # of class files; VerbNet 3.4 has 4 MB

_CLASS_FILE = re.compile(r"[^.].*-\d[\d.-]*\.xml", re.IGNORECASE)  # murder-42.1.xml, but not macOS's ._murder-42.1.xml


def class_files(source: Path) -> dict[str, bytes]:
    """Each class file's name and content. Nothing is unpacked to disk."""
    try:
        if source.is_dir():
            files = (file for depth in range(3) for file in source.glob("*/" * depth + "*.xml"))
            names = _choose(source, ((file.relative_to(source).as_posix(), file.stat().st_size) for file in files))
            return {name: (source / name).read_bytes() for name in names}
        if not source.exists():
            raise SprlError(f"There is no VerbNet at {source}: no such file or folder.")
        if zipfile.is_zipfile(source):
            with zipfile.ZipFile(source) as zipped:
                names = _choose(source, ((entry.filename, entry.file_size) for entry in zipped.infolist()))
                return {name: zipped.read(name) for name in names}
        with tarfile.open(source) as packed:
            names = _choose(source, ((entry.name, entry.size) for entry in packed if entry.isfile()))
            return {name: file.read() for name in names if (file := packed.extractfile(name))}
    except (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError):
        raise SprlError(f"{source} is not a whole zip or tar archive. Name VerbNet's folder or its archive.") from None


def _choose(source: Path, entries: Iterable[tuple[str, int]]) -> list[str]:
    """The class files of one release. VerbNet's repository holds several releases side by side."""
    folders: dict[PurePosixPath, dict[str, int]] = {}
    for name, size in entries:
        if _CLASS_FILE.fullmatch(PurePosixPath(name).name):
            folders.setdefault(PurePosixPath(name).parent, {})[name] = size
    if not folders:
        raise SprlError(f"{source} holds no VerbNet class files, which have names like murder-42.1.xml.")
    chosen = [folder for folder in folders if folder.name == "verbnet3.4"] or list(folders)
    if len(chosen) > 1:
        listed = ", ".join(sorted(map(str, chosen))[:5])
        raise SprlError(f"{source} holds class files in several folders ({listed}). Name the one with VerbNet 3.4.")
    sizes = folders[chosen[0]]
    if sum(sizes.values()) > MAX_BYTES:
        raise SprlError(f"The class files in {source} are over the limit of {MAX_BYTES // 1_000_000} MB.")
    return list(sizes)
