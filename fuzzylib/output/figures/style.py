"""One look for every figure: Okabe and Ito's colour-blind-safe colours, legible at column width."""

import math
import textwrap
import zlib
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator

from fuzzylib.common.names import printable
from fuzzylib.core.algebra import HEDGES
from fuzzylib.core.membership import is_any, is_numeric, is_spike
from fuzzylib.core.terms import Terms
from fuzzylib.evaluation.results import Row
from fuzzylib.output.small_tables import number
from fuzzylib.settings.figures import COLUMN, PAGE, FigureSettings

COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#8C8C8C"]
GREY = "#D5D9DE"
_MARKERS = "os^Dv<>PX*"
_DASHES: list[Any] = ["-", (0, (4, 1.5)), (0, (4, 1, 1, 1)), (0, (1, 1)), (0, (7, 1.5))]
_DASHES += [(0, (2, 2.5)), (0, (4, 1, 1, 1, 1, 1))]
_TERMS = ["Low", "High", "Middle", "VeryHigh", "MiddleHigh", "LowMiddle", "VeryLow"]
_SMALL = 7 / 8
"""The size of lesser text, as a share of the font's."""
_DEFAULT_POINTS = 8
_LETTER_INCHES = 0.056
"""The mean width of a letter of lesser text, at the default size."""

PALETTE: dict[Any, Any] = {"axes.prop_cycle": cycler(color=COLOURS)}
_HOUSE = PALETTE | {
    "axes.titley": 1.0,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.formatter.useoffset": False,
    "lines.linewidth": 1.3,
    "lines.markersize": 3.5,
    "legend.frameon": False,
    "legend.handlelength": 2.6,
    "legend.columnspacing": 1.2,
}
_ALWAYS = {
    "text.parse_math": False,  # A name such as "$5 or $6" is not a formula.
    "text.usetex": False,
    "pdf.fonttype": 42,  # Publishers refuse Type 3 fonts.
    "svg.hashsalt": "fuzzyrules",  # Or else the names inside an SVG file are random.
    "figure.dpi": 220,
    "savefig.dpi": "figure",
    "savefig.bbox": "standard",  # Cropping would change the width.
}


def styles(look: FigureSettings) -> list[Any]:
    """Matplotlib styles, of which the later win."""
    font: dict[str, Any] = {"font.family": look.font} if look.font else {}
    font |= dict.fromkeys(["font.size", "axes.titlesize", "axes.labelsize"], look.font_size)
    smaller = ["legend.fontsize", "xtick.labelsize", "ytick.labelsize"]
    font |= dict.fromkeys(smaller, _SMALL * look.font_size)
    return [_HOUSE, look.style or {}, font, _ALWAYS]


def small() -> float:
    """The size of lesser text, in points."""
    return _SMALL * rcParams["font.size"]


def magnified() -> float:
    """How much more room text takes than at the default size, for which lengths are given."""
    return rcParams["font.size"] / _DEFAULT_POINTS


def letters(inches: float) -> int:
    """About how many letters of lesser text fit."""
    return max(4, int(inches / _LETTER_INCHES / magnified()))


@dataclass(frozen=True)
class Plot:
    """A figure with the name of its files, its caption, and the data that it shows.

    A `private` one shows what rests on too few rows for the report.
    """

    name: str
    caption: str
    figure: Figure
    data: list[Row]
    private: bool = False


