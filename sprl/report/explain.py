"""An explanation, as a table, a page, a notebook display and coloured text."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.colors import to_hex, to_rgb
from rich.console import Console
from rich.text import Text

from sprl.files import write_text
from sprl.report.page import render
from sprl.report.style import NEGATIVE, POSITIVE, SPAN_COLOURS

_DEEPEST = 0.65  # black text stays readable on this much of the colour


@dataclass(frozen=True)
class Chip:
    text: str
    number: str
    colour: str
    role: str
    runaway: bool


@dataclass(frozen=True)
class Panel:
    """One output's contributions by one method."""

    output: str
    details: str
    words: list[Chip]
    others: list[Chip]  # spans, and the special tokens
    footnote: str
    warning: str


@dataclass(frozen=True)
class Explanation:
    model: str
    sentence: str
    measure: str  # what is being split, in words
    table: pd.DataFrame = field(repr=False)

    def to_frame(self) -> pd.DataFrame:
        return self.table.copy()

    def show(self) -> None:
        """Print it, in colour on a terminal. Every number has its sign, so that nothing depends on colour."""
        console = Console(highlight=False, force_jupyter=False)
        console.print(Text(self._key()))
        for heading, panels in self._sections():
            if heading:
                console.print(Text(f"\n{heading}", "bold underline"))
            for panel in panels:
                console.print(Text.assemble("\n", (panel.output, "bold"), f"  {panel.details}"))
                for line in (*_wrapped(panel.words, console.width), *_wrapped(panel.others, console.width, roles=True)):
                    console.print(line)
                for note in filter(None, (panel.footnote, panel.warning)):
                    console.print(Text(f"  {note}"))

    def save_html(self, path: str | Path) -> None:
        """Write a page that needs no other file."""
        write_text(Path(path).expanduser(), self._render("explain.html"))

    def _repr_html_(self) -> str:
        return self._render("explain_body.html")

    def _render(self, template: str) -> str:
        colours = {"for": _tint(1), "against": _tint(-1), "roles": SPAN_COLOURS}
        shown = {"model": self.model, "sentence": self.sentence, "key": self._key(), "sections": self._sections()}
        return render(template, **shown, colours=colours)

    def _key(self) -> str:
        return f"The score is {self.measure}. A word with + raises it, and one with - lowers it."

    def _sections(self) -> list[tuple[str, list[Panel]]]:
        """Each pair's panels. Panels of one method and layer share a colour scale, which no runaway stream sets."""
        table = self.table.assign(
            setting=self.table.method + self.table.layer.map(", partition layer {:.0f}".format, "ignore").fillna("")
        )
        sizes = table.contribution.abs().where((table.unit == "word") & ~table.runaway, 0.0)
        scales = sizes.groupby(table.setting).max()
        sections = []
        for (_, predicate, argument), pair in table.groupby(["pair", "predicate", "argument"], sort=False):
            panels = [
                _panel(rows, scales[setting] or 1.0)
                for _, of_output in pair.groupby("output", sort=False)
                for setting, rows in of_output.groupby("setting", sort=False)
            ]
            sections.append((f"“{argument}” as an argument of “{predicate}”" if argument else "", panels))
        return sections


def _panel(rows: pd.DataFrame, scale: float) -> Panel:
    first, words = rows.iloc[0], rows[rows.unit == "word"]
    decimals = min(6, max(2, 1 - math.floor(math.log10(scale))))  # two digits of the largest word

    def signed(value: float) -> str:
        return f"{value:+.{decimals}f}" if abs(value) < 1e4 else f"{value:+.1e}"

    def chip(row: Any) -> Chip:
        number = signed(row.contribution) + " (!)" * row.runaway if row.tokens else "n/a"
        if row.unit == "span" and row.tokens > 1:
            number += f" ({signed(row.per_token)} a token)"
        is_tinted = row.unit == "word" and not row.runaway
        return Chip(row.text, number, _tint(row.contribution / scale if is_tinted else 0), row.role, row.runaway)

    footnote = ""
    if first.method == "additive":
        sums = rows[rows.unit != "span"].groupby("unit", sort=False).contribution.sum()
        footnote = (
            f"Sum: words {signed(sums['word'])}, special tokens {signed(sums['special'])}, "
            f"bias {signed(sums['bias'])} = {signed(sums.sum())}"
        )
    warning = ""
    if rows.runaway.any():
        warning = (
            f"Unstable: the streams marked (!) ran away, to as much as {rows.growth.max():.2g} times the hidden state. "
            "Their numbers mean little. Try the marginal rule."
        )
    chance = "" if math.isnan(first.probability) else f"probability {_probability(first.probability)}, "
    others = rows[rows.unit.isin(["span", "special"]) & (rows.tokens > 0)]
    return Panel(
        first.output,
        f"{chance}score {first.score:+.2f} ({first.setting})",
        list(map(chip, words.itertuples())),
        list(map(chip, others.itertuples())),
        footnote,
        warning,
    )


def _probability(value: float) -> str:
    return "above 0.999" if value > 0.999 else f"{value:.3f}" if value >= 0.001 else f"{value:.1e}"


def _tint(share: float) -> str:
    """From white at 0 to the colour of evidence for, at 1, or against, at -1."""
    depth = _DEEPEST * abs(share)
    red, green, blue = (1 - depth * (1 - part) for part in to_rgb(POSITIVE if share > 0 else NEGATIVE))
    return to_hex((red, green, blue))


def _wrapped(chips: list[Chip], width: int, roles: bool = False) -> Iterator[Text]:
    """Lines of chips, none parted from its number."""
    line = Text()
    for chip in chips:
        shown = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in chip.text)
        piece = Text("  ")
        if roles:
            piece.append(f"{chip.role} " * bool(chip.role), "bold").append(f"{shown} {chip.number}")
        else:
            piece.append(f"{shown} {chip.number}", f"#000000 on {chip.colour}")
        if line and line.cell_len + piece.cell_len > width:
            yield line
            line = Text()
        line += piece
    if line:
        yield line
