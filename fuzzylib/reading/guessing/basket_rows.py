"""A file's first rows, seen as baskets that run across the cells: ragged, padded or FIMI."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from fuzzylib.common.names import fold
from fuzzylib.reading.across import Across
from fuzzylib.reading.dates import looks_temporal
from fuzzylib.reading.guessing import words
from fuzzylib.reading.guessing.cells import moving_share, repeat_share
from fuzzylib.reading.guessing.scale import (
    FEW,
    FEW_ROWS,
    HALF,
    HANDFUL,
    HARDLY_ANY,
    MOST,
    NARROW,
    OVER_HALF,
    REPEATS_IN_A_ROW,
    SHORTEST_SERIES,
    SOME,
)
from fuzzylib.reading.header import TextRows, numbered_names
from fuzzylib.reading.numbers import MISSING, looks_numeric
from fuzzylib.reading.packed import item_name
from fuzzylib.settings.source import Source


@dataclass(frozen=True)
class BasketRows:
    """Where the items would stand, the header above them, and the baskets that they would make."""

    across: Across
    header: list[str]
    baskets: TextRows
    ragged: bool

    @property
    def are_numbers(self) -> bool:
        return all(looks_numeric(cell) for basket in self.baskets for cell in basket if cell)

    @property
    def names_places(self) -> bool:
        """Whether the header is like `origin, destination`, and not like `item 1, item 2`."""
        names = [name for name in self.header[len(self.across.names) - 1 :] if name]
        if len(names) < 2 or all(words.says(name, words.PLACE_IN_BASKET) for name in names):
            return False
        return self.are_numbers or not _are_numbered(names)

    @property
    def has_gaps(self) -> bool:
        return sum("" in basket for basket in self.baskets) > FEW * len(self.baskets)

    @property
    def could_be_items(self) -> bool:
        """Items seldom repeat in a row, and are not quantities or measurements."""
        baskets = self.baskets
        if max(map(len, baskets)) < 2 or self.header.count("item") == 1:
            return False
        cells = [cell for basket in baskets for cell in basket if cell]
        fractions = sum(looks_numeric(cell) and not cell.isdigit() for cell in cells)
        places = [list(filter(None, place)) for place in zip_longest(*baskets)]
        places = [place for place in places if len(place) > HALF * len(baskets)]
        numeric = [sum(map(looks_numeric, place)) / len(place) for place in places]
        return (
            repeat_share(baskets) <= (HALF if self.ragged else REPEATS_IN_A_ROW)
            and fractions <= HARDLY_ANY * len(cells)
            and max(numeric, default=0) - min(numeric, default=0) <= MOST
            and not (self.are_numbers and (self.names_places or self.has_gaps))
        )


def basket_rows(rows: TextRows, header_at: int | None, source: Source) -> BasketRows | None:
    """`header_at` is the row that is known to be the header. It gives None if no row is left."""
    folded = [[fold(cell) for cell in row] for row in rows]
    start = _first_basket(folded, source.header) if header_at is None else header_at + 1
    header = [name.strip() for name in rows[start - 1]] if start else []
    body = [row for row in folded[start:] if any(row)]
    if not body:
        return None
    padding = _padding(body)
    trimmed = [_without_tail(row, padding) for row in body]
    leading = _leading_columns(trimmed)
    names = numbered_names(max(map(len, body)))
    if sum(map(bool, header)) > leading:
        names[: len(header)] = header
    known = list(map(fold, names))
    beside = [*source.where, *source.context, source.subject_column, *source.time_columns]
    for name in [*(source.transaction or ()), *beside, source.item]:
        if name and fold(name) in known:
            at = known.index(fold(name))
            leading = at if name == source.item else max(leading, at + 1)
    across = Across(start, [*names[:leading], source.item or "item"], padding)
    header = [] if _is_comment(header) else list(map(fold, header))
    return BasketRows(across, header, [row[leading:] for row in trimmed], is_ragged(body))


def is_ragged(rows: TextRows) -> bool:
    return max(Counter(map(len, rows)).values()) < MOST * len(rows)


def rise(baskets: TextRows) -> bool:
    """FIMI's dense files have long rows of codes that recur, each row in rising order."""
    cells = [cell for basket in baskets for cell in basket]
    if not all(map(_is_whole, cells)) or len(set(cells)) >= HALF * len(cells):
        return False
    rising = all(int(a) < int(b) for basket in baskets for a, b in pairwise(basket))
    return rising and len(baskets[0]) >= HANDFUL


