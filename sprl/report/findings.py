"""What a study has to show, in the one form that folders, pages, the terminal and W&B all take."""

import math
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from sprl.files import as_text, atomic, write_json
from sprl.report.style import styled


@dataclass
class Findings:
    title: str
    notes: list[str] = field(default_factory=list)  # plain sentences, computed from the tables
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)  # tidy; the keys become file names
    figures: dict[str, Figure] = field(default_factory=dict)
    captions: dict[str, str] = field(default_factory=dict)  # by the name of a figure or a shown table
    scalars: dict[str, float] = field(default_factory=dict)  # the few numbers worth a curve over training
    shown: tuple[str, ...] = ()  # the short tables, which pages and the terminal print
    private: tuple[str, ...] = ()  # tables and figures that quote sentences, and so stay off W&B

    @styled
    def save(self, folder: str | Path) -> None:
        """Write CSV, PNG and PDF files, and last `findings.json`, which lists them and so marks them complete."""
        folder = Path(folder)
        for name, table in self.tables.items():
            write_table(folder / f"{name}.csv", table)
        for name, figure in self.figures.items():
            for suffix in ("png", "pdf"):
                with atomic(folder / f"{name}.{suffix}") as draft:
                    figure.savefig(draft)
        index = {
            "title": self.title,
            "notes": self.notes,
            "tables": list(self.tables),
            "figures": list(self.figures),
            "captions": self.captions,
            "scalars": {name: float(value) for name, value in self.scalars.items() if math.isfinite(value)},
            "shown": self.shown,
            "private": self.private,
        }
        write_json(folder / "findings.json", index)


def write_table(target: Path, table: pd.DataFrame) -> None:
    text_columns = table.select_dtypes(exclude=["number", "bool"])
    guarded = table.assign(**{name: column.map(as_text) for name, column in text_columns.items()})
    with atomic(target) as draft:
        guarded.rename(columns=as_text).to_csv(draft, index=False, float_format="%.7g")


def read_table(path: Path, text: tuple[str, ...] = ()) -> pd.DataFrame:
    """A table that `write_table` wrote. The words `null` and `NA` stay words, and `text` columns stay text."""
    return pd.read_csv(path, keep_default_na=False, na_values=[""], dtype=dict.fromkeys(text, str))


def cell_text(value: object) -> str:
    """A cell as pages and the terminal print it."""
    if not isinstance(value, float):
        return "" if value is None or value is pd.NA else str(value)
    if math.isnan(value):
        return ""
    return f"{value:.0f}" if 1000 <= abs(value) < 1e6 else f"{value:#.3g}".removesuffix(".")
