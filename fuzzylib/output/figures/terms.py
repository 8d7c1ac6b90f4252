"""Figures of terms: over the data, while they are learned, and as an algebra's intervals."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from fuzzylib.common.names import fold, positions
from fuzzylib.core.disclosure import shown_ranges
from fuzzylib.core.membership import TRAPEZOID, is_numeric, is_spike, outlines
from fuzzylib.core.terms import HISTORY, Terms
from fuzzylib.core.transactions import Transactions
from fuzzylib.errors import FuzzyRulesError, suggest
from fuzzylib.evaluation.results import Comparison, Overview, Row
from fuzzylib.learning.shapes import from_corners
from fuzzylib.output.figures import style
from fuzzylib.output.figures.style import GREY, Plot
from fuzzylib.profiling.spikes import spikes_of
from fuzzylib.settings.config import Setup
from fuzzylib.settings.figures import PAGE, FigureSettings

_ITEMS = 6
_SPIKE_ROOM = 0.12
"""A spike stands beside the axis, in a margin with this share of the axis's length."""
_THIN = 0.02
"""A term that spans less of the axis, as one for all the zeros does, gets a dot at its peak."""
_DOT: dict[str, Any] = {"marker": "o", "markersize": 3}


def terms_over_data(
    look: FigureSettings, data: Transactions, setup: Setup, overview: Overview
) -> Iterator[Plot]:
    terms = overview.shown.terms
    items = [item_named(data, name, "figures.items") for name in look.items or []]
    public, varying = setup.settings.public, data.commonest_items(len(data.items))
    least, most = shown_ranges(data, varying, public=public).T
    drawable = varying[least < most].tolist()
    # An item that is asked for is drawn even if only its extremes vary, but not for the report.
    private = not set(items) <= set(drawable)
    items = items or _telling_items(drawable, overview)
    abreast = 4 if len(items) == 4 else 3
    figure, axes = style.panels(look, len(items) or 1, height=1.5, most=abreast)
    shown: list[Row] = []
    handles: dict[str, object] = dict.fromkeys(_names_in_order(terms, items))
    for panel, item in zip(axes, items, strict=False):
        shown += draw_item(panel, data, terms, item, public=public or private)
        handles |= style.labelled(panel)
        panel.set_ylabel("Degree" if style.starts_row(panel) else "")
    if not items:
        axes[0].set_axis_off()
        axes[0].text(0.5, 0.5, "No item has enough values that vary.", ha="center")
    style.legend(figure, {name: line for name, line in handles.items() if line})
    caption = f"The terms of {setup.method}, over the histogram of each item's values."
    if not terms.table["kept"].all():
        caption += " Each item keeps only its largest term."
    if any(spikes_of(data, item) for item in items):
        caption += " A stem beside an axis is a value of its own, far from the rest."
    if terms.first_guess:
        caption += " Hairlines: the best of the GA's first generation."
    if not (public or private or data.quantities):
        caption += " Each axis stops at the fifth value from either end, or sooner."
    yield Plot(f"terms-{setup.method}", caption, figure, shown or [{"item": None}], private)


def item_named(data: Transactions, name: str, key: str) -> int:
    """The item that the setting `key` asks to draw."""
    item = positions(data.items, data.labels).get(fold(name))
    if item is None:
        raise FuzzyRulesError(f"{key}: there is no item '{name}'. {suggest(name, data.labels)}")
    if item not in data.commonest_items(len(data.items)):
        raise FuzzyRulesError(f"{key}: '{name}' has no numbers that vary, so no terms to draw")
    return item


def _telling_items(varying: list[int], overview: Overview) -> list[int]:
    """The items of the leading rules, then the first of the others."""
    rules, usable = overview.shown.leading(20), set(varying)
    members = np.column_stack([rules.antecedents, rules.consequents])
    used = rules.terms.table["item"][members[members >= 0]].tolist()
    return list(dict.fromkeys([*(item for item in used if item in usable), *varying]))[:_ITEMS]


def _names_in_order(terms: Terms, items: list[int]) -> list[str]:
    """The names of the items' kept terms, from low to high."""
    heights: dict[str, list[float]] = {}
    for item in items:
        of_item = np.flatnonzero(terms.table["item"] == item)
        for rank, term in enumerate(of_item):
            if terms.table["kept"][term]:
                heights.setdefault(terms.name_of(int(term)), []).append(
                    rank / (len(of_item) - 1 or np.inf)
                )
    return sorted(heights, key=lambda name: (name == "Any", np.mean(heights[name])))


