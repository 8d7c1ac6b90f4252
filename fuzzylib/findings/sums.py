"""The passes over the data that a search makes. Gains then follow from these sums alone."""

from typing import NamedTuple, Self

import numpy as np

from fuzzylib.common.compiled import kernel, kernel_step
from fuzzylib.core.lanes import add_products, aligned
from fuzzylib.core.membership import ONE
from fuzzylib.core.targets import Hats
from fuzzylib.mining.sparse import Entries

POOL = 96
"""The most conditions that `pair_sums` meets an antecedent with."""
ABREAST = 8
"""So many floats fill one vector of the processor."""


class Columns(NamedTuple):
    """Column c has `values[firsts[c]:stops[c]]` in the same slice of `rows`, and 0 elsewhere."""

    firsts: np.ndarray
    stops: np.ndarray
    rows: np.ndarray
    values: np.ndarray

    @classmethod
    def of(cls, rows: np.ndarray, values: np.ndarray) -> Self:
        """A single one."""
        return cls(np.array([0]), np.array([len(rows)]), rows, values)


class Sums(NamedTuple):
    """Of several antecedents' degrees, whatever the goal.

    Attributes
    ----------
    on_basis : their products with each column of the basis, as columns by antecedents.
    beyond : their sums of squares beyond what the basis explains.
    typical : their sums of squares over their sums, which is 1 for crisp degrees.
    """

    on_basis: np.ndarray
    beyond: np.ndarray
    typical: np.ndarray

    @classmethod
    def of(cls, sums: np.ndarray, mixing: np.ndarray) -> Self:
        """From a row of sums for each knot's hat, and a last one for the squares."""
        on_basis, total = mixing.T @ sums[:-1], np.maximum(sums[:-1].sum(axis=0), 1e-9)
        return cls(on_basis, sums[-1] - (on_basis**2).sum(axis=0), sums[-1] / total)


@kernel
def scattered(columns: Columns, size: int) -> np.ndarray:
    dense = np.zeros((len(columns.firsts), size))
    for column in range(len(dense)):
        for entry in range(columns.firsts[column], columns.stops[column]):
            dense[column, columns.rows[entry]] = columns.values[entry]
    return dense


@kernel
def condition_sums(
    starts: np.ndarray,
    rows: np.ndarray,
    degrees: np.ndarray,
    conditions: np.ndarray,
    hats: Hats,
    knots: int,
) -> np.ndarray:
    """What `Sums.of` takes, for single conditions."""
    sums, lower, share = np.zeros((len(conditions), knots + 1)), hats.lower, hats.share
    for place, condition in enumerate(conditions):
        own, squares = sums[place], 0.0
        for entry in range(np.uint64(starts[condition]), np.uint64(starts[condition + 1])):
            row, degree = rows[entry], degrees[entry] * (1 / ONE)
            own[lower[row]] += degree * (1 - share[row])
            own[lower[row] + 1] += degree * share[row]
            squares += degree * degree
        own[knots] = squares
    return sums.T


@kernel
def column_products(
    columns: Columns, entries: Entries, paths: np.ndarray, conditions: int, basis: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each column's product with each of the conditions on the paths, and with the basis."""
    count, terms, degrees = len(columns.firsts), entries.terms, entries.degrees
    on_conditions, on_basis = np.zeros((count, conditions)), np.zeros((count, basis.shape[1]))
    for column in range(count):
        sums = on_conditions[column]
        for at in range(columns.firsts[column], columns.stops[column]):
            row, value = columns.rows[at], columns.values[at]
            if value == 0:
                continue
            for known in range(basis.shape[1]):
                on_basis[column, known] += value * basis[row, known]
            weight = value * (1 / ONE)
            for entry in range(np.uint64(paths[row]["first"]), np.uint64(paths[row]["stop"])):
                sums[terms[entry]] += weight * np.int32(degrees[entry])
    return on_conditions, on_basis


@kernel
def products_abreast(
    columns: np.ndarray, entries: Entries, paths: np.ndarray, conditions: int
) -> np.ndarray:
    """The products of `ABREAST` full columns with each condition, in one pass over the paths."""
    sums = aligned(conditions * ABREAST, np.float64)
    for row, path in enumerate(paths):
        c = columns[:, row]
        values = c[0], c[1], c[2], c[3], c[4], c[5], c[6], c[7]
        for entry in range(np.uint64(path["first"]), np.uint64(path["stop"])):
            d = np.int32(entries.degrees[entry]) * (1 / ONE)
            add_products(sums, entries.terms[entry] * ABREAST, values, (d, d, d, d, d, d, d, d))
    return sums.reshape(conditions, ABREAST).T.copy()


@kernel
def pool_cells(
    starts: np.ndarray,
    rows: np.ndarray,
    degrees: np.ndarray,
    pool: np.ndarray,
    leaders: np.ndarray,
    size: int,
) -> tuple[np.ndarray, np.ndarray]:
    """The rows that hold one of the `leaders`, which in baskets are few, and the degree of each of
    the pool's conditions in them."""
    slots = np.zeros(size, np.uint32)
    for leader in leaders:
        for row in rows[starts[leader] : starts[leader + 1]]:
            slots[row] = 1
    held = np.flatnonzero(slots)
    slots[:] = len(held)  # Every other row writes to one spare line.
    for slot, row in enumerate(held):
        slots[row] = slot
    cells = aligned((len(held) + 1) * POOL, np.float32).reshape(-1, POOL)
    for place, condition in enumerate(pool):
        for entry in range(np.uint64(starts[condition]), np.uint64(starts[condition + 1])):
            cells[slots[rows[entry]], place] = np.int32(degrees[entry]) * (1 / ONE)
    return held, cells


@kernel
def pair_sums(
    held: np.ndarray, cells: np.ndarray, beam: np.ndarray, raw: np.ndarray, hats: Hats, knots: int
) -> np.ndarray:
    """For each antecedent of the beam, given as places in the pool, and each condition of the
    pool: the sums of their joint degree times each `raw` column, each hat, and itself."""
    shape = len(beam), len(raw) + knots + 1, POOL
    sums = aligned(shape[0] * shape[1] * POOL, np.float64).reshape(shape)
    for slot, row in enumerate(held):
        lower, share = len(raw) + hats.lower[row], hats.share[row]
        for prefix in range(len(beam)):
            cap = np.float32(1)
            for member in range(beam.shape[1]):
                cap = min(cap, cells[slot, beam[prefix, member]])
            if cap == 0:
                continue
            for place in range(POOL):
                sums[prefix, -1, place] += np.float64(min(cap, cells[slot, place])) ** 2
            _add_joint(sums, prefix, lower, 1 - share, cap, cells, slot)
            _add_joint(sums, prefix, lower + 1, share, cap, cells, slot)
            for column in range(len(raw)):
                _add_joint(sums, prefix, column, raw[column, row], cap, cells, slot)
    return sums


@kernel_step
def _add_joint(
    sums: np.ndarray,
    prefix: int,
    column: int,
    weight: float,
    cap: float,
    cells: np.ndarray,
    slot: int,
) -> None:
    if weight != 0:
        for place in range(POOL):
            sums[prefix, column, place] += weight * min(cap, cells[slot, place])
