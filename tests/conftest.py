import os
import shutil
from functools import cache

import pytest

os.environ.update(
    WANDB_MODE="offline",
    WANDB_ERROR_REPORTING="false",
    JSONARGPARSE_DEPRECATION_WARNINGS="off",
    TOKENIZERS_PARALLELISM="false",
)


@pytest.fixture(scope="session")
def pretrained(tmp_path_factory):
    """`pretrained("gpt2")` is a folder with a tiny random model and a tokenizer, standing in for a hub name."""

    @cache
    def make(architecture):
        from tests.tokenizers import save_tiny_pretrained

        return str(save_tiny_pretrained(architecture, tmp_path_factory.mktemp(architecture)))

    return make


@pytest.fixture(scope="session")
def tiny_run(pretrained, tmp_path_factory):
    """`tiny_run("gpt2", classes=3)` is a run folder that holds an untrained model for the ten properties."""

    @cache
    def make(architecture="roberta", classes=2):
        import torch

        from sprl.data.example import SHARED_PROPERTIES
        from sprl.files import write_json
        from sprl.models.classifier import Classifier
        from sprl.models.run import FORMAT_VERSION, RunFolder

        run = RunFolder(tmp_path_factory.mktemp("run"))
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(0)
            classifier = Classifier.new(pretrained(architecture), SHARED_PROPERTIES, classes)
            for name, weight in classifier.model.named_parameters():
                if not name.startswith(classifier.model.base_model_prefix) or "pooler" in name:
                    weight.data.normal_(0, 0.5)  # a fresh head is so small that every logit would be near 0
        classifier.save(run.model)
        write_json(run.manifest_file, {"format_version": FORMAT_VERSION})
        return run.path

    return make


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    names = (os.environ.get("SPRL_BROWSER", "chromium"), "chromium-browser", "google-chrome")
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("no Chromium on PATH")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=quiet)


@pytest.fixture
def context(browser):
    """A fresh browser profile, in which a script error or a request fails the test."""
    faults = []
    with browser.new_context() as context:
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda message: message.type != "error" or faults.append(message.text))
        context.on("request", lambda sent: sent.url.startswith(("file:", "blob:", "data:")) or faults.append(sent.url))
        yield context
    assert not faults
