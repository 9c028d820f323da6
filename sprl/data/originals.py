"""The files of the original releases, from their publishers or from a folder of the user's."""

import gzip
import hashlib
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from sprl.data.downloads import download
from sprl.errors import SprlError

MAX_FILE_BYTES = 200_000_000  # unpacked; the largest published file has 30 MB

GITHUB = "https://raw.githubusercontent.com"
_DSI = "decompositional-semantics-initiative"
_RATINGS = f"{GITHUB}/{_DSI}/{_DSI}.github.io/66e2685547d12e1e37cb04904641e811f87a550f/projects/semantic-proto-roles"
_EWT = f"{GITHUB}/UniversalDependencies/UD_English-EWT/17a19823d04bf078e8a9be532118fe0ff1011934"
_ARCHIVE = re.compile(r"(protoroles|ud|.*ewt|.*treebank|.*ptb|.*wsj|ldc).*\.(zip|tar|tar\.gz|tgz)", re.IGNORECASE)


@dataclass(frozen=True)
class Published:
    name: str
    sha256: str
    url: str
    archive_sha256: str | None = None  # if the URL is that of an archive that holds the file


V1_RATINGS = Published(
    "protoroles_eng_pb_08302015.tsv",
    "e8b2d98377469e35935a6a838ff72c710be3d7d8ab2db1af9dc8661e63538dfc",
    f"{_RATINGS}/protoroles_eng_pb.tar.gz",
    "792f0a229b9fdd774327824447713a3e3b2bbfbbb7a1411be522e1b3f3a95281",
)
V2_RATINGS = Published(
    "protoroles_eng_ud1.2_11082016.tsv",
    "8904d2d6071f4602bb72e5948100a881a988529f4ace5b2a5f0dada2621812c7",
    f"{_RATINGS}/protoroles_eng_udewt.tar.gz",
    "02ff748be0279dcffc4b3458e4c17f2b7c1de35f6c64bb8738113d6bac9343cc",
)
EWT = tuple(
    Published(f"en-ud-{split}.conllu", sha256, f"{_EWT}/en-ud-{split}.conllu")
    for split, sha256 in (
        ("train", "4199e447ec4902a26b3b1550375e359a3f9908fcb0bebe02ae2bc37997a9d3ab"),
        ("dev", "679dcc500e4a8a5cf13853928d5185580d087d4266a96069a1ee89c6116cfa27"),
        ("test", "369f2b77ce7f625251aeedd7e362e1aa503f14b956fa5ece9cb1b51036394919"),
    )
)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def read_published(file: Published, folder: str | None) -> str:
    """A file's text: from anywhere under `folder` or, if no folder is named, from its publisher."""
    place = download(file.url, file.archive_sha256 or file.sha256) if folder is None else Path(folder).expanduser()
    versions = set()
    for _, text in find_texts(place, re.escape(file.name)):
        if digest(text) == file.sha256:
            return text
        versions.add(text)
    if len(versions) == 1:  # edited, perhaps on purpose: its reader checks it, and the run's notes mention it
        return versions.pop()
    if versions:
        raise SprlError(
            f"{place} has {len(versions)} different files named {file.name}, and none is the published one."
        )
    if file in EWT and next(find_texts(place, r"en_ewt-ud-\w+\.conllu"), None):
        raise SprlError(f"{place} has a later release of EWT, but Decomp V2 points into release 1.2. Get {file.url}")
    raise SprlError(f"{place} does not have {file.name}. Get {file.url}, or leave `folder` unset to download it.")


def find_texts(place: Path, name_pattern: str) -> Iterator[tuple[str, str]]:
    """The lower-case name and the text of each match under `place`: plain, gzipped or, after those, in an archive."""
    if not place.exists():
        raise SprlError(f"{place} does not exist.")
    paths = sorted(path for path in place.rglob("*") if path.is_file()) if place.is_dir() else [place]
    wanted = re.compile(rf"({name_pattern})(\.gz)?", re.IGNORECASE)
    loose = [path for path in paths if wanted.fullmatch(path.name)]
    archives = [path for path in paths if path not in loose and (path == place or _ARCHIVE.fullmatch(path.name))]
    for path in loose + archives:
        try:
            for name, file in _files_in(path, is_archive=not wanted.fullmatch(path.name)):
                if match := wanted.fullmatch(name.rpartition("/")[2]):
                    yield match[1].lower(), _text(gzip.GzipFile(fileobj=file) if match[2] else file, path)
        except (tarfile.TarError, zipfile.BadZipFile, gzip.BadGzipFile, EOFError, zlib.error):
            raise SprlError(f"{path} is damaged, cut short or not an archive. Fetch it again.") from None
        except UnicodeDecodeError:
            raise SprlError(f"{path} is not UTF-8 text. Use the file as it was published.") from None


def _files_in(path: Path, is_archive: bool) -> Iterator[tuple[str, IO[bytes]]]:
    if not is_archive:
        with path.open("rb") as plain:
            yield path.name, plain
    elif path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as zipped:
            yield from ((name, zipped.open(name)) for name in zipped.namelist())
    else:
        with tarfile.open(path) as tar:
            yield from ((member.name, file) for member in tar if member.isfile() and (file := tar.extractfile(member)))


def _text(file: IO[bytes] | gzip.GzipFile, path: Path) -> str:
    if len(content := file.read(MAX_FILE_BYTES + 1)) > MAX_FILE_BYTES:
        raise SprlError(f"{path} holds more than {MAX_FILE_BYTES // 10**6} MB, far more than the published file.")
    return content.decode("utf-8-sig").replace("\r\n", "\n")


def tsv_rows(text: str, name: str, columns: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
    """Each row's line number and its values in `columns`. Decomp does not quote: a `"` is a word."""
    rows = ((number, line.split("\t")) for number, line in enumerate(text.split("\n"), 1) if line.strip())
    _, header = next(rows, (0, []))
    if missing := [column for column in columns if column not in header]:
        raise SprlError(f"{name} lacks the tab-separated column {missing[0]}. Use the file as it was published.")
    places = [header.index(column) for column in columns]
    for number, row in rows:
        if len(row) != len(header):
            raise SprlError(f"{name}, line {number}: {len(row)} columns, where the header has {len(header)}.")
        yield number, [row[place] for place in places]


def rating(response: str, name: str, line: int) -> tuple[int, ...]:
    """One rating, or none where the release has `nan`."""
    if response not in ("1", "2", "3", "4", "5", "nan"):
        raise SprlError(f"{name}, line {line}: the Response is {response!r}, and must be 1, 2, 3, 4 or 5.")
    return () if response == "nan" else (int(response),)
