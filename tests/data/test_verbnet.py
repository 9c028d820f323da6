import shutil
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from sprl.data import verbnet_files
from sprl.data.verbnet import load_verbnet
from sprl.errors import SprlError
from tests.data.verbnet_sample import CLASSES, frame, write_verbnet


@pytest.fixture
def folder(tmp_path):
    return write_verbnet(tmp_path / "repository" / "verbnet3.4")


def test_a_subclass_inherits_and_its_parent_does_not(folder):
    frames = load_verbnet(folder).frames
    assert [[role.name for role in frame.objects] for frame in frames["give"]] == [["Theme"], ["Recipient", "Theme"]]
    assert [len(frame.objects) for frame in frames["hand_over"]] == [1]
    recipient, theme = frames["give"][1].objects
    assert (recipient.animate, recipient.changes) == (True, set())
    assert (theme.animate, theme.changes) == (False, {"change_of_possession"})


def test_a_clause_is_no_object(folder):
    [tell] = load_verbnet(folder).frames["tell"]
    assert [role.name for role in tell.objects] == ["Recipient"]


@pytest.mark.parametrize(
    ("role", "facts", "change"),
    [
        ("Theme", ["appear Theme"], "location"),
        ("Theme", ["has_location Theme_I Goal", "!has_location ?Theme Source"], "location"),
        ("Theme", ["has_location Theme Goal"], None),
        ("Theme", ["has_location Theme Goal", "!has_location Agent Goal"], None),
        ("Goal", ["has_location Theme Goal", "!has_location Theme Goal"], None),
        ("Theme", ["has_possession Agent Theme", "!has_possession Goal Theme"], "possession"),
        ("Theme", ["has_possession Agent Theme"], None),
        ("Asset", ["transfer Agent Asset Goal"], "possession"),
        ("Goal", ["transfer Agent Asset Goal"], None),
        ("Topic", ["transfer_info Agent Topic"], "possession"),
        ("Product", ["!be Product", "be Product"], "state"),
        ("Patient", ["has_physical_form Patient", "!has_physical_form Patient"], "state"),
        ("Patient", ["!degradation_material_integrity Patient", "degradation_material_integrity Patient"], "state"),
        ("Patient", ["has_state Patient Result"], None),
        ("Patient", ["change_value Patient Extent"], "state"),
        ("Extent", ["change_value Patient Extent"], None),
    ],
)
def test_entailments(tmp_path, role, facts, change):
    classes = {**CLASSES, "test-7": ("test", [], [frame(f"Agent V {role}", *facts)])}
    [only] = load_verbnet(write_verbnet(tmp_path / "verbnet", classes)).frames["test"]
    assert only.objects[0].changes == ({f"change_of_{change}"} if change else set())
    assert not only.subject.changes


def test_questions_about_a_verb(folder):
    verbnet, verbs = load_verbnet(folder), ["Bite", "nip", "sting", "tell", "crack", "queke"]
    assert list(filter(verbnet.requires_animate_subject, verbs)) == ["Bite", "tell", "crack"]
    assert list(filter(verbnet.allows_any_object, verbs)) == ["Bite", "nip", "crack"]


@pytest.mark.parametrize("packing", [None, "zip", "gztar"])
def test_a_whole_repository_gives_its_release_3_4(folder, tmp_path, packing):
    write_verbnet(folder.parent / "verbnet3.3", {"old-1": ("old", [], [frame("Agent V")])})
    (folder / "._bite-1.xml").write_bytes(b"\0\5")
    source = shutil.make_archive(tmp_path / "packed", packing, folder.parent) if packing else folder.parent
    assert set(load_verbnet(source).frames) == {
        "bite",
        "nip",
        "leave",
        "sting",
        "pass",
        "hand_over",
        "give",
        "tell",
        "crack",
    }
    assert load_verbnet(source) == load_verbnet(folder)


def test_what_is_not_verbnet_is_named(folder, tmp_path, monkeypatch):
    def refused(source, message):
        with pytest.raises(SprlError, match=message):
            load_verbnet(source)

    refused(tmp_path / "absent", "no such file")
    refused(folder / "bite-1.xml", "not a whole zip or tar")
    refused(write_verbnet(tmp_path / "empty", {}), "no VerbNet class files")
    refused(write_verbnet(tmp_path / "two" / "a", {"old-1": ("old", [], [frame("Agent V")])}), "not VerbNet 3.4")
    refused(write_verbnet(tmp_path / "two" / "b").parent, r"several folders \(a, b\)")
    whole = tmp_path / shutil.make_archive(tmp_path / "whole", "gztar", folder)
    whole.write_bytes(whole.read_bytes()[:-200])
    refused(whole, "not a whole zip or tar")
    (folder / "bite-1.xml").write_text("<VNCLASS>")
    refused(folder, "bite-1.xml .* damaged")
    monkeypatch.setattr(verbnet_files, "MAX_BYTES", 100)
    refused(folder, "over the limit")


def test_a_download_is_kept_only_if_it_is_verbnet(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("SPRL_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        monkeypatch.setattr(verbnet_files, "URL", f"http://127.0.0.1:{server.server_port}/served.tar.gz")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        with pytest.raises(SprlError, match="server refused"):
            load_verbnet("download")
        (tmp_path / "served.tar.gz").write_text("<html>Please log in</html>")
        with pytest.raises(SprlError, match="not a whole zip or tar"):
            load_verbnet("download")
        shutil.make_archive(tmp_path / "served", "gztar", folder.parent)
        assert load_verbnet("download") == load_verbnet(folder)
        server.shutdown()
    assert load_verbnet("download") == load_verbnet(folder)
