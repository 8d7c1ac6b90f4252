"""Whether cells hold the items of baskets, and what parts the items within one cell."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from fuzzylib.common.names import fold
from fuzzylib.reading.grouping import key_names
from fuzzylib.reading.guessing.scale import (
    FEW,
    LISTS_EXAMINED,
    MOST,
    MOST_WORDS,
    NEARLY_ALL,
    OVER_HALF,
    SOME,
)
from fuzzylib.reading.header import TextRows
from fuzzylib.reading.numbers import looks_numeric
from fuzzylib.reading.packed import BRACKETED, INTERVAL, item_name
from fuzzylib.reading.sheet import Sheet, as_text, is_list, is_text
from fuzzylib.settings.source import Source

_SEPARATORS = "\n|;,"
"""On a tie the earlier wins, as commas also stand within names."""


def moving_share(baskets: TextRows) -> float:
    """Of the cells whose value recurs, the share whose value does so in another place."""
    places: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for basket in baskets:
        for at, cell in enumerate(basket):
            if cell:
                places[item_name(cell)][at] += 1
    recurring = [uses for uses in places.values() if uses.total() > 1]
    moving = sum(uses.total() for uses in recurring if len(uses) > 1)
    # Where hardly anything recurs, a chance repeat proves nothing.
    fewest = max((1 - MOST) * sum(uses.total() for uses in places.values()), 1)
    return moving / max(sum(uses.total() for uses in recurring), fewest)


def repeat_share(baskets: TextRows) -> float:
    """The share of the cells that repeat another of their row."""
    filled = [[cell for cell in basket if cell] for basket in baskets]
    cells = sum(map(len, filled))
    return (cells - sum(len(set(basket)) for basket in filled)) / max(cells, 1)


def are_amounts(rows: Sequence[Sequence[float]]) -> bool:
    """Whether rows of numbers are those of a matrix or a table, and not the codes of items."""
    if len(set(map(len, rows))) > 1 or len(rows[0]) < 2:
        return False
    values = {value for row in rows for value in row if not np.isnan(value)}
    are_ticks = len(rows) > 1 and values <= {0, 1}
    texts = [["" if np.isnan(value) else str(value) for value in row] for row in rows]
    return are_ticks or any(value % 1 for value in values) or repeat_share(texts) > FEW


def likeliest_separator(cells: Sequence[str]) -> str | None:
    uses = {mark: sum(mark in cell for cell in cells) for mark in _SEPARATORS}
    return max(uses, key=uses.__getitem__) if any(uses.values()) else None


def are_packed(cells: Sequence[str]) -> bool:
    """Whether each cell is a basket.

    Names hold commas too, as in `Austin, TX`, but their parts keep to their places.
    """
    cells = [fold(cell) for cell in cells if cell.strip()]
    if sum(bool(re.match(BRACKETED, cell)) for cell in cells) > OVER_HALF * len(cells):
        return not all(re.fullmatch(INTERVAL, cell) for cell in cells[1:])
    separator = likeliest_separator(cells) or ","
    baskets = [[part.strip() for part in cell.split(separator)] for cell in set(cells)]
    if not cells or sum(len(basket) > 1 for basket in baskets) < SOME * len(baskets):
        return False
    parts = [item_name(part) for basket in baskets for part in basket]
    are_numbers = sum(map(looks_numeric, cells)) > MOST * len(cells)
    is_prose = np.mean([len(part.split()) for part in parts]) > MOST_WORDS
    recur = len(set(parts)) < NEARLY_ALL * len(parts)
    return recur and not (are_numbers or is_prose) and moving_share(baskets) >= SOME


def first_cells(sheet: Sheet, column: int) -> list[str]:
    return as_text(sheet.columns[column][:LISTS_EXAMINED]).to_pylist()


def list_columns(sheet: Sheet, source: Source) -> list[int]:
    """The columns that could hold the baskets, with lists of names before lists of numbers."""
    if source.item or sheet.has("item"):
        columns = [sheet.find(source.item or "item", "item")]
    else:
        others = set(map(fold, [*key_names(sheet, source), *source.named_columns(), "quantity"]))
        columns = [at for at, name in enumerate(sheet.names) if fold(name) not in others]
    if typed := [at for at in columns if is_list(sheet.columns[at])]:
        return [at for at in typed if is_text(sheet.columns[at].values)] or typed
    return [
        at for at in columns if is_text(sheet.columns[at]) and are_packed(first_cells(sheet, at))
    ]


def has_packed_column(rows: TextRows, source: Source) -> bool:
    """Whether rows that are known to be baskets have all their items in one cell."""
    if source.item_separator:
        return True
    width = Counter(len(row) for row in rows if row).most_common(1)[0][0]
    if any(len(row) > width for row in rows):
        return False
    columns = list(zip(*(row for row in rows if len(row) == width), strict=True))
    named = fold(source.item or "item")
    if not named[-1:].isdigit() and [fold(column[0]) for column in columns].count(named) == 1:
        return True
    if width == 1:
        return bool(likeliest_separator(columns[0])) or are_packed(columns[0])
    return any(map(are_packed, columns))
