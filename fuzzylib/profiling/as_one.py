"""Columns of numbers that move as one, as a diamond's length, width and weight do."""

from collections.abc import Iterator

import numpy as np

from fuzzylib.profiling.agreement import agreement, changes_agree, ranks
from fuzzylib.profiling.cells import Cells
from fuzzylib.profiling.notes import Fact, Notes
from fuzzylib.profiling.phrases import name, names

KIND = "move as one"
COPIES, AS_ONE = 0.9995, 0.95
"""The least rank correlation of a column with its copy in other units, and with its group."""
_WITH_OUTCOME = 0.98
"""What goes with an outcome less closely than this is what its owner wants to be told."""
_LEAST_COVERED = 0.8
"""The column that is kept must have a value in this share of the rows where the other has one."""
_SLACK_FOR_GAPS = 0.03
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
    places = np.flatnonzero(correlations.closest >= least - _SLACK_FOR_GAPS).tolist()
    places.sort(
        key=lambda place: (
            items[place] not in notes.outcomes,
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
        is_near = correlations.sizes(np.array([place]))[0] >= least - _SLACK_FOR_GAPS
        near = [item for item in correlations.items[is_near].tolist() if item not in grouped]
        members = dict(_members(cells, notes, kept, near, least))
        if members:
            grouped |= {kept, *members}
            notes.merge(kept, list(members))
            notes.facts.append(Fact(KIND, [kept, *members], _sentence(cells, kept, members)))


def _members(
    cells: Cells, notes: Notes, kept: int, near: list[int], least: float
) -> Iterator[tuple[int, float]]:
    """Those of the `near` items that move with the one that is `kept`, each with its r."""
    tried, (centre,) = len(cells.numeric) ** 2 / 2, cells.sample([kept])
    for item, column in zip(near, cells.sample(near), strict=True):
        if notes.are_linked(kept, item) or notes.is_merged_away(item):
            continue
        if np.mean(~np.isnan(centre[~np.isnan(column)])) < _LEAST_COVERED:
            continue
        r = agreement(centre, column, tried)
        if abs(r) < (max(least, _WITH_OUTCOME) if notes.outcomes & {kept, item} else least):
            continue
        if cells.data.dependence.time is None or changes_agree(
            cells.data, cells.column(kept), np.sign(r) * cells.column(item), tried
        ):
            yield item, r


def _sentence(cells: Cells, kept: int, members: dict[int, float]) -> str:
    data, centre = cells.data, cells.column(kept)
    everyone = names(data, [kept, *members])
    if all(np.array_equal(centre, cells.column(item), equal_nan=True) for item in members):
        return f"{everyone} hold the same numbers."
    falling = [item for item, r in members.items() if r < 0]
    if not falling:
        return f"{everyone} rise and fall as one. {name(data, kept)} stands for them."
    return (
        f"{everyone} move as one, with {names(data, falling)} the other way. "
        f"{name(data, kept)} stands for them."
    )
