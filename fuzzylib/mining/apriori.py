"""Fuzzy Apriori: join, prune by subsets and count, one level at a time.

The algorithm is that of Agrawal and Srikant (1994), with a sum of degrees in place of a number of
transactions. It stays exact because another term can only lower a degree, so that count(X and t) <=
count(X). Step numbers are those of the book's mining algorithm, for which see docs/methods.md.
"""

from functools import partial

import numpy as np

from fuzzylib.common.compiled import in_parallel, kernel
from fuzzylib.common.progress import progress
from fuzzylib.core.rows import used_among
from fuzzylib.mining.counting import CountFunction, ItemsetCounter, split_evenly
from fuzzylib.mining.lattice import Level, Query, seek

_REBUILD_BELOW = 0.7
"""The counter is built again once less than this share of its entries is still of use."""


def apriori(query: Query) -> list[Level]:
    """The frequent itemsets of one term, of two terms, and so on."""
    levels = [Level.first(query)]
    counter = ItemsetCounter(query.database, query.terms, query.threads)
    ranks = levels[0].members[:, 0]
    while len(levels[-1]) > 1 and len(levels) < query.depth:
        # Once many terms have dropped out, it pays to take them out of the transactions too.
        alive = used_among(len(ranks), levels[-1].members)
        if counter.sizes[ranks[alive]].sum() < _REBUILD_BELOW * counter.sizes.sum():
            counter = ItemsetCounter(query.database, query.terms[alive], query.threads)
            ranks = np.zeros_like(ranks)
            ranks[alive] = np.arange(len(alive))
        level = _next_level(query, levels, counter, ranks)
        if not len(level):
            break
        levels.append(level)
    return levels


def _next_level(
    query: Query, levels: list[Level], counter: ItemsetCounter, ranks: np.ndarray
) -> Level:
    """Steps 3 and 4: make the candidates that are one term longer, and keep the frequent ones.

    `ranks` gives the counter's number for each of the query's terms.
    """
    level = levels[-1]
    # An itemset is joined with each later one that has the same prefix.
    younger_siblings = level.families[level.parents + 1] - np.arange(len(level)) - 1

    mean_degree = levels[0].counts.sum() / np.diff(query.database.starts)[query.terms].sum()
    # The sparse layout finds a prefix's rows among those of its parent, so it visits both.
    # Dividing a count by the mean degree estimates its number of rows.
    visited = level.counts + (levels[-2].counts[level.parents] if level.size > 1 else 0)
    prefix_rows = visited[younger_siblings > 0].sum(dtype=float) / mean_degree
    use_dense = counter.prefers_dense(prefix_rows, younger_siblings.sum())
    count = counter.prepare(use_dense=use_dense, product=query.product)

    steps = counter.steps(prefix_rows, younger_siblings.sum())
    parts = split_evenly(younger_siblings, query.threads, steps)
    last = np.ascontiguousarray(level.members[:, -1])
    extend = partial(_extend, query, level, last, count, ranks)
    results, found = [], sum(map(len, levels))
    doing = f"counting itemsets of {level.size + 1} terms"
    for result in progress(in_parallel(extend, parts, query.threads), len(parts), doing):
        results.append(result)
        found += len(result[0])
        query.check(found)
    return level.extended(*map(np.concatenate, zip(*results, strict=True)))


def _extend(
    query: Query,
    level: Level,
    last: np.ndarray,
    count: CountFunction,
    ranks: np.ndarray,
    part: slice,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The parent, last member and count of the frequent extensions of some of the itemsets."""
    parents, offsets, extensions = join_and_prune(
        last, level.subsets, level.families, query.groups, part.start, part.stop
    )
    prefixes = ranks.take(level.members.take(parents, axis=0))
    _, counts = count(prefixes, offsets, ranks.take(extensions))
    frequent = np.flatnonzero(counts >= query.min_count)
    return parents.repeat(np.diff(offsets))[frequent], extensions[frequent], counts[frequent]


@kernel
def join_and_prune(
    last: np.ndarray,
    subsets: np.ndarray,
    families: np.ndarray,
    groups: np.ndarray,
    first: int,
    stop: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The candidates that extend the itemsets `first:stop` of a `Level`: Apriori's apriori-gen.

    Returns `parents`, `offsets` and `extensions`. The candidates are the itemset `parents[p]` with
    each of the terms `extensions[offsets[p]:offsets[p + 1]]`.

    The loops write every candidate, and move on only past those that are kept. That is faster than
    a branch which the processor cannot predict.
    """
    prefix = subsets.shape[1] - 1
    room = 0
    for itemset in range(first, stop):
        room += families[subsets[itemset, prefix] + 1] - itemset
    parents, offsets = np.empty(stop - first, np.int64), np.zeros(stop - first + 1, np.int64)
    extensions, size, joined = np.empty(room, np.int32), 0, 0
    for itemset in range(first, stop):
        start, group = size, groups[last[itemset]]
        for sibling in range(itemset + 1, families[subsets[itemset, prefix] + 1]):  # The join.
            extensions[size] = last[sibling]
            size += groups[last[sibling]] != group
        for dropped in range(prefix):  # Every other subset must be frequent too.
            family, kept = subsets[itemset, dropped], start
            at, end = families[family], families[family + 1]
            for candidate in range(start, size):
                extensions[kept] = term = extensions[candidate]
                at = seek(last, term, at, end)
                kept += at < end and last[at] == term
            size = kept
        if size > offsets[joined]:
            parents[joined], offsets[joined + 1] = itemset, size
            joined += 1
    return parents[:joined], offsets[: joined + 1], extensions[:size]
