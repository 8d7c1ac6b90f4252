r"""The shapes of terms: their record, degree, outline and saved form. A new shape is added here.

Every numeric term is a trapezoid with four corners, a <= b <= c <= d:

    1        b _______ c
              /       \
    0  ______/         \______
            a           d

A triangle has b = c. A shoulder has both corners of one side at infinity. A bin has upright edges,
a = b and c = d, and leaves out d itself. A hedge term is a bin in which the degree is the value,
scaled from `low` to `high`. Degrees, printed ranges and drawings all follow from `corners` and
`fit`.

Two shapes are not numeric. A category holds where its item has the term's name, and a blank holds
where its item has no value. Any term may be `negated`, and then has one minus its degree.

A shape that needs a new field of `TERM` also needs its column in `reading/saved_terms.py`.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from fuzzylib.common.compiled import kernel, kernel_step

TRAPEZOID, BIN, HEDGE, CATEGORY, BLANK = range(5)
SHAPES = {
    "triangle": TRAPEZOID,
    "trapezoid": TRAPEZOID,
    "bin": BIN,
    "hedge": HEDGE,
    "category": CATEGORY,
    "blank": BLANK,
}
"""The names that files use. A trapezoid without a flat top is saved as a triangle."""

TERM = np.dtype(
    [
        ("item", np.int64),
        ("shape", np.int64),
        ("left", float),  # The left foot, or -inf for a shoulder.
        ("peak", float),  # Where the top begins. Of a bin it is a typical value.
        ("right", float),  # The right foot, or inf for a shoulder.
        ("peak_end", float),  # Where the top ends. Of a triangle it is the peak.
        ("low", float),  # The item's domain, from `low` to `high`.
        ("high", float),
        ("support", float),  # On the data that the term was made from.
        ("kept", bool),  # Whether it is mined.
        ("negated", bool),
        ("bought", bool),  # Whether the item's values are amounts in a basket.
        ("least", float),  # The printed range, from `least` to `most`; see `ranges`.
        ("most", float),
    ],
    align=True,
)
OUTLINE_POINTS = 8
_WHEN_ABSENT = {"left": -np.inf, "right": np.inf, "least": -np.inf, "most": np.inf}
"""JSON has no infinities, so a saved condition leaves them out."""


def records(items: Any, shape: Any, **fields: Any) -> np.ndarray:
    """Kept terms of these items. Numbers that are not given are NaN, and `peak_end` is the peak."""
    table = np.zeros(len(items), TERM)
    table[["left", "peak", "right", "peak_end", "low", "high"]] = np.nan
    table["item"], table["shape"], table["kept"] = items, shape, True
    for name, values in fields.items():
        table[name] = values
    table["peak_end"] = np.where(np.isnan(table["peak_end"]), table["peak"], table["peak_end"])
    return table


def from_points(items: Any, points: np.ndarray, shape: int = TRAPEZOID) -> np.ndarray:
    """Records from a row for each term, of (left, peak, right) or of the four corners."""
    left, top_start, top_end, right = points.T[[0, 1, -2, -1]]
    # A shoulder has one corner on its top, and that is its peak.
    peak = np.where(left == -np.inf, np.where(np.isfinite(top_end), top_end, top_start), top_start)
    peak_end = np.where(right == np.inf, peak, top_end)
    return records(items, shape, left=left, peak=peak, peak_end=peak_end, right=right)


def points_of(term: np.void) -> list[float] | None:
    """The reverse of `from_points`, or None for a term that is not numeric."""
    if not is_numeric(term):
        return None
    top = [term["peak"], term["peak_end"]] if has_flat_top(term) else [term["peak"]]
    return [term["left"], *top, term["right"]]


def is_numeric(table: Any) -> Any:
    return (table["shape"] != CATEGORY) & (table["shape"] != BLANK)


def has_flat_top(table: Any) -> Any:
    return table["peak_end"] > table["peak"]


def is_spike(table: Any) -> Any:
    """Which terms hold at one value alone."""
    return (table["shape"] == TRAPEZOID) & (table["left"] == table["right"])


def is_any(table: Any) -> Any:
    """Which terms take in every value of their item, and so say only whether it is there."""
    return (table["left"] == -np.inf) & (table["right"] == np.inf) & (table["shape"] != HEDGE)


def is_absence(table: Any) -> Any:
    """Which terms say that their item is not in the basket."""
    return is_any(table) & table["negated"] & table["bought"]


def is_inverted(table: Any) -> Any:
    """Which terms hold outside a run of their item's values, and not inside one."""
    return table["negated"] | (table["shape"] == BLANK)


def is_in_order(table: np.ndarray) -> np.ndarray:
    """Which terms have a finite top between their feet, or need none."""
    rising = (table["left"] <= table["peak"]) & (table["peak"] <= table["peak_end"])
    rising &= table["peak_end"] <= table["right"]
    return ~is_numeric(table) | (rising & np.isfinite(table["peak"] + table["peak_end"]))


