"""How much less some rows are worth to a test than as many independent ones.

A test of a link between centred columns x and y rests on T = the sum of x y. Its *design effect* is
the variance of T over what that would be with independent rows (Kish 1965). Far out in the tail,
log p is about -T^2 / (2 variance), so a test divides its log p by the design effect.

**Clusters** are the rows of one subject, or the copies of one record. A column's *excess* is

    e = the sum over clusters of (the cluster's sum of x)^2 / the sum of x^2  -  1

which is 0 for independent rows, and m - 1 for clusters of m equal rows. The design effect is 1 plus
the larger of two estimates. Moulton's (1986), e_x e_y / (m - 1), needs only a few clusters. The
excess of x y itself, as in cluster-robust errors, sees one customer who reorders a pair.

**Time.** A column's sum of squares is split by scale: within moments, between neighbouring moments,
between neighbouring pairs of them, and so on. This is the Haar transform, which leaves a series
nearly uncorrelated. With s_j for the share of scale j, and d_j for its degrees of freedom,

    design effect = n * the sum over scales of s_j(x) s_j(y) / d_j

That is Bartlett's formula (1935) by scales in place of lags, so it covers trends and random walks.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from fuzzylib.common.compiled import kernel
from fuzzylib.core.dependence import Dependence
from fuzzylib.core.matrices import SparseMatrix, run_sums
from fuzzylib.core.row_groups import less_means

STRETCH = 16
"""A short stretch of time has about so many rows, or else all the rows of one moment."""
_FEWEST_SLOTS, _SLOTS_PER_ENTRY = 256, 4
"""For many sparse columns, neighbouring moments share a slot, so that work goes by the entries."""
_TINY = 1e-12


class DesignEffects:
    """Those of single tests, on some or all of the rows that `dependence` describes."""

    def __init__(self, dependence: Dependence) -> None:
        self._dependence = dependence
        self._subjects = [dependence.subjects.numbers()] if dependence.subjects else []
        self._timelines = _timelines(dependence)

    def local_changes(
        self, rows: np.ndarray, columns: np.ndarray, items: list[str]
    ) -> np.ndarray | None:
        """Some columns at the `rows`, less what makes those rows depend on each other.

        That is a straight line through each short stretch of time, or else each subject's mean.
        It is None if there is neither.
        """
        if self._allows_for_time(items):
            stretches, steps = np.divmod(self._timelines[-1][rows], STRETCH)
            steps, *centred = (less_means(c, stretches) for c in (steps, *columns[:, rows]))
            squares = np.maximum(np.bincount(stretches, steps**2), _TINY)
            slopes = (np.bincount(stretches, column * steps) / squares for column in centred)
            return np.array(centred) - [slope[stretches] * steps for slope in slopes]
        if self._subjects:
            return np.array([less_means(c, self._subjects[0][rows]) for c in columns[:, rows]])
        return None

    def _allows_for_time(self, items: Iterable[str]) -> bool:
        return bool(self._timelines) and set(items).isdisjoint(self._dependence.calendar)

    def of_link(self, rows: np.ndarray, x: np.ndarray, y: np.ndarray, items: list[str]) -> float:
        """For residuals at some `rows`. `items` are the two whose link is tested."""
        places, size = np.arange(len(rows)), len(rows)
        matrix = SparseMatrix.of([(places, x), (places, y), (places, x * y)], size)
        clusterings = [r.codes for r in self._dependence.repeats if set(items) <= set(r.items)]
        of_clusters = of_time = 0.0
        for codes in (codes[rows] for codes in [*clusterings, *self._subjects]):
            of_x, of_y, of_products = _cluster_excesses(matrix, codes)
            others_in_cluster = (np.bincount(codes) ** 2.0).sum() / size - 1
            moulton = min(of_x * of_y / max(others_in_cluster, _TINY), of_x, of_y)
            of_clusters = max(of_clusters, moulton, of_products)
        for slots in self._timelines if self._allows_for_time(items) else ():
            of_x, of_y = _by_scale(matrix.between(0, 2), slots[rows])
            of_time = max(of_time, of_x @ of_y - 1)
        return 1 + of_clusters + of_time


def excesses(dependence: Dependence, matrix: SparseMatrix, items: Sequence[str]) -> np.ndarray:
    """A number e for each column, whose item has the name in `items`.

    By the Cauchy-Schwarz inequality, the design effect of a link between two of the columns is at
    most 1 + sqrt(e_x e_y). That serves where there are too many links to look at each.
    """
    of_clusters, of_time = np.zeros((2, matrix.width))
    if dependence.subjects:
        of_clusters = _cluster_excesses(matrix, dependence.subjects.numbers())
    for repeats in dependence.repeats:
        found = _cluster_excesses(matrix, repeats.codes)
        of_clusters = np.maximum(of_clusters, found * np.isin(items, repeats.items))
    entries = (matrix.starts[-1] - matrix.starts[0]) // max(matrix.width, 1)
    for slots in _timelines(dependence):
        pooled = slots.max() // max(_FEWEST_SLOTS, _SLOTS_PER_ENTRY * entries) + 1
        of_time = np.maximum(of_time, (_by_scale(matrix, slots // pooled) ** 2).sum(axis=1) - 1)
    return of_clusters + of_time * ~np.isin(items, dependence.calendar)


def _timelines(dependence: Dependence) -> list[np.ndarray]:
    """Each row's place in time, which rows of one moment share. If there are several series, there
    is also its place with the series laid end to end, each from the start of a short stretch."""
    if dependence.time is None or not len(dependence.time.moments):
        return []
    moments = np.nan_to_num(dependence.time.moments, nan=np.inf)
    places = _earlier(moments)
    if dependence.series is None:
        return [places]
    series = dependence.series.astype(np.int64)
    sizes = np.bincount(series)
    within = _earlier(series * len(places) + places) - (np.cumsum(sizes) - sizes)[series]
    padded = -(-sizes // STRETCH) * STRETCH
    return [places, within + (np.cumsum(padded) - padded)[series]]


def _earlier(values: np.ndarray) -> np.ndarray:
    """For each value, how many are less."""
    _, codes, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - counts)[codes]


def _centred_squares(matrix: SparseMatrix) -> tuple[np.ndarray, np.ndarray]:
    """Each column's mean, and its sum of squares about that."""
    means = run_sums(matrix.values[: matrix.starts[-1]], matrix.starts) / matrix.height
    return means, matrix.squares() - matrix.height * means**2


