"""Fuzzy FP-growth: grow each term's patterns from its conditional trees, depth first.

The algorithm is that of Han, Pei and Yin (2000). A *pattern* is a frequent itemset, and it is the
*suffix* of those that grow from it. fptree.py says how the tree stays exact for fuzzy degrees.
Where a tree would be dense, the same growth goes on in the blocks of flat.py.
"""

from contextlib import closing
from functools import partial
from typing import NamedTuple

import numpy as np

from fuzzylib.common.compiled import in_parallel, kernel, kernel_step, stop_flag
from fuzzylib.common.progress import progress
from fuzzylib.core.rows import grouped
from fuzzylib.mining.blocks import blocks_of, t_norm_of
from fuzzylib.mining.dense import BITS, PRODUCT
from fuzzylib.mining.flat import FlatBase, compact, conditioned, count_pairs, lay_flat
from fuzzylib.mining.fptree import build_tree, restrict
from fuzzylib.mining.lattice import Level, Query
from fuzzylib.mining.sparse import HeaderTable, tally, transpose

FLAT_DENSITY, FLAT_DENSITY_OF_BITS = 0.3, 0.06
"""A tree is laid flat if it would have this many nodes per transaction and term."""
_CELLS_AT_ONCE = 2 * 10**9
"""One pass over a flat base visits about this many cells, which takes a fraction of a second."""
_MOST_LEADING = 64
"""One pass counts the conditional bases of at most this many terms."""
_FEWEST_FLAT_ROWS = 32
"""A flat base with fewer rows is taken to cost as much as one with this many."""
_TASKS_PER_THREAD = 16

Pattern = tuple[int, int, int, int]
"""The place of the pattern's parent in its list, then its size, last member and count."""
_PARENT, _SIZE = 0, 1


class Bounds(NamedTuple):
    """A `Query` as the kernels need it.

    Each task writes its number of patterns into `found[task]`. All tasks share that array, so they
    all stop once its sum passes `limit`.
    """

    groups: np.ndarray
    min_count: int
    depth: int
    t_norm: int
    limit: int
    found: np.ndarray
    task: int
    cancelled: np.ndarray


def fpgrowth(query: Query) -> list[Level]:
    """The frequent itemsets of one term, of two terms, and so on."""
    levels = [Level.first(query)]
    db, size = query.database, len(query.terms)
    if size < 2 or query.depth < 2:
        return levels
    t_norm = t_norm_of(db, query.terms, product=query.product)
    if _is_dense.py_func(np.diff(db.starts)[query.terms].sum(), size, len(db), t_norm):
        grow = partial(grow_from_blocks, blocks_of(db, query.terms, t_norm, query.threads))
    else:
        entries, paths = transpose(db.starts, db.rows, db.degrees, query.terms, len(db))
        grow = partial(grow_from_tree, build_tree(entries, paths, size, query.product))
    tasks = np.array_split(np.arange(size), min(size, _TASKS_PER_THREAD * query.threads))
    found, stop = np.zeros(len(tasks), np.int64), stop_flag()
    limits = query.min_count, query.depth, t_norm, query.max_itemsets

    def grow_some(task: int) -> np.ndarray:
        return grow(tasks[task], Bounds(query.groups, *limits, found, task, stop))

    parts: list[np.ndarray] = []
    with closing(in_parallel(grow_some, range(len(tasks)), query.threads, stop=stop)) as grown:
        for part in progress(grown, len(tasks), "growing patterns"):
            query.check(int(found.sum()), int(part[:, _SIZE].max()))
            part[:, _PARENT] += sum(map(len, parts))
            parts.append(part)
    return _by_level(levels[0], np.concatenate(parts))


def _by_level(first: Level, patterns: np.ndarray) -> list[Level]:
    """Sort rows of `Pattern`, which were found depth first, into the levels that Apriori gives."""
    levels = [first]
    parents, sizes, last, counts = patterns.T
    place = last.copy()  # Each pattern's place in its level, which for one term is its rank.
    by_size, starts = grouped(sizes.copy(), sizes.max() + 1)
    for of_one_size in np.split(by_size, starts[2:-1])[1:]:
        below = levels[-1]
        rows = of_one_size[grouped(place[parents[of_one_size]], len(below))[0]]
        place[rows] = np.arange(len(rows))
        extensions = last[rows].astype(np.int32)
        levels.append(below.extended(place[parents[rows]], extensions, counts[rows]))
    return levels


@kernel_step
def _is_dense(entries: int, terms: int, transactions: int, t_norm: int) -> bool:
    density = FLAT_DENSITY_OF_BITS if t_norm == BITS else FLAT_DENSITY
    return entries >= density * terms * max(transactions, _FEWEST_FLAT_ROWS)


@kernel
def grow_from_blocks(blocks: np.ndarray, roots: np.ndarray, bounds: Bounds) -> np.ndarray:
    """As `grow_from_tree`, for a database that is flat from the start."""
    found, ranks = [(0, 1, root, 0) for root in roots], np.arange(roots[0], len(bounds.groups))
    base = FlatBase(blocks, np.empty(0, np.int32))
    _grow_flat(found, np.int64(0), base, ranks, ranks, len(roots), bounds)
    return _table(found)


