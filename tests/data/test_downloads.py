"""Downloads, from a server on loopback and from a folder that stands in for pip's index."""

import hashlib
import socket
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from sprl.data import originals, wheel
from sprl.data.downloads import download
from sprl.errors import SprlError
from tests.data import releases

CONTENT = releases.tar_gz({"top/ratings.tsv": "a\tb\n"})
SHA256 = hashlib.sha256(CONTENT).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.send_response(404 if self.path == "/missing" else 200)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write({"/cut": CONTENT[:20], "/changed": CONTENT[::-1]}.get(self.path, CONTENT))

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    releases.isolate(monkeypatch, tmp_path)
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_fetched_once_and_again_if_damaged(server):
    path = download(f"{server.url}/file", SHA256)
    assert download(f"{server.url}/file", SHA256).read_bytes() == CONTENT and len(server.asked) == 1
    path.write_bytes(b"damaged")
    assert download(f"{server.url}/file", SHA256).read_bytes() == CONTENT and len(server.asked) == 2


@pytest.mark.parametrize(("name", "message"), [("cut", "cut short"), ("changed", "sha256"), ("missing", "404")])
def test_a_bad_download_leaves_nothing(server, tmp_path, name, message):
    with pytest.raises(SprlError, match=message):
        download(f"{server.url}/{name}", SHA256)
    assert {path.suffix for path in (tmp_path / "cache/downloads").iterdir()} <= {".lock"}


def test_no_network_says_where_to_put_the_file():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(SprlError, match=r"Is there a network\?.* save it as .*file"):
            download(f"http://127.0.0.1:{deaf.getsockname()[1]}/file", SHA256)


def test_a_release_is_read_out_of_its_downloaded_archive(server, monkeypatch):
    monkeypatch.setattr(originals, "download", download)
    file = replace(originals.V1_RATINGS, name="ratings.tsv", url=f"{server.url}/r.tar.gz", archive_sha256=SHA256)
    assert originals.read_published(file, None) == "a\tb\n"


def test_pip_fetches_the_wheel_and_its_checksum_is_checked(tmp_path, monkeypatch):
    monkeypatch.setattr(wheel, "REQUIREMENT", "decomp==0.0.0")
    with pytest.raises(SprlError, match="pip could not fetch"):
        wheel.wheel_path()
    monkeypatch.setattr(wheel, "REQUIREMENT", "decomp==0.3.2")
    releases.write_files(tmp_path / "index", {wheel.WHEEL_NAME: releases.wheel_bytes()})
    assert wheel.wheel_member("protoroles.zip").startswith(b"PK")
    monkeypatch.setattr(wheel, "WHEEL_SHA256", "0" * 64)
    with pytest.raises(SprlError, match="does not have the sha256"):
        wheel.wheel_path()
