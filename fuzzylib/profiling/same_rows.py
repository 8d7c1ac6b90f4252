"""Categories, blanks or spikes of different columns that cover the same rows.

Of each such group one member stays as a condition, and the others count as "no value".
Two sets of rows A and B are compared by Jaccard's index, |A and B| / |A or B|. So are the rows
outside them, since any two sets that cover nearly all rows overlap.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from fuzzylib.common.names import bare
from fuzzylib.core.disclosure import FEWEST_ROWS
from fuzzylib.profiling.cells import Cells
from fuzzylib.profiling.chance import is_beyond_chance, log_choices
from fuzzylib.profiling.determination import exceptions
from fuzzylib.profiling.notes import Fact, Notes
from fuzzylib.profiling.phrases import joined, names, number, shortened

KIND, SPIKE_KIND = "same rows", "spike"
_ALL_BUT_EXACTLY, _MOSTLY = 0.99, 0.8
"""The least overlap of two categories, and that of a blank or a spike with anything."""
_SAMPLING_SLACK, _FEWEST_SAMPLED = 0.15, 3
_MOST_CATEGORIES = 50
"""Among more categories, none is likely to mean "does not apply"."""
_MOST_CLAUSES = 4
_FEW_ANSWERS = 6
_CATEGORY, _ZERO, _OTHER_THAN, _SPIKE, _BLANK = range(5)
"""What a set of rows has in a column. The earlier are the better conditions. A zero, or anything
other than some category, can be the reason for a gap, but is never a gap itself."""


class RowSet(NamedTuple):
    item: int
    has: int
    value: float
    size: int


def note_same_rows(cells: Cells, notes: Notes) -> None:
    """`notes.apart` must hold the spikes, and nothing else yet."""
    groups = list(_groups(cells, notes, _row_sets(cells, notes)))
    _note_spikes(cells, notes, groups)
    repeated: Counter[int] = Counter()
    for group, is_exact in groups:
        for member in group[1:]:
            repeated[member.item] += member.size
            if member.has == _CATEGORY:
                notes.apart.setdefault(member.item, []).append(member.value)
        items = list(dict.fromkeys(member.item for member in group))
        if group[0].has in (_SPIKE, _BLANK):
            notes.shared_gaps.append(items)
        if not _is_one_spike(group):
            notes.facts.append(Fact(KIND, items, _sentence(cells, group, is_exact)))
    cells.set_apart(notes.apart)
    for item, size in repeated.items():
        if size >= _MOSTLY * np.isnan(cells.column(item)).sum():
            notes.repeated_gaps.add(item)


def _row_sets(cells: Cells, notes: Notes) -> list[RowSet]:
    data, sets = cells.data, []
    for item in cells.items:
        values = data.values_of(item)
        wanted = dict.fromkeys(notes.apart.get(item, ()), _SPIKE)
        if item not in data.categories:
            wanted.setdefault(0.0, _ZERO)
        elif len(data.categories[item]) <= _MOST_CATEGORIES:
            wanted = dict.fromkeys(map(float, range(len(data.categories[item]))), _CATEGORY)
        sizes = values.searchsorted(list(wanted), "right") - values.searchsorted(list(wanted))
        sets += [RowSet(item, wanted[v], v, int(n)) for v, n in zip(wanted, sizes, strict=True)]
        sets.append(RowSet(item, _BLANK, np.nan, len(data) - len(values)))
    sets = [rows for rows in sets if FEWEST_ROWS <= rows.size <= len(data) - FEWEST_ROWS]
    largest_gap = max((rows.size for rows in sets if rows.has in (_SPIKE, _BLANK)), default=0)
    sets += [
        rows._replace(has=_OTHER_THAN, size=len(data) - rows.size)
        for rows in sets
        if rows.has == _CATEGORY
        and len(data) - rows.size <= largest_gap / _ALL_BUT_EXACTLY
        and len(data) - rows.size > 2 * (len(data) - data.frequencies[rows.item])  # Few are blank.
    ]
    return [rows for rows in sets if largest_gap or rows.has == _CATEGORY]


def _covered(column: np.ndarray, rows: RowSet) -> np.ndarray:
    if rows.has == _BLANK:
        return np.isnan(column)
    return column != rows.value if rows.has == _OTHER_THAN else column == rows.value


def _groups(cells: Cells, notes: Notes, sets: list[RowSet]) -> Iterator[tuple[list[RowSet], bool]]:
    """Each group with its best condition first, and whether the rows are exactly the same."""
    if not sets:
        return
    sets = sorted(sets, key=_preference(cells, notes))
    sampled = np.array([_covered(cells.sample([s.item], as_written=True)[0], s) for s in sets])
    height, in_sample = sampled.shape[1], sampled.sum(axis=1)
    bits = np.packbits(np.pad(sampled, [(0, 0), (0, -height % 64)]), axis=1).view(np.uint64)
    items, has, _, sizes = np.array(sets).T
    is_free = (in_sample >= _FEWEST_SAMPLED) & ~np.isin(has, (_ZERO, _OTHER_THAN))
    is_hierarchy = cache(lambda item, other: _is_hierarchy(cells, item, other))
    is_taken = np.zeros(len(sets), bool)
    for place, first in enumerate(sets):
        is_free[place] = False
        if is_taken[place]:
            continue
        # That a blank mostly goes with an outcome is a finding.
        is_strict = first.item in notes.outcomes and first.has < _SPIKE
        is_strict |= first.has == _OTHER_THAN
        least = np.where(is_strict | (has == _CATEGORY), _ALL_BUT_EXACTLY, _MOSTLY)
        similar = (sizes >= least * first.size) & (least * sizes <= first.size)
        near = np.flatnonzero(is_free & similar & (items != first.item))
        both = np.bitwise_count(bits[near] & bits[place]).sum(axis=1, dtype=int)
        overlap = _overlap(both, in_sample[place], in_sample[near], height)
        group, is_exact = [first], True
        for other in near[overlap >= least[near] - _SAMPLING_SLACK].tolist():
            second = sets[other]
            shared = _shared(cells, first, second)
            if _is_match(shared, first, second, len(cells.data), least[other], len(sets) ** 2):
                is_free[other], is_taken[other] = False, True
                if not (
                    first.has == second.has == _CATEGORY and is_hierarchy(first.item, second.item)
                ):
                    group.append(second)
                    is_exact &= shared == first.size == second.size
        if len(group) > 1:
            yield [first, *sorted(group[1:])], is_exact


def _preference(cells: Cells, notes: Notes) -> Callable[[RowSet], tuple]:
    """An outcome's category is the best condition. Then comes one with a short name: "No" rather
    than "No internet service". Among blanks, the smallest is most likely the cause of the rest."""

    def key(rows: RowSet) -> tuple:
        text = cells.data.categories[rows.item][int(rows.value)] if rows.has == _CATEGORY else ""
        is_mark = rows.has == _CATEGORY and not bare(text)  # Such as "-" or "?".
        return is_mark, rows.has, rows.item not in notes.outcomes, len(text), rows.size

    return key


def _overlap(both: np.ndarray, first: int, second: np.ndarray, height: int) -> np.ndarray:
    """Jaccard's index of two sets of those sizes, or of the rows outside them if that is less."""
    either = first + second - both
    return np.minimum(
        both / np.maximum(either, 1), (height - either) / np.maximum(height - both, 1)
    )