def draw_item(
    panel: Axes, data: Transactions, terms: Terms, item: int, *, public: bool = True
) -> list[Row]:
    """One of the data's items: its terms over its histogram. Returns the points drawn."""
    places = data.places_of(terms.items, terms.labels)
    of_item = np.flatnonzero((places[terms.table["item"]] == item) & terms.table["kept"])
    of_item = of_item[is_numeric(terms.table[of_item])]
    apart, peaks = spikes_of(data, item), terms.table["peak"][of_item]
    is_apart = is_spike(terms.table[of_item]) & np.isin(peaks, apart)
    of_spikes, of_item = of_item[is_apart], of_item[~is_apart]
    ordinary = data.without({item: peaks[is_apart].tolist()}) if len(of_spikes) else data
    (shown,) = shown_ranges(ordinary, np.array([item]), public=public)
    edges, heights = _histogram(ordinary, item, peaks[~is_apart], shown)
    panel.stairs(heights / heights.max(), edges, fill=True, color=GREY, linewidth=0)
    series = [("histogram", (edges[:-1] + edges[1:]) / 2, heights)]

    lines = style.term_lines(terms)
    for term, (x, y) in zip(of_item, _lines(terms.table[of_item], edges), strict=True):
        name = terms.name_of(term)
        (line,) = panel.plot(x, y, label=name, **lines[term])
        if y.max() == 1 and np.ptp(x) < _THIN * np.ptp(edges):
            panel.plot(x[y.argmax()], 1, color=line.get_color(), clip_on=False, zorder=3, **_DOT)
        if terms.table["shape"][term] != TRAPEZOID:  # Upright edges hide each other, so shade too.
            panel.fill_between(x, y, color=line.get_color(), alpha=0.15, linewidth=0)
        series.append((name, x, y))
    for corners in (
        first for of_item, first in terms.first_guess.items() if places[of_item] == item
    ):
        guess = from_corners(data, np.array([item]), corners[None])
        for x, y in _lines(guess.table, edges):
            panel.plot(x, y, color="#777777", linewidth=0.4, zorder=1.5, label="first generation")
            series.append(("first generation", x, y))

    panel.set(xlim=(edges[0], edges[-1]), ylim=(0, 1.05), yticks=[0, 0.5, 1])
    room = style.letters(0.9 * panel.bbox.width / panel.figure.dpi)
    panel.set_title(
        style.wrapped(data.labels[item], room), fontsize=style.small(), parse_math=False
    )
    style.scale(panel.xaxis, [], whole=data.quantities)
    for term in of_spikes:
        name, value = terms.name_of(term), terms.table["peak"][term]
        _draw_spike(panel, name, value, edges)
        series.append((name, np.array([value, value]), np.array([0, 1])))
    return [
        {"item": data.labels[item], "series": name, "x": float(a), "y": float(b)}
        for name, x, y in series
        for a, b in zip(x, y, strict=True)
    ]


def _draw_spike(panel: Axes, name: str, value: float, edges: np.ndarray) -> None:
    """A stem beside the axis. In its true place it would squash the other terms."""
    low, high = edges[0], edges[-1]
    room = _SPIKE_ROOM * (high - low)
    panel.set_xticks([tick for tick in panel.get_xticks() if low <= tick <= high])
    panel.spines["bottom"].set_bounds(low, high)
    if value < low:
        place = low - room / 2
        panel.set_xlim(left=low - room)
    else:
        place = high + room / 2
        panel.set_xlim(right=high + room)
    panel.plot([place, place], [0, 1], color="black", markevery=[1], **_DOT)
    backing = {"facecolor": "white", "linewidth": 0, "pad": 1}
    centred: dict[str, Any] = {"ha": "center", "va": "center", "rotation": 90, "bbox": backing}
    panel.text(place, 0.5, name, fontsize=style.small(), parse_math=False, **centred)