def panels(
    look: FigureSettings, count: int, *, height: float, narrowest: float = 1.5, most: int = 5
) -> tuple[Figure, list[Axes]]:
    """Panels in even rows of the given height, with as many to a row as fit, up to `most`."""
    width = look.width or (PAGE if count > 1 else COLUMN)
    rows = math.ceil(count / np.clip(width // (narrowest * magnified()), 1, most))
    figure = Figure(figsize=(width, rows * height * magnified()), layout="constrained")
    grid = figure.add_gridspec(rows, math.ceil(count / rows))
    return figure, [figure.add_subplot(grid[place]) for place in range(count)]


def starts_row(panel: Axes) -> bool:
    place = panel.get_subplotspec()
    return place is None or place.is_first_col()


def canvas(width: float, height: float) -> tuple[Figure, Axes]:
    """A figure without axes, to draw on in inches from the top left."""
    figure = Figure(figsize=(width, height))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
    axes.set_axis_off()
    return figure, axes


def ink() -> str:
    return rcParams["text.color"]


def colour(index: int) -> str:
    colours = rcParams["axes.prop_cycle"].by_key().get("color", COLOURS)
    return colours[index % len(colours)]


def marker(index: int) -> str:
    return _MARKERS[index % len(_MARKERS)]


def line(index: int) -> dict[str, Any]:
    """Series differ in more than colour, so that they survive printing in grey."""
    return {"color": colour(index), "linestyle": _DASHES[index % len(_DASHES)]}


def points(index: int) -> dict[str, Any]:
    """Hollow, so that their shapes show where they overlap."""
    hollow = {"linestyle": "none", "markerfacecolor": "none", "markeredgewidth": 0.7}
    return {"color": colour(index), "marker": marker(index), **hollow}


def term_line(name: str) -> dict[str, Any]:
    """A term's colour and dashes follow from its name alone, so they are the same everywhere.

    A hedged term has the colour of its generator, and the dashes of its first hedge.
    """
    if not _is_usual_name(name):
        return line(zlib.crc32(name.encode())) | {"color": colour(len(_TERMS))}
    *hedges, base = name.split()
    look = line(_TERMS.index(base))
    if hedges:  # The first two kinds of dashes belong to Low and High themselves.
        look["linestyle"] = _DASHES[list(HEDGES).index(hedges[0]) + 2]
    return look


def term_lines(terms: Terms) -> list[dict[str, Any]]:
    """The line of each term. Ranges with a user's own names take the lines in turn."""
    names = list(map(terms.name_of, range(len(terms))))
    table = terms.table
    ranges = compress(names, is_numeric(table) & ~is_any(table) & ~is_spike(table))
    unusual = dict.fromkeys(name for name in ranges if not _is_usual_name(name))
    lines = {name: term_line(name) for name in set(names)}
    lines |= {name: line(turn) for turn, name in enumerate(unusual)}
    return [lines[name] for name in names]


def _is_usual_name(name: str) -> bool:
    *hedges, base = name.split() or [name]
    return base in _TERMS and set(hedges) <= set(HEDGES)


def term_colour(name: str) -> str:
    return term_line(name)["color"]


def scale(axis: Axis, values: Any, *, whole: bool = False) -> None:
    """Plain numbers for ticks, on a log scale if the values span a wide range."""
    values = np.asarray(values, float)
    set_scale = axis.axes.set_xscale if axis is axis.axes.xaxis else axis.axes.set_yscale
    if values.size and values.min() > 0 and values.max() / values.min() >= 12:
        set_scale("log")
        decades = np.log10(values.max() / values.min())
        steps = (1, 2, 5) if decades < 1.7 else (1, 3) if decades < 2.5 else (1,)
        axis.set_major_locator(LogLocator(subs=steps))
        axis.set_minor_locator(NullLocator())
    elif whole and values.size and values.min() == 0 and values.max() >= 1000:
        set_scale("symlog", linthresh=1, linscale=0.5)
        axis.set_minor_locator(NullLocator())
        axis.set_view_interval(-0.3, 2 * values.max(), ignore=True)
    else:
        axis.set_major_locator(
            MaxNLocator(4, steps=[1, 2, 2.5, 5, 10], integer=whole, min_n_ticks=1)
        )
    axis.set_major_formatter(FuncFormatter(lambda v, _: number(v) if abs(v) >= 1000 else f"{v:g}"))


def labelled(panel: Axes) -> dict[str, Any]:
    """One of a panel's lines for each label."""
    lines, labels = panel.get_legend_handles_labels()
    return dict(zip(labels, lines, strict=True))


def legend(figure: Figure, handles: dict[str, Any]) -> None:
    """Below the panels, in as many columns as fit. The figure grows to hold it."""
    if handles:
        labels = [clipped(label, 30) for label in handles]
        columns = max(1, letters(figure.get_figwidth()) // (8 + max(map(len, labels))))
        rows = math.ceil(len(labels) / columns)
        figure.set_figheight(figure.get_figheight() + (0.1 + 0.15 * rows) * magnified())
        columns = math.ceil(len(labels) / rows)
        figure.legend(handles.values(), labels, loc="outside lower center", ncols=columns)


def clipped(text: str, width: int) -> str:
    """On one line, and shortened in the middle, since names often differ only at the end."""
    text = " ".join(printable(text).split())
    return (
        text if len(text) <= width else f"{text[: width - width // 3 - 1]}…{text[-(width // 3) :]}"
    )


def wrapped(text: str, width: int) -> str:
    return textwrap.fill(clipped(text, 2 * width - 6), width)
