"""Checked downloads. Each is fetched once, by one process, and needs no network afterwards."""

import hashlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from sprl.errors import SprlError
from sprl.files import cache_folder
from sprl.progress import say

TIMEOUT_SECONDS = 30


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other processes from making `path` at the same time."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_name(f"{path.name}.lock")):
        yield


def download(url: str, sha256: str | None, name: str | None = None) -> Path:
    """The cached copy of the file at `url`, fetched if it is missing or damaged. `name` defaults to the URL's own."""
    target = cache_folder() / "downloads" / (name or url.rpartition("/")[2])
    if target.is_file() and (sha256 is None or sha256_of(target) == sha256):
        return target

    import pooch
    import requests

    pooch.get_logger().setLevel("WARNING")
    by_hand = f"Try again, or fetch it elsewhere and save it as {target}."
    with locked(target):
        say(f"Downloading {url}")
        downloader = pooch.HTTPDownloader(progressbar=sys.stderr.isatty(), timeout=TIMEOUT_SECONDS)
        try:
            pooch.retrieve(url, sha256 and f"sha256:{sha256}", target.name, target.parent, downloader=downloader)
        except requests.HTTPError as error:
            raise SprlError(f"The server refused {url}: {error}. {by_hand}") from None
        except requests.exceptions.ChunkedEncodingError:
            raise SprlError(f"The download of {url} was cut short. {by_hand}") from None
        except requests.RequestException as error:
            raise SprlError(f"Cannot reach {url} ({type(error).__name__}). Is there a network? {by_hand}") from None
        except ValueError:
            raise SprlError(f"{url} came cut short or changed: its sha256 is not {sha256}. {by_hand}") from None
    return target
