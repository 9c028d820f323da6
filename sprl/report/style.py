"""The one figure style: readable at a paper's column width, in Okabe and Ito's colour-blind-safe colours."""

from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from cycler import cycler
from matplotlib import rc_context
from matplotlib.figure import Figure

P = ParamSpec("P")
R = TypeVar("R")

COLUMN, PAGE = 3.2, 6.5  # widths in inches
BLUE, ORANGE, GREEN, VERMILION, PURPLE, SKY, GREY = PALETTE = (
    "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#8C8C8C",
)  # fmt: skip
POSITIVE, NEGATIVE = VERMILION, BLUE
UNSTABLE_SHADE = "#E4E4E4"
SPAN_COLOURS = {"PRED": PURPLE, "ARG": GREEN, "MOD": SKY, "OTHER": ORANGE, "CONTROL": GREY}

_SETTINGS: dict[Any, Any] = {
    "font.size": 8,
    "axes.titlesize": 8,
    "figure.titlesize": 9,
    "figure.labelsize": 8,
    "xtick.labelsize": 7,
    "ytick.labelsize": 7,
    "legend.fontsize": 7,
    "legend.frameon": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(color=PALETTE),
    "lines.linewidth": 1.2,
    "lines.markersize": 3,
    "savefig.dpi": 200,
    "pdf.fonttype": 42,  # publishers refuse Type 3 fonts
    "text.parse_math": False,  # a user's $ is a dollar sign
}


def styled(draw: Callable[P, R]) -> Callable[P, R]:
    """Draw or save in sprl's style, leaving the caller's matplotlib settings alone."""

    @wraps(draw)
    def in_style(*args: P.args, **kwargs: P.kwargs) -> R:
        with rc_context(_SETTINGS):
            return draw(*args, **kwargs)

    return in_style


def panels(rows: int = 1, columns: int = 1, *, width: float, height: float, **options: Any) -> tuple[Figure, Any]:
    """A figure and its (rows, columns) array of axes. pyplot is not involved, so nothing needs closing."""
    figure = Figure(figsize=(width, height), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False, **options)
