"""Find the packaged configs by name."""

import re
from pathlib import Path

from sprl.errors import SprlError

FLAGS = ("-c", "--config")


def packaged() -> dict[str, Path]:
    package = Path(__file__).parents[1]
    folder = package / "configs" if (package / "configs").is_dir() else package.parent / "configs"  # wheel or checkout
    return {path.name: path for path in sorted(folder.glob("*.yaml"))}


def resolve(name: str) -> str:
    """A local file if there is one, and otherwise the packaged config of that name."""
    if Path(name).expanduser().exists():
        return name
    configs = packaged()
    if found := configs.get(name) or configs.get(f"{name}.yaml"):
        return str(found)
    raise SprlError(f"--config {name} is neither a file nor a packaged config: {', '.join(configs)}.")


def with_configs_resolved(arguments: list[str]) -> list[str]:
    """The same command line, with each config as a path that follows its flag."""
    split = [
        part for word in arguments for part in (word.split("=", 1) if re.match("(-c|--config)=", word) else [word])
    ]
    return [resolve(word) if flag in FLAGS else word for flag, word in zip(["", *split], split, strict=False)]
