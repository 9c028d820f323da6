"""How a command hands over its results."""

import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from sprl.errors import SprlError
from sprl.files import unused_path

if TYPE_CHECKING:
    import pandas as pd

    from sprl.report.findings import Findings


def output_folder(output: str | None, command: str, subject: str = "") -> Path:
    """The folder that `--output` names, or a new one under `results/`. Call it before the work, to fail early."""
    if output is None:
        name = re.sub(r"[^\w.]+", "-", f"{command} {Path(subject).name}").strip("-")
        return unused_path(Path("results", name))
    folder = Path(output).expanduser()
    if folder.is_file() or (folder / "run.json").exists():
        raise SprlError(f"--output {output} is a file or a run. Name a folder for the results.")
    return folder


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
