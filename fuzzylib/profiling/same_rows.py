"""Categories, blanks or spikes of different columns that cover the same rows.

Of each such group the first member stays as a condition, and the others count as "no value".
Two sets of rows A and B are compared by Jaccard's index, |A and B| / |A or B|. So are the rows
outside them, since any two sets that cover nearly all rows overlap.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from enum import IntEnum
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from fuzzylib.common.names import bare, enumerated
from fuzzylib.core.disclosure import FEWEST_ROWS
from fuzzylib.profiling.cells import Cells
from fuzzylib.profiling.chance import is_beyond_chance, log_choices
from fuzzylib.profiling.determination import exceptions
from fuzzylib.profiling.notes import Fact, Notes
from fuzzylib.profiling.phrases import names, number, shortened

KIND = "same rows"
_ALL_BUT_EXACTLY, _MOSTLY = 0.99, 0.8
"""The least overlap of a category with an earlier member, and that of a gap."""
_SUSPECT, _FEWEST_SAMPLED = 0.65, 3
"""The least overlap in the sample of a pair that is examined, and the fewest rows of each."""
_MOST_CATEGORIES = 50
"""Among more categories, none is likely to mean "does not apply"."""
_FEW_ANSWERS = 6
_MOST_CLAUSES = 4


class Has(IntEnum):
    """What some rows have in a column. The earlier are the better conditions. A zero can be the
    reason for a gap, but is never one itself."""

    CATEGORY = 0
    ZERO = 1
    SPIKE = 2
    BLANK = 3


class RowSet(NamedTuple):
    item: int
    has: Has
    value: float
    size: int

    @property
    def is_gap(self) -> bool:
        return self.has >= Has.SPIKE

    def covered(self, column: np.ndarray) -> np.ndarray:
        return np.isnan(column) if self.has == Has.BLANK else column == self.value


def note_same_rows(cells: Cells, notes: Notes) -> None:
    """`notes.apart` must hold the spikes, and nothing else yet."""
    repeated: Counter[int] = Counter()
    for first, overlaps in _groups(cells, notes):
        for member in overlaps:
            repeated[member.item] += member.size
            if member.has == Has.CATEGORY:
                notes.apart.setdefault(member.item, []).append(member.value)
        items = list(dict.fromkeys(member.item for member in (first, *overlaps)))
        if first.is_gap:
            notes.shared_gaps.append(items)
        notes.facts.append(Fact(KIND, items, _sentence(cells, first, overlaps)))
    cells.set_apart(notes.apart)
    for item, size in repeated.items():
        if size >= _MOSTLY * np.isnan(cells.column(item)).sum():
            notes.repeated_gaps.add(item)


def _row_sets(cells: Cells, notes: Notes) -> list[RowSet]:
    """Those with enough rows inside and outside, the best conditions first."""
    data, sets = cells.data, []
    for item in cells.items:
        values = data.values_of(item)
        wanted = dict.fromkeys(notes.apart.get(item, ()), Has.SPIKE)
        if item not in data.categories:
            wanted.setdefault(0.0, Has.ZERO)
        elif len(data.categories[item]) <= _MOST_CATEGORIES:
            wanted = dict.fromkeys(map(float, range(len(data.categories[item]))), Has.CATEGORY)
        sizes = values.searchsorted(list(wanted), "right") - values.searchsorted(list(wanted))
        sets += [RowSet(item, wanted[v], v, int(n)) for v, n in zip(wanted, sizes, strict=True)]
        sets.append(RowSet(item, Has.BLANK, np.nan, len(data) - len(values)))

    def preference(rows: RowSet) -> tuple:
        """An outcome's category is the best. Then comes one with a short name: "No" rather than
        "No internet service". Among blanks, the smallest is most likely the cause of the rest."""
        text = data.categories[rows.item][int(rows.value)] if rows.has == Has.CATEGORY else ""
        is_mark = rows.has == Has.CATEGORY and not bare(text)  # Such as "-" or "?".
        return is_mark, rows.has, rows.item not in notes.outcomes, len(text), rows.size

    sets = [rows for rows in sets if FEWEST_ROWS <= rows.size <= len(data) - FEWEST_ROWS]
    return sorted(sets, key=preference)


def _groups(cells: Cells, notes: Notes) -> Iterator[tuple[RowSet, dict[RowSet, float]]]:
    """The first member of each group, and the others with their overlaps with it."""
    sets, is_hierarchy = _row_sets(cells, notes), cache(partial(_is_hierarchy, cells))
    taken: set[RowSet] = set()
    for first, suspects in _suspects(cells, sets):
        if first in taken:
            continue
        overlaps = {}
        for other in suspects:
            if other in taken or not _may_repeat(notes, other):
                continue
            overlap = _examined(cells, first, other, len(sets) ** 2)
            if overlap < (_MOSTLY if other.is_gap else _ALL_BUT_EXACTLY):
                continue
            if (
                other.is_gap
                or first.has != Has.CATEGORY
                or not is_hierarchy(first.item, other.item)
            ):
                overlaps[other] = overlap
            else:
                taken.add(other)
        if overlaps and not _is_finding(notes, first, overlaps):
            taken.update(overlaps)
            yield first, dict(sorted(overlaps.items()))


def _may_repeat(notes: Notes, rows: RowSet) -> bool:
    """Whether the rows can count as having no value."""
    return rows.is_gap or (rows.has == Has.CATEGORY and rows.item not in notes.outcomes)


def _is_finding(notes: Notes, first: RowSet, overlaps: dict[RowSet, float]) -> bool:
    """A question that was skipped is structure. But that income is mostly blank for one category,
    or is blank for one outcome, is news."""
    if first.is_gap or not all(other.is_gap for other in overlaps):
        return False
    is_lone, is_loose = len(overlaps) == 1, max(overlaps.values()) < _ALL_BUT_EXACTLY
    return (is_lone or is_loose) if first.item in notes.outcomes else (is_lone and is_loose)


def _suspects(cells: Cells, sets: list[RowSet]) -> Iterator[tuple[RowSet, list[RowSet]]]:
    """Each set, and the later ones of other columns that overlap it in the sample."""
    if not sets:
        return
    sampled = np.array([s.covered(cells.sample([s.item], as_written=True)[0]) for s in sets])
    height, counts = sampled.shape[1], sampled.sum(axis=1)
    bits = np.packbits(np.pad(sampled, [(0, 0), (0, -height % 64)]), axis=1).view(np.uint64)
    items, _, _, sizes = np.array(sets).T
    for place, first in enumerate(sets):
        is_similar = (sizes >= _MOSTLY * first.size) & (_MOSTLY * sizes <= first.size)
        near = np.flatnonzero(is_similar & (items != first.item) & (counts >= _FEWEST_SAMPLED))
        near = near[near > place]
        both = np.bitwise_count(bits[near] & bits[place]).sum(axis=1, dtype=int)
        near = near[_overlap(both, counts[place] + counts[near] - both, height) >= _SUSPECT]
        yield first, [sets[other] for other in near.tolist()]


def _overlap(both: ArrayLike, either: ArrayLike, height: int) -> np.ndarray:
    """Jaccard's index of two sets of rows, or of the rows outside them if that is less."""
    inside = np.divide(both, np.maximum(either, 1))
    return np.minimum(
        inside, np.subtract(height, either) / np.maximum(np.subtract(height, both), 1)
    )


