import pytest

from sprl.data.verbs_source import VerbSource
from tests.probes.toy import write_toy_corpus


@pytest.fixture(autouse=True)
def own_cache(request, tmp_path, monkeypatch):
    if not request.node.get_closest_marker("real"):
        monkeypatch.setenv("SPRL_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def corpus(tmp_path):
    return write_toy_corpus(tmp_path / "toy.conllu")


@pytest.fixture
def source(corpus):
    return VerbSource(corpus, durations=False)
