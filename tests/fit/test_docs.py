"""The README's and the tutorial's commands run as written, on a tiny model and toy data, and links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

from sprl.cli.configs import packaged
from tests import toy_fit

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page):
    return re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def follow(page, settings, pretrained):
    """Run each block, with small settings added to the commands that would be slow. Return the commands' names."""
    corpus = next(setting for setting in settings if setting.startswith("--verbs.corpus")).replace("verbs.", "", 1)
    small = {
        "fit": [*settings[1:], "--trainer.max_steps=2", "--contributions.when=never", "--scales.when=never"],
        "analyze": ["--studies=contributions"],
        "scales": [corpus, "--durations=false", "--draws=20"],
    }
    ran = []
    for language, text in blocks(page):
        if language == "python":
            exec(text, {})
        for command in re.findall(r"\bsprl ([a-z]+ .*)", "" if language else text.replace("\\\n", "")):
            name, *words = shlex.split(command.replace("google-bert/bert-base-uncased", pretrained("bert")), True)
            words = [str(match) for word in words for match in (Path().glob(word) if "*" in word else [word])]
            toy_fit.run([name, *words, *small.get(name, []), *[f"--seed_everything={len(ran)}"] * (name == "fit")])
            ran.append(name)
    return ran


@pytest.fixture
def with_pairs(tmp_path, monkeypatch, no_wandb):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    Path("pairs.csv").write_text(dict(blocks(ROOT / "docs" / "tutorial.md"))["csv"])


def test_the_readme(with_pairs, settings, pretrained):
    ran = follow(ROOT / "README.md", settings, pretrained)
    assert ran == ["fit", "fit", "predict", "explain", "analyze", "scales", "compare"]
    assert len(list(Path().rglob("report.html"))) >= 5


def test_the_tutorial(with_pairs, settings, pretrained):
    assert follow(ROOT / "docs" / "tutorial.md", settings, pretrained) == ["fit", "predict", "explain"]
    assert Path("subjects.png").stat().st_size and "storm" in Path("storm.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_configs_exist(page):
    text = page.read_text(encoding="utf-8")
    assert set(re.findall(r"--config (\S+\.yaml)", text)) <= set(packaged())
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / file if file else page
        assert target.exists(), file
        headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
