"""Fuzzy FP-growth: grow each term's patterns from its conditional trees, depth first."""

from typing import NamedTuple

import numpy as np

from fuzzylib.compiled import in_parallel, kernel
from fuzzylib.mining.dense import BLOCK, add_extensions, empty_blocks, narrow_caps
from fuzzylib.mining.fptree import build_tree, restrict
from fuzzylib.mining.lattice import Level, Query
from fuzzylib.mining.sparse import Entries, Header, tally, transpose
from fuzzylib.progress import progress

FLAT_DENSITY = 0.3
"""A conditional tree is laid flat if it would have this many nodes per transaction and term."""

Pattern = tuple[int, int, int, int]
"""The place of the pattern's parent in its list, then its size, last member and count."""


class Bounds(NamedTuple):
    """A `Query` as the kernels need it. They stop early once they have `room` patterns."""

    groups: np.ndarray
    min_count: int
    depth: int
    product: bool
    room: int


def fpgrowth(query: Query) -> list[Level]:
    levels = [Level.first(query)]
    db, size = query.database, len(query.terms)
    if size < 2 or query.depth < 2:
        return levels
    entries, paths = transpose(db.starts, db.rows, db.degrees, query.terms, len(db))
    tree = build_tree(entries, paths, size, query.product)
    tasks = np.array_split(np.arange(size), min(size, 16 * query.threads))
    parts: list[np.ndarray] = []
    found = 0

    def grow_some(roots: np.ndarray) -> np.ndarray:
        room = query.max_itemsets - found
        return grow(
            tree, roots, Bounds(query.groups, query.min_count, query.depth, query.product, room)
        )

    for part in progress(in_parallel(grow_some, tasks, query.threads), len(tasks), "growing"):
        part[:, 0] += found
        parts.append(part)
        found += len(part)
        query.check(found, int(part[:, 1].max()))

    parents, sizes, last, counts = np.concatenate(parts).T
    place = last.copy()  # Each pattern's place in its level, which for one term is its rank.
    for length in range(2, sizes.max() + 1):
        own = np.flatnonzero(sizes == length)
        own = own[np.argsort(place[parents[own]], kind="stable")]
        place[own] = np.arange(len(own))
        levels.append(
            levels[-1].extended(place[parents[own]], last[own].astype(np.int32), counts[own])
        )
    return levels


@kernel
def grow(root_tree: Header, roots: np.ndarray, bounds: Bounds) -> np.ndarray:
    """Every frequent `Pattern` whose rarest term is one of `roots`, as rows."""
    found = [(0, 1, root, 0) for root in roots]
    everything = np.empty(len(bounds.groups), np.int64)
    for rank in range(len(everything)):
        everything[rank] = rank
    # A task is a tree, the rank of each of its terms, one of those terms, and its pattern.
    tasks = [(root_tree, everything, roots[pattern], pattern) for pattern in range(len(roots))]
    while tasks and len(found) <= bounds.room:
        tree, ranks, term, pattern = tasks.pop()
        base = tree.paths[tree.starts[term] : tree.starts[term + 1]]
        counts = np.zeros(len(ranks), np.int64)
        tally(tree.entries, base, counts, bounds.product)

        children = len(found)
        renamed, header = _record(found, pattern, ranks, counts, bounds)
        if len(header) < 2 or found[children][1] == bounds.depth:
            continue
        entries, paths = restrict(tree.entries, base, renamed)
        transactions = 0
        for path in paths:
            transactions += path["weight"]
        if not transactions:
            continue
        if len(entries.terms) >= FLAT_DENSITY * len(header) * max(transactions, 32):
            _grow_flat(
                found,
                children,
                _lay_flat(entries, paths, transactions, len(header)),
                header,
                bounds,
            )
        else:
            conditional = build_tree(entries, paths, len(header), bounds.product)
            for child in range(len(header) - 1):
                tasks.append((conditional, header, child, children + child))

    table = np.empty((len(found), 4), np.int64)
    for row, (parent, size, last, count) in enumerate(found):
        table[row, 0], table[row, 1], table[row, 2], table[row, 3] = parent, size, last, count
    return table


@kernel
def _record(
    found: list[Pattern], pattern: int, ranks: np.ndarray, counts: np.ndarray, bounds: Bounds
) -> tuple[np.ndarray, np.ndarray]:
    """Add the pattern's frequent extensions to `found`.

    Returns each term's place among them, or -1, and their ranks: the next header table.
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
def _lay_flat(entries: Entries, paths: np.ndarray, transactions: int, terms: int) -> np.ndarray:
    """The paths as dense blocks, with their caps as a last column."""
    blocks, row = empty_blocks(transactions, terms + 1), 0
    for path in paths:
        for _ in range(path["weight"]):
            blocks[row // BLOCK, terms, row % BLOCK] = path["cap"]
            for entry in range(path["first"], path["stop"]):
                blocks[row // BLOCK, entries.terms[entry], row % BLOCK] = entries.degrees[entry]
            row += 1
    return blocks


@kernel
def _grow_flat(
    found: list[Pattern], children: int, blocks: np.ndarray, ranks: np.ndarray, bounds: Bounds
) -> None:
    """The same growth where paths are long and share little, as continuous degrees make them.

    A tree would save nothing there. Each conditional base is the same blocks under new caps.
    """
    count, columns, width = blocks.shape
    size = found[children][1]
    caps = empty_blocks(width, (bounds.depth - size + 1) * count)
    for block in range(count):
        column = (block * columns + columns - 1) * width
        narrow_caps(caps, np.int64(-1), block * width, blocks, column, bounds.product)
    header = np.empty(len(ranks), np.int64)
    for term in range(len(ranks)):
        header[term] = term
    # A task is the columns of a header table from one term on, their ranks, and its pattern.
    tasks = [(header[t:], ranks[t:], children + t) for t in range(len(ranks) - 1)]
    while tasks and len(found) <= bounds.room:
        header, ranks, pattern = tasks.pop()
        counts, depth = np.zeros(len(header), np.int64), found[pattern][1] - size
        for block in range(count):
            old, new = (depth * count + block) * width, ((depth + 1) * count + block) * width
            column = (block * columns + header[0]) * width
            if narrow_caps(caps, old, new, blocks, column, bounds.product):
                first, stop = np.int64(1), len(header)
                add_extensions(
                    caps, new, blocks, block, header, first, stop, counts, bounds.product
                )

        children = len(found)
        renamed, ranks = _record(found, pattern, ranks, counts, bounds)
        if len(ranks) > 1 and found[children][1] < bounds.depth:
            kept = np.empty(len(ranks), np.int64)
            for term, place in enumerate(renamed):
                if place >= 0:
                    kept[place] = header[term]
            for t in range(len(ranks) - 1):
                tasks.append((kept[t:], ranks[t:], children + t))
