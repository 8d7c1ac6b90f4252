"""Columns of numbers that move as one, as a diamond's length, width and weight do.

A group is a centre and the columns whose rank correlation with it is at least `AS_ONE`. The centre
stands for the others.
"""

import numpy as np

from fuzzylib.profiling.cells import LEAST_COVERED, Cells
from fuzzylib.profiling.correlation import agreement, rough_correlations
from fuzzylib.profiling.lurking import Lurking
from fuzzylib.profiling.notes import Fact, Notes
from fuzzylib.profiling.phrases import name, names

KIND = "move as one"
AS_ONE = 0.95
_WITH_OUTCOME = 0.98
"""What goes with an outcome less closely than this is what its owner wants to be told."""
_SUSPECT = 0.92
"""The least rough correlation of a pair that is examined."""
_MOST_FAILURES = 3
"""A column's suspects are examined from the closest down, until so many have failed."""
_SAME_ORDER = 0.99999


def note_as_one(cells: Cells, notes: Notes) -> None:
    data, numeric = cells.data, np.array(cells.numeric)
    suspects, centrality = {}, {}
    for item, sizes in rough_correlations(cells):
        near = np.flatnonzero(sizes >= _SUSPECT)
        if len(near):
            suspects[item] = numeric[near[np.argsort(-sizes[near], kind="stable")]]
            centrality[item] = round(float(sizes[sizes >= AS_ONE].sum(dtype=float)), 5)

    def preference(item: int) -> tuple:
        """The best centre is an outcome. Failing that, it is no flag and no result of a formula,
        and is close to most others."""
        is_poor = cells.variety(item) == 2 or item in notes.determined
        filled, length = data.frequencies[item], len(data.labels[item])
        return item not in notes.outcomes, is_poor, -centrality[item], -filled, length

    lurking = Lurking(cells)
    for centre in sorted(suspects, key=preference):
        if centre in notes.set_aside or notes.is_merged(centre):
            continue
        if members := _members(cells, notes, lurking, centre, suspects[centre].tolist()):
            notes.merge(centre, list(members))
            sentence = _sentence(cells, notes, centre, members)
            notes.facts.append(Fact(KIND, [centre, *members], sentence))


def _members(
    cells: Cells, notes: Notes, lurking: Lurking, centre: int, suspects: list[int]
) -> dict[int, float]:
    """Those of the `suspects` that move with the `centre`, each with its r."""
    members, failures, tried = {}, 0, len(cells.numeric) ** 2 / 2
    for item in suspects:
        if notes.are_linked(centre, item) or notes.is_merged(item):
            continue
        if cells.has_levels(centre) != cells.has_levels(item):  # A few groups are no measure.
            continue
        first, second = cells.sample([centre, item])
        r = agreement(first, second, tried)
        if (
            abs(r) >= (_WITH_OUTCOME if notes.outcomes & {centre, item} else AS_ONE)
            and np.mean(~np.isnan(first[~np.isnan(second)])) >= LEAST_COVERED
            and not lurking.explains(centre, item, np.sign(r), tried)
        ):
            members[item] = r
        elif (failures := failures + 1) == _MOST_FAILURES:
            break
    return dict(sorted(members.items()))


def _sentence(cells: Cells, notes: Notes, centre: int, members: dict[int, float]) -> str:
    data, column = cells.data, cells.column(centre)
    falling = [item for item, r in members.items() if r < 0]
    if all(np.array_equal(column, cells.column(item), equal_nan=True) for item in members):
        how = "hold the same numbers"
    elif all(abs(r) > _SAME_ORDER for r in members.values()):
        how = "are one measure on different scales"
    elif not falling:
        how = "rise and fall as one"
    elif len(members) == 1:
        how = "move as one, in opposite directions"
    else:
        how = f"move as one, with {names(data, falling)} in the opposite direction"
    sentence = f"{names(data, [centre, *members])} {how}."
    if notes.set_aside.issuperset(members):
        sentence += f" {name(data, centre)} stands for them."
    return sentence