def _shared(cells: Cells, first: RowSet, second: RowSet) -> int:
    one, other = (_covered(cells.column(s.item, as_written=True), s) for s in (first, second))
    return int(np.count_nonzero(one & other))


def _is_match(
    shared: int, first: RowSet, second: RowSet, height: int, least: float, tried: int
) -> bool:
    """The evidence is the hypergeometric probability of so many `shared` rows."""
    as_good = log_choices(first.size, shared)
    as_good += log_choices(height - first.size, second.size - shared)
    overlap = _overlap(np.array(shared), first.size, np.array(second.size), height)
    evidence = log_choices(height, second.size) - as_good
    return bool(overlap >= least) and is_beyond_chance(evidence, tried)


def _is_hierarchy(cells: Cells, item: int, other: int) -> bool:
    """Whether a shared category is only part of a determination, as a region of one state is.

    A yes or no beside a question with a few answers is no hierarchy. It says whether that applies.
    """
    coarse, fine = sorted((item, other), key=cells.variety)
    if cells.variety(coarse) == 2 < cells.variety(fine) <= _FEW_ANSWERS:
        return False
    return exceptions(cells, fine, coarse) is not None


def _is_one_spike(group: list[RowSet]) -> bool:
    return all(member.has == _SPIKE and member.value == group[0].value for member in group)


def _note_spikes(cells: Cells, notes: Notes, groups: list[tuple[list[RowSet], bool]]) -> None:
    """One sentence for each value, whether or not its columns have it in the same rows."""
    items_of = defaultdict(list)
    for item, values in notes.apart.items():
        for value in values:
            items_of[value].append(item)
    for value, items in items_of.items():
        sentence = (
            f"{number(value)} lies far from the other values of {names(cells.data, items)}, "
            "and is treated as a value of its own."
        )
        together = [pair for pair in groups if _is_one_spike(pair[0]) and pair[0][0].value == value]
        if together:
            group, is_exact = max(together, key=lambda pair: len(pair[0]))
            who = "They" if len(group) == len(items) else names(cells.data, [s.item for s in group])
            sentence += f" {who} have it in {_the_same(group, is_exact)}."
        notes.facts.append(Fact(SPIKE_KIND, items, sentence))


def _the_same(group: list[RowSet], is_exact: bool) -> str:
    return f"{'' if is_exact else 'nearly '}the same {group[0].size:,} rows"


def _sentence(cells: Cells, group: list[RowSet], is_exact: bool) -> str:
    if all(member.has == _BLANK for member in group):
        return f"{_clauses(cells, group)} in {_the_same(group, is_exact)}."
    rows = f"{'' if is_exact else 'nearly '}the same rows"
    where = f"{_clauses(cells, group[:1])} in {group[0].size:,} rows"
    return f"{where}. In {rows}, {_clauses(cells, group[1:])}."


def _clauses(cells: Cells, members: list[RowSet]) -> str:
    """Such as "a and b are blank and c is “none”"."""
    items_of = defaultdict(list)
    for item, has, value, _ in members:
        if has in (_CATEGORY, _OTHER_THAN):
            category = f"“{shortened(cells.data.categories[item][int(value)])}”"
            items_of[category if has == _CATEGORY else f"not {category}"].append(item)
        else:
            items_of["blank" if has == _BLANK else number(value)].append(item)
    clauses = [
        f"{names(cells.data, items)} {'are' if items[1:] else 'is'} {text}"
        for text, items in items_of.items()
    ]
    if len(clauses) > _MOST_CLAUSES:
        rest = sum(map(len, list(items_of.values())[_MOST_CLAUSES - 1 :]))
        clauses[_MOST_CLAUSES - 1 :] = [f"{rest} more columns have one value each"]
    return joined(clauses, last=", and ")