def _first_basket(rows: TextRows, has_header: bool | None) -> int:
    """Titles and a header are rows whose cells never recur, and that look or stand apart."""
    filled = [at for at, row in enumerate(rows) if any(row)]
    if has_header is False or not filled:
        return 0
    uses = Counter(cell for row in rows for cell in set(map(item_name, row)))
    double_spaced = 2 * HANDFUL < len(filled) < (filled[-1] - filled[0] + 1) * OVER_HALF
    start = 0
    for at in filled[:-1][:HANDFUL]:
        cells = [item_name(cell) for cell in rows[at] if cell]
        below = [rows[other] for other in filled if other > at]
        if any(uses[cell] > 1 and not looks_numeric(cell) for cell in cells):
            break
        if all(map(looks_numeric, cells)) and not _numbers_the_columns(rows[at], below):
            break
        if _is_header(rows[at], below, uses):
            return at + 1
        if _is_comment(cells) or not (any(rows[at + 1]) or double_spaced):
            start = at + 1
    return next(at + 1 for at in [*filled, start] if at >= start) if has_header else start


def _is_comment(row: Sequence[str]) -> bool:
    return "".join(row).startswith(("#", "sep="))


def _numbers_the_columns(row: Sequence[str], below: TextRows) -> bool:
    """pandas names the columns 0, 1, 2 and so on, and pads every row to their number."""
    names = list(row if row[0] else row[1:])
    counts = names in ([str(at + first) for at in range(len(names))] for first in (0, 1))
    padded = all(len(other) == len(row) for other in below) and not all(r[-1] for r in below)
    are_codes = all(looks_numeric(cell) for other in below for cell in other if cell)
    return counts and padded and not (are_codes and len(names) <= HANDFUL)


def _is_header(row: Sequence[str], below: TextRows, uses: Counter[str]) -> bool:
    """Words such as `item 1`, or a row as wide as any that is unlike all the rest."""
    if all(re.fullmatch(words.BASKET_HEADER, cell) for cell in row):
        return True
    names = [cell for at, cell in enumerate(row) if cell or at == 0]
    if len(names) < max(len(_without_tail(other, "")) for other in below):
        return False
    if _are_numbered(names):
        return True
    if len(below) < FEW_ROWS and is_ragged([row, *below]) and moving_share(below) >= SOME:
        return False  # Among so few baskets, one may well share no item with the others.
    familiar = sum(any(uses[item_name(cell)] > 1 for cell in other if cell) for other in below)
    return familiar >= MOST * len(below) or any(map(looks_numeric, below[0]))


def _are_numbered(names: Sequence[str]) -> bool:
    """Whether the last two differ only in a number, as `film 2` and `film 3` do."""
    stems = {re.sub(r"\d+", "9", name) for name in names[-2:]}
    return len(names) > 1 and len(stems) == 1 and "9" in stems.pop()


def _padding(rows: TextRows) -> str:
    """The word, such as R's NA, that fills rows up to one width and stands nowhere else."""
    if len(set(map(len, rows))) == 1 and len(rows[0]) > 1:
        word = Counter(row[-1] for row in rows).most_common(1)[0][0]
        if word in MISSING and not any(word in _without_tail(row, word) for row in rows):
            return word
    return ""


def _without_tail(row: Sequence[str], padding: str) -> Sequence[str]:
    length = len(row)
    while length and row[length - 1] in ("", padding):
        length -= 1
    return row[:length]


def _leading_columns(rows: TextRows) -> int:
    """How many columns before the items hold something else: a number, a date, a count."""
    shortest = min(map(len, rows))
    for at in reversed(range(min(shortest, NARROW))):
        if len(rows) >= SHORTEST_SERIES and all(row[at] == str(len(row) - at - 1) for row in rows):
            return at + 1
    for at in range(shortest):
        column, rest = [row[at] for row in rows], [cell for row in rows for cell in row[at + 1 :]]
        if not rest or (any(column) and not _precedes_items(column, rest)):
            return at
    return shortest


def _precedes_items(column: list[str], rest: list[str]) -> bool:
    """Dates, codes that are no items elsewhere, numbers before words, or numbers that run on."""
    if all(map(looks_temporal, column)) or all("@" in cell for cell in column):
        return True
    distinct = len(set(column))
    if not all(map(_is_whole, column)):
        coded = len(column) > 2 and all(map(_has_digit, column))
        rest_recurs = len(column) >= HANDFUL and len(set(rest)) < HALF * len(rest)
        return distinct == len(column) and set(column).isdisjoint(rest) and (coded or rest_recurs)
    if sum(map(_has_digit, rest)) < HALF * len(rest):
        return True
    steps = [int(second) - int(first) for first, second in pairwise(column)]
    if len(column) >= SHORTEST_SERIES and min(steps) == max(steps) > 0:
        return True
    return len(column) >= 2 * HANDFUL and min(steps) >= 0 and distinct > MOST * len(column)


def _is_whole(cell: str) -> bool:
    return cell.isascii() and cell.isdigit()


def _has_digit(cell: str) -> bool:
    return bool(re.search(r"\d", item_name(cell)))