@kernel
def grow_from_tree(root_tree: HeaderTable, roots: np.ndarray, bounds: Bounds) -> np.ndarray:
    """Every frequent `Pattern` whose rarest term is one of `roots`, as rows."""
    found = [(0, 1, root, 0) for root in roots]
    everything, product = np.arange(len(bounds.groups)), bounds.t_norm == PRODUCT
    # A task is a tree, the rank of each of its terms, one of those terms, and its pattern.
    tasks = [(root_tree, everything, roots[pattern], pattern) for pattern in range(len(roots))]
    while _may_go_on(found, bounds) and tasks:
        tree, ranks, term, pattern = tasks.pop()
        base = tree.paths[tree.starts[term] : tree.starts[term + 1]]
        counts = np.zeros(len(ranks), np.int64)
        tally(tree.entries, base, counts, product)

        children = len(found)
        renamed, header = _record(found, pattern, ranks, counts, bounds)
        if len(header) < 2 or found[children][_SIZE] == bounds.depth:
            continue
        entries, paths = restrict(tree.entries, base, renamed)
        transactions = 0
        for path in paths:
            transactions += path["weight"]
        if not transactions:
            continue
        if _is_dense(len(entries.terms), len(header), transactions, bounds.t_norm):
            flat = lay_flat(entries, paths, transactions, len(header), bounds.t_norm)
            _grow_flat(found, children, flat, np.arange(len(header)), header, len(header), bounds)
        else:
            conditional = build_tree(entries, paths, len(header), product)
            for child in range(len(header) - 1):
                tasks.append((conditional, header, child, children + child))
    return _table(found)


@kernel
def _table(found: list[Pattern]) -> np.ndarray:
    table = np.empty((len(found), 4), np.int64)
    for row, (parent, size, last, count) in enumerate(found):
        table[row, 0], table[row, 1], table[row, 2], table[row, 3] = parent, size, last, count
    return table


@kernel
def _may_go_on(found: list[Pattern], bounds: Bounds) -> bool:
    """Report this task's number of patterns, and say whether the search is to continue."""
    bounds.found[bounds.task] = len(found)
    return bounds.found.sum() <= bounds.limit and not bounds.cancelled[0]


@kernel
def _record(
    found: list[Pattern], pattern: int, ranks: np.ndarray, counts: np.ndarray, bounds: Bounds
) -> tuple[np.ndarray, np.ndarray]:
    """Add the pattern's frequent extensions to `found`.

    Returns each term's place among those extensions, or -1 if it is not one. It also returns the
    extensions' ranks, which are the terms of the next header table.
    """
    _, size, last, _ = found[pattern]
    renamed, header, frequent = np.empty(len(ranks), np.int64), np.empty(len(ranks), np.int64), 0
    for term, rank in enumerate(ranks):
        renamed[term] = -1
        if counts[term] >= bounds.min_count and bounds.groups[rank] != bounds.groups[last]:
            found.append((pattern, size + 1, rank, counts[term]))
            renamed[term], header[frequent] = frequent, rank
            frequent += 1
    return renamed, header[:frequent]


@kernel
def _grow_flat(
    found: list[Pattern],
    children: int,
    base: FlatBase,
    columns: np.ndarray,
    ranks: np.ndarray,
    leading: int,
    bounds: Bounds,
) -> None:
    """Grow the patterns of the first `leading` terms of a flat base's header.

    The header's terms are given twice: as the base's `columns` and as `ranks`. Their patterns start
    at `found[children]`. One pass over the base counts the conditional bases of many of them.
    """
    tasks = [(children, base, columns, ranks, leading, False)]
    while _may_go_on(found, bounds) and tasks:
        children, base, columns, ranks, leading, may_shrink = tasks.pop()
        if may_shrink:
            base = compact(base, columns, bounds.t_norm)
        cells = len(columns) * base.blocks.shape[0] * base.blocks.shape[2]
        now = min(leading, _MOST_LEADING, 1 + _CELLS_AT_ONCE // cells)
        if now < leading:
            tasks.append((children + now, base, columns[now:], ranks[now:], leading - now, False))
        offsets, counts = count_pairs(base, columns, now, bounds.t_norm)
        for t in range(now):
            first, pair_counts = len(found), counts[offsets[t] : offsets[t + 1]]
            renamed, header = _record(found, children + t, ranks[t + 1 :], pair_counts, bounds)
            if len(header) < 2 or found[first][_SIZE] == bounds.depth:
                continue
            chosen = np.empty(len(header), np.int64)
            for term, place in enumerate(renamed):
                if place >= 0:
                    chosen[place] = columns[t + 1 + term]
            # Compacting does not pay if only one pass is left, or if the blocks hold bits.
            shrinks = found[first][_SIZE] + 1 < bounds.depth and bounds.t_norm != BITS
            narrower = conditioned(base, columns[t])
            tasks.append((first, narrower, chosen, header, len(header) - 1, shrinks))
