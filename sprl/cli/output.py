"""How a command hands over its results."""

import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from sprl.errors import SprlError
from sprl.files import read_json, unused_path

if TYPE_CHECKING:
    import pandas as pd

    from sprl.report.findings import Findings

# What `sprl explain` and `sprl data stats` write, neither of which has a findings.json to list it.
_UNLISTED_RESULTS = ({"explanation.csv", "explanation.html"}, {"counts.csv", "provenance.json"})


def output_folder(
    output: str | None, command: str, subject: str = "", inputs: Iterable[str | Path | None] = ()
) -> Path:
    """The folder that `--output` names, or a new one under `results/`. Call it before the work, to fail early.

    It may hold nothing but earlier results, and since some of those can be read back, none of the `inputs`.
    """
    if output is None:
        name = re.sub(r"[^\w.]+", "-", f"{command} {Path(subject).name}").strip("-")
        return unused_path(Path("results", name))
    folder = Path(output).expanduser()
    if folder.is_file() or (folder / "run.json").exists():
        raise SprlError(f"--output {output} is a file or a run. Name a folder for the results.")
    if not folder.exists():
        return folder
    for given in filter(None, inputs):
        if Path(given).expanduser().resolve().is_relative_to(folder.resolve()):
            raise SprlError(f"--output {output} holds the input {given}. Name another folder.")
    if kept := next(_files_to_keep(folder), None):
        raise SprlError(
            f"--output {output} holds {kept.relative_to(folder)}, which is not an earlier result that sprl may "
            "replace. Name a new or empty folder."
        )
    return folder


def _files_to_keep(folder: Path) -> Iterator[Path]:
    """Hidden files need no keeping, as no result has such a name."""
    results = _earlier_results(folder)
    for path in sorted(folder.iterdir()):
        if path.name.startswith("."):
            continue
        if path.is_dir() and not path.is_symlink():
            yield from _files_to_keep(path)
        elif path.name not in results:
            yield path


def _earlier_results(folder: Path) -> set[str]:
    """survey.html is never among them: with its tables, it may be the only record of what participants saw."""
    names = {name for group in _UNLISTED_RESULTS if all((folder / name).is_file() for name in group) for name in group}
    try:
        index = read_json(folder / "findings.json")
        names |= {f"{name}.csv" for name in index["tables"]}
        names |= {f"{name}.{suffix}" for name in index["figures"] for suffix in ("png", "pdf")}
        return names | {"findings.json", "provenance.json", "report.html"}
    except (OSError, SprlError, KeyError, TypeError):  # there is none, or it is not sprl's
        page = folder / "report.html"
        links = (f'href="{index.parent.name}/'.encode() for index in folder.glob("*/findings.json"))
        is_of_studies = page.is_file() and any(link in page.read_bytes() for link in links)  # as `sprl analyze` writes
        return names | {page.name} if is_of_studies else names


def print_table(table: "pd.DataFrame") -> None:
    from sprl.report.findings import cell_text

    printed, numbers = Table(box=box.SIMPLE_HEAD), table.select_dtypes("number").columns
    for name in table.columns:
        printed.add_column(Text(str(name)), justify="right" if name in numbers else "left", overflow="fold")
    for row in table.itertuples(index=False):
        printed.add_row(*(Text(cell_text(value)) for value in row))
    Console(width=None if sys.stdout.isatty() else 200).print(printed)


def deliver(findings: "Findings", folder: Path) -> None:
    """Save findings with their page, and print the short tables, the notes and where the page is."""
    from sprl.report.page import write_findings_page

    findings.save(folder)
    page = write_findings_page(folder)
    print(findings.title)
    for name in findings.shown:
        print_table(findings.tables[name])
    print(*findings.notes, f"Report: {page}", sep="\n")