def joined(lower: np.ndarray, upper: np.ndarray) -> np.ndarray:
    """Terms that rise as the `lower` ones do, and fall as the `upper` ones do."""
    table = lower.copy()
    is_sloped = (lower["shape"] == TRAPEZOID) & (upper["right"] < np.inf)
    table["right"] = upper["right"]
    table["peak_end"] = np.where(is_sloped, upper["peak_end"], lower["peak"])
    # A left shoulder has one corner on its top, and that is its peak.
    table["peak"] = np.where(lower["left"] == -np.inf, table["peak_end"], lower["peak"])
    return table


@kernel_step
def corners(term: np.void) -> tuple[float, float, float, float]:
    """a, b, c and d. A category is a spike, once its record has its code for every corner."""
    left, right = term["left"], term["right"]
    if is_half_open(term):
        return left, left, right, right
    top_start = left if left == -np.inf else term["peak"]
    top_end = right if right == np.inf else term["peak_end"]
    return left, top_start, top_end, right


@kernel_step
def is_half_open(term: np.void) -> bool:
    """Whether the term is an interval that leaves out its right end."""
    return term["shape"] == BIN or term["shape"] == HEDGE


@kernel_step
def fit(term: np.void, value: float) -> float:
    """The height of the term's trapezoid at a value, from 0 to 1."""
    a, b, c, d = corners(term)
    if value < b:
        return (value - a) / (b - a) if value > a else 0.0
    if value > c:
        return (d - value) / (d - c) if value < d else 0.0
    return 0.0 if value == d and is_half_open(term) else 1.0


@kernel_step
def membership(term: np.void, value: float) -> float:
    """The degree of a value, from 0 to 1, before any negation."""
    return fit(term, value) * _height(term, value)


@kernel_step
def _height(term: np.void, value: float) -> float:
    if term["shape"] != HEDGE:
        return 1.0
    return min(max((value - term["low"]) / (term["high"] - term["low"]), 0.0), 1.0)


@kernel
def outlines(table: np.ndarray, windows: np.ndarray) -> np.ndarray:
    """For each term, the values and then the degrees of the points that draw it, left to right.

    The line is cut off at both ends of the term's row of `windows`, and says nothing of what lies
    beyond them.
    """
    lines = np.zeros((len(table), 2, OUTLINE_POINTS))
    for at, term in enumerate(table):
        if term["shape"] == CATEGORY or term["shape"] == BLANK:
            continue
        a, b, c, d = corners(term)
        bends = b, c
        if term["shape"] == HEDGE:
            bends = min(max(term["low"], b), c), min(max(term["high"], b), c)
        # A negated term holds fully beyond its feet, so its line runs on to the window's ends.
        start, end = (-np.inf, np.inf) if term["negated"] else (a, d)
        for point, corner in enumerate((start, a, b, bends[0], bends[1], c, d, end)):
            value = min(max(corner, windows[at, 0]), windows[at, 1])
            degree = membership(term, value)
            if value == corner:  # On an upright edge, a foot and a top share one value.
                degree = _height(term, value) if 2 <= point < OUTLINE_POINTS - 2 else 0.0
            lines[at, 0, point] = value
            lines[at, 1, point] = 1 - degree if term["negated"] else degree
    return lines


def shape_names(table: np.ndarray) -> np.ndarray:
    names = {shape: name for name, shape in reversed(SHAPES.items())}
    usual = np.array([names[shape] for shape in sorted(names)], object)[table["shape"]]
    return np.where(has_flat_top(table), "trapezoid", usual)


def rare_columns(table: np.ndarray) -> dict[str, np.ndarray]:
    """The columns that a file of terms has only if one of its terms needs them."""
    columns = {}
    if has_flat_top(table).any():
        columns["peak_end"] = np.where(has_flat_top(table), table["peak_end"], np.nan)
    if table["negated"].any():
        columns["negated"] = table["negated"]
    return columns


def as_saved(table: np.ndarray) -> list[dict[str, Any]]:
    """Each term's shape and printed range, as the `definition` of a rule holds them."""
    saved = []
    for shape, values in zip(shape_names(table), table.tolist(), strict=True):
        term = dict(zip(TERM.names or (), values, strict=True))
        needed = {"trapezoid": ["peak_end"], "hedge": ["low", "high"]}.get(shape, [])
        names = ["left", "peak", "right", *needed, "least", "most"]
        numbers = {name: term[name] for name in names if -np.inf < term[name] < np.inf}
        saved.append({"shape": shape, **numbers, "negated": term["negated"]})
    return saved


def from_saved(item: int, saved: Mapping[str, Any]) -> np.ndarray:
    """The reverse of `as_saved` for one term. Raises `ValueError` or `KeyError` if it is none."""
    shape, negated = SHAPES[saved["shape"]], bool(saved.get("negated", False))
    if shape in (CATEGORY, BLANK):
        return records([item], shape, negated=negated, least=np.nan, most=np.nan)
    names = ("left", "peak", "right", "peak_end", "low", "high", "least", "most")
    numbers = {name: float(saved.get(name, _WHEN_ABSENT.get(name, np.nan))) for name in names}
    record = records([item], shape, negated=negated, **numbers)
    if not is_in_order(record).all():
        raise ValueError("the corners are out of order")
    return record
