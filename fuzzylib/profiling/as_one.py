"""Columns of numbers that move as one, as a diamond's length, width and weight do."""

import numpy as np

from fuzzylib.profiling.agreement import agreement, changes_agree, ranks, reverses_within
from fuzzylib.profiling.cells import LEAST_COVERED, Cells
from fuzzylib.profiling.notes import Fact, Notes
from fuzzylib.profiling.phrases import name, names

KIND = "move as one"
COPIES, AS_ONE = 0.9995, 0.95
"""The least rank correlation of a column with its copy in other units, and with its group."""
_WITH_OUTCOME = 0.98
"""What goes with an outcome less closely than this is what its owner wants to be told."""
_MOST_GROUPINGS = 10
"""So many nominal columns are tried for groups within which the link is reversed."""
_SAME_ORDER = 0.99999
_SLACK, _SLACK_FOR_GAPS = 1e-4, 0.03
_MOST_FAILURES = 3
"""A column's neighbours are examined from the closest down, until so many have failed."""
_BLOCK = 256


class Correlations:
    """Between the ranks of a table's numbers, over the sampled rows that both columns have.

    They are only near Spearman's where there are gaps, since the ranks are not made anew.
    """

    def __init__(self, cells: Cells) -> None:
        self.items = np.array(cells.numeric, int)
        ranked = np.array([ranks(column) for column in cells.sample(cells.numeric)], np.float32)
        known = ~np.isnan(ranked)
        self._known = None if known.all() else known.astype(np.float32)
        self._centred = np.where(known, ranked - known.sum(axis=1)[:, None] / np.float32(2), 0)
        self._centred = self._centred.astype(np.float32)
        self._squares = self._centred**2
        self.closest, self.centrality = np.zeros((2, len(ranked)))
        for first in range(0, len(ranked), _BLOCK):
            places = np.arange(first, min(first + _BLOCK, len(ranked)))
            sizes = self.sizes(places)
            self.closest[places] = sizes.max(axis=1)
            self.centrality[places] = (sizes * (sizes >= AS_ONE)).sum(axis=1, dtype=float).round(5)

    def threshold(self, least: float) -> float:
        """What these show at least of a pair whose true correlation is `least`."""
        return least - (_SLACK if self._known is None else min(_SLACK_FOR_GAPS, 10 * (1 - least)))

    def sizes(self, places: np.ndarray) -> np.ndarray:
        """|r| of some columns with all, and 0 with themselves."""
        if self._known is None:
            totals = self._squares.sum(axis=1)
            scales = np.outer(totals[places], totals)
        else:
            scales = self._squares[places] @ self._known.T
            scales *= self._known[places] @ self._squares.T
        sizes = abs(self._centred[places] @ self._centred.T) / np.sqrt(np.maximum(scales, 1e-9))
        sizes[np.arange(len(places)), places] = 0
        return sizes


def note_as_one(cells: Cells, notes: Notes, correlations: Correlations, least: float) -> None:
    """Gather groups around their most central members, or around an outcome."""
    data, items = cells.data, correlations.items.tolist()
    places = np.flatnonzero(correlations.closest >= correlations.threshold(least)).tolist()
    places.sort(
        key=lambda place: (
            items[place] not in notes.outcomes,
            cells.variety(items[place]) == 2,
            -correlations.centrality[place],
            -data.frequencies[items[place]],
            len(data.labels[items[place]]),
        )
    )
    grouped: set[int] = set()
    for place in places:
        kept = items[place]
        if kept in notes.set_aside:
            continue
        sizes = correlations.sizes(np.array([place]))[0]
        is_near = sizes >= correlations.threshold(least)
        near = correlations.items[is_near][np.argsort(-sizes[is_near], kind="stable")].tolist()
        members = _members(cells, notes, kept, [i for i in near if i not in grouped], least)
        if members:
            grouped |= {kept, *members}
            notes.merge(kept, list(members))
            notes.facts.append(Fact(KIND, [kept, *members], _sentence(cells, kept, members)))


def _members(
    cells: Cells, notes: Notes, kept: int, near: list[int], least: float
) -> dict[int, float]:
    """Those of the `near` items that move with the one that is `kept`, each with its r."""
    members, failures = {}, 0
    for item in near:
        if notes.are_linked(kept, item) or notes.is_merged_away(item):
            continue
        needed = max(least, _WITH_OUTCOME) if notes.outcomes & {kept, item} else least
        if r := _examined(cells, kept, item, needed):
            members[item] = r
        elif (failures := failures + 1) == _MOST_FAILURES:
            break
    return dict(sorted(members.items()))


def _examined(cells: Cells, kept: int, item: int, least: float) -> float:
    """Spearman's r if the two move as one, and otherwise 0."""
    tried, (centre, column) = len(cells.numeric) ** 2 / 2, cells.sample([kept, item])
    if np.mean(~np.isnan(centre[~np.isnan(column)])) < LEAST_COVERED:
        return 0.0
    r = agreement(centre, column, tried)
    if abs(r) < least:
        return 0.0
    groupings = cells.sample(cells.nominal[:_MOST_GROUPINGS] if abs(r) < COPIES else [])
    if reverses_within(groupings, centre, np.sign(r) * column):
        return 0.0
    if cells.data.dependence.time is None:
        return r
    whole = cells.column(kept), np.sign(r) * cells.column(item)
    return r if changes_agree(cells.data, *whole, tried) else 0.0


def _sentence(cells: Cells, kept: int, members: dict[int, float]) -> str:
    data, centre = cells.data, cells.column(kept)
    everyone = names(data, [kept, *members])
    if all(np.array_equal(centre, cells.column(item), equal_nan=True) for item in members):
        return f"{everyone} hold the same numbers."
    if all(abs(r) > _SAME_ORDER for r in members.values()):
        verb = "restate" if len(members) > 1 else "restates"
        return f"{names(data, list(members))} {verb} {name(data, kept)} on another scale."
    falling = [item for item, r in members.items() if r < 0]
    if not falling:
        how = "rise and fall as one"
    elif len(members) == 1:
        how = "move as one, in opposite directions"
    else:
        how = f"move as one, with {names(data, falling)} in the opposite direction"
    return f"{everyone} {how}. {name(data, kept)} stands for them."