def _examined(cells: Cells, first: RowSet, second: RowSet, tried: int) -> float:
    """The overlap in all rows, or 0 if by the hypergeometric distribution it may be chance."""
    one, other = (s.covered(cells.column(s.item, as_written=True)) for s in (first, second))
    height, both = len(one), int(np.count_nonzero(one & other))
    as_good = log_choices(first.size, both) + log_choices(height - first.size, second.size - both)
    copies = height / cells.records(first.item, second.item)
    if not is_beyond_chance((log_choices(height, second.size) - as_good) / copies, tried):
        return 0.0
    return float(_overlap(both, first.size + second.size - both, height))


def _is_hierarchy(cells: Cells, item: int, other: int) -> bool:
    """Whether a shared category is only part of a determination, as a region of one state is.

    A yes or no beside a question with a few answers is no hierarchy. It says whether that applies.
    """
    coarse, fine = sorted((item, other), key=cells.variety)
    if cells.variety(coarse) == 2 < cells.variety(fine) <= _FEW_ANSWERS:
        return False
    return exceptions(cells, fine, coarse) is not None


def _sentence(cells: Cells, first: RowSet, overlaps: dict[RowSet, float]) -> str:
    same = "the same" if min(overlaps.values()) == 1 else "nearly the same"
    if first.is_gap:
        return f"{_clauses(cells, [first, *overlaps])} in {same} {first.size:,} rows."
    where = f"{_clauses(cells, [first])} in {first.size:,} rows"
    return f"{where}. In {same} rows, {_clauses(cells, list(overlaps))}."


def _clauses(cells: Cells, members: list[RowSet]) -> str:
    """Such as "a and b are blank, and c is “none”"."""
    items_of = defaultdict(list)
    for item, has, value, _ in members:
        if has == Has.CATEGORY:
            items_of[f"“{shortened(cells.data.categories[item][int(value)])}”"].append(item)
        else:
            items_of["blank" if has == Has.BLANK else number(value)].append(item)
    clauses = [
        f"{names(cells.data, items)} {'are' if items[1:] else 'is'} {text}"
        for text, items in items_of.items()
    ]
    if len(clauses) > _MOST_CLAUSES:
        rest = sum(map(len, list(items_of.values())[_MOST_CLAUSES - 1 :]))
        clauses[_MOST_CLAUSES - 1 :] = [f"{rest} more columns have one value each"]
    return enumerated(clauses, last=", and ")