def _histogram(
    data: Transactions, item: int, peaks: np.ndarray, shown: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Bins that reach a little past the peaks, within the range that may be `shown`, and that stop
    before outliers squash the picture."""
    values = data.values_of(item)
    low, high = np.quantile(values, [0.01, 0.95 if data.quantities else 0.99], method="nearest")
    low, high = min([low, *peaks]), max([high, *peaks])
    room = (high - low) * 0.15 or np.inf
    low, high = np.clip([low - room, high + room], *shown)
    if high < 1e15 and low > -1e15 and (values % 1 == 0).all():
        width = np.ceil((high - low + 1) / 30)
        edges = np.arange(np.floor(low) - 0.5, np.ceil(high) + width, width)
    else:
        edges = np.linspace(low, max(high, low + abs(low) * 1e-9), 26)
    return edges, np.maximum(np.histogram(values, edges)[0], 1e-9)


def _lines(table: np.ndarray, edges: np.ndarray) -> Iterator[np.ndarray]:
    """Each term's values and degrees, without the points that repeat."""
    for points in outlines(table, np.tile(edges[[0, -1]], (len(table), 1))):
        yield points[:, np.append(True, np.diff(points).any(axis=0))]


def convergence(
    look: FigureSettings, comparison: Comparison, overviews: dict[str, Overview]
) -> Iterator[Plot]:
    for method, courses in comparison.convergence.items():
        figure, axes = style.panels(look, 3, height=1.6)
        for panel, name in zip(axes, HISTORY.names or (), strict=True):
            draw_courses(panel, courses, name)
        rows = [
            {
                "run": run,
                "generation": generation,
                **dict(zip(record.dtype.names, record.item(), strict=True)),
            }
            for run, course in enumerate(_equally_long(courses))
            for generation, record in enumerate(course)
        ]
        caption = (
            f"The GA of {method}: each generation's best chromosome, averaged over items. "
            f"The line is the mean of {len(courses)} seeded runs, and the band their range."
        )
        yield Plot(f"convergence-{method}", caption, figure, rows)


def draw_courses(panel: Axes, courses: list[np.ndarray], name: str) -> None:
    """One field of several `HISTORY` arrays by generation: their mean, and their range."""
    values = np.array([course[name] for course in _equally_long(courses)])
    generations = np.arange(values.shape[1])
    panel.fill_between(generations, values.min(0), values.max(0), color=GREY, linewidth=0)
    panel.plot(generations, values.mean(0), color=style.colour(0))
    panel.set(xlabel="Generation", ylabel=name.replace("_", " ").capitalize())
    style.scale(panel.xaxis, [], whole=True)
    style.scale(panel.yaxis, [])


def _equally_long(courses: list[np.ndarray]) -> list[np.ndarray]:
    """A search that stalled keeps its last values."""
    generations = np.arange(max(map(len, courses)))
    return [course[np.minimum(generations, len(course) - 1)] for course in courses]


def hedge_intervals(
    look: FigureSettings, data: Transactions, setup: Setup, overview: Overview
) -> Iterator[Plot]:
    if setup.settings.terms != "hedge":
        return
    figure, axes = style.panels(look, 3, height=0.85, most=1)
    figure.set_figwidth(look.width or PAGE)
    rows = []
    for panel, (use, algebra) in zip(axes, setup.settings.algebras, strict=True):
        words = algebra.build().words(1)
        for index, word in enumerate(words):
            fill = style.term_colour("Low" if index < 4 else "High")
            shade = 0.2 + 0.2 * (index % 2)
            panel.axvspan(word.left, word.right, color=fill, alpha=shade, linewidth=0)
            initials = "".join(part[0] for part in word.name.split())
            panel.text(word.value, 0.5, initials, ha="center", va="center", fontsize=style.small())
            rows.append({"algebra": use, "term": word.name, "left": word.left, "right": word.right})
        ends = [*(word.left for word in words), 1]
        upright = style.letters(figure.get_figwidth()) < 100
        panel.set_xticks(ends, [f"{end:.3g}" for end in ends], rotation=90 * upright)
        panel.set(xlim=(0, 1), yticks=[], title=use.capitalize())
        panel.spines["left"].set_visible(False)
    caption = (
        f"The intervals of the algebras of {setup.method}. V, M, P and L are Very, More, Possibly "
        "and Less; then come Low and High, or Unimportant and Important."
    )
    yield Plot(f"hedge-intervals-{setup.method}", caption, figure, rows)