def _cluster_excesses(matrix: SparseMatrix, codes: np.ndarray) -> np.ndarray:
    means, squares = _centred_squares(matrix)
    codes = codes.astype(np.int64, copy=False)
    of_clusters = _cluster_squares(matrix, means, codes, np.bincount(codes).astype(float))
    return np.where(squares > _TINY, np.maximum(of_clusters / np.maximum(squares, _TINY) - 1, 0), 0)


@kernel
def _cluster_squares(
    matrix: SparseMatrix, means: np.ndarray, codes: np.ndarray, sizes: np.ndarray
) -> np.ndarray:
    """For each column, the sum over clusters of (the cluster's sum - its size * the mean)^2.

    Clusters in which the column has no entry are counted all at once.
    """
    squares, sums = means**2 * (sizes**2).sum(), np.zeros(len(sizes))
    for column, mean in enumerate(means):
        first, stop = matrix.starts[column], matrix.starts[column + 1]
        for entry in range(first, stop):
            sums[codes[matrix.rows[entry]]] += matrix.values[entry]
        for entry in range(first, stop):
            cluster = codes[matrix.rows[entry]]
            squares[column] += sums[cluster] * (sums[cluster] - 2 * mean * sizes[cluster])
            sums[cluster] = 0
    return squares


def _by_scale(matrix: SparseMatrix, slots: np.ndarray) -> np.ndarray:
    """For each column and scale, s_j sqrt(n / d_j). Two columns' product is their design effect."""
    sizes = np.bincount(slots).astype(float)
    scales = (len(sizes) - 1).bit_length() + 1
    between, blocks = _between_squares(matrix, slots, sizes, scales)
    squares = -np.diff(between, axis=1, prepend=matrix.squares()[:, None])
    freedom = -np.diff(blocks, prepend=matrix.height)
    shares = squares / np.maximum(squares.sum(axis=1, keepdims=True), _TINY)
    return (shares * np.sqrt((matrix.height - 1) / np.maximum(freedom, 1)))[:, freedom > 0]


@kernel
def _between_squares(
    matrix: SparseMatrix, slots: np.ndarray, sizes: np.ndarray, scales: int
) -> tuple[np.ndarray, np.ndarray]:
    """With blocks of 1, 2, 4 and more slots: each column's sum over blocks of (the block's sum)^2 /
    its size, and the number of blocks that have a row."""
    between, blocks = np.zeros((len(matrix.starts) - 1, scales)), np.zeros(scales)
    for column in range(len(between)):
        sums, counts, length = np.zeros(len(sizes)), sizes.copy(), len(sizes)
        for entry in range(matrix.starts[column], matrix.starts[column + 1]):
            sums[slots[matrix.rows[entry]]] += matrix.values[entry]
        for scale in range(scales):
            blocks[scale] = 0
            for block in range(length):
                total, count = sums[block], counts[block]
                if count:
                    between[column, scale] += total * total / count
                    blocks[scale] += 1
                # Each two neighbours become one block of the next scale.
                sums[block] = counts[block] = 0
                sums[block // 2] += total
                counts[block // 2] += count
            length = (length + 1) // 2
    return between, blocks
