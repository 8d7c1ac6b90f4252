"""The sparse layout: counting where a transaction holds few of the terms.

Transactions are *paths*: runs of entries, each a term and its degree, in rising order of term. To
*project* the paths onto a prefix is to take those that hold it, and to note the prefix's degree in
each as its *cap*. One pass over them then counts every extension of the prefix.
"""

from typing import NamedTuple

import numpy as np

from fuzzylib.common.compiled import kernel, kernel_step
from fuzzylib.core.degrees import NOISE, ONE, bisect

PATH = np.dtype([(name, np.uint32) for name in ("first", "stop", "cap", "weight")])
"""The entries `first:stop`, standing for `weight` transactions in which the prefix has the
degree `cap`."""


class Entries(NamedTuple):
    """The term and degree of every entry, path after path."""

    terms: np.ndarray
    degrees: np.ndarray


class HeaderTable(NamedTuple):
    """For each term t, `paths[starts[t]:starts[t + 1]]` are the paths projected onto it."""

    entries: Entries
    starts: np.ndarray
    paths: np.ndarray


@kernel_step
def meet(a: int, b: int, product: bool) -> np.uint32:
    """The t-norm of two degrees. A product is rounded up, as degrees are."""
    if product:
        return np.uint32(float(a) * float(b) * (1 / ONE) + (1 - NOISE))
    return np.uint32(min(np.uint32(a), np.uint32(b)))


@kernel_step
def set_path(path: np.void, first: int, stop: int, cap: int, weight: int) -> None:
    path["first"], path["stop"], path["cap"], path["weight"] = first, stop, cap, weight


@kernel
def transpose(
    starts: np.ndarray, rows: np.ndarray, degrees: np.ndarray, terms: np.ndarray, size: int
) -> tuple[Entries, np.ndarray]:
    """A database's columns `terms` as one path for each row. Column `terms[i]` becomes term i."""
    ends = np.zeros(size, np.uint32)
    for term in terms:
        for entry in range(starts[term], starts[term + 1]):
            ends[rows[entry]] += 1
    paths, total = np.empty(size, PATH), 0
    for row in range(size):
        set_path(paths[row], total, total + ends[row], ONE, 1)
        ends[row], total = total, total + ends[row]
    entries = Entries(np.empty(total, np.uint32), np.empty(total, np.uint32))
    for rank, term in enumerate(terms):
        for entry in range(starts[term], starts[term + 1]):
            at = ends[rows[entry]]
            entries.terms[at], entries.degrees[at] = rank, degrees[entry]
            ends[rows[entry]] = at + 1
    return entries, paths


@kernel
def link(
    entries: Entries, paths: np.ndarray, weights: np.ndarray, terms: int, product: bool, whole: bool
) -> HeaderTable:
    """The header table: the paths projected onto each term, without the entries of weight 0.

    A projected path starts just after the term's entry, unless it is to be kept `whole`.
    """
    starts = np.zeros(terms + 2, np.int64)
    for entry in range(len(weights)):
        starts[entries.terms[entry] + 2] += weights[entry] > 0  # This counts without a branch.
    for term in range(terms):
        starts[term + 2] += starts[term + 1]
    projected = np.empty(starts[terms + 1], PATH)
    for path in paths:
        for entry in range(path["first"], path["stop"]):
            if weights[entry] > 0:
                slot = entries.terms[entry] + 1
                first = np.int64(path["first"]) if whole else np.int64(entry) + 1
                cap = meet(path["cap"], entries.degrees[entry], product)
                set_path(projected[starts[slot]], first, path["stop"], cap, weights[entry])
                starts[slot] += 1
    return HeaderTable(entries, starts[: terms + 1], projected)


@kernel_step
def tally(entries: Entries, paths: np.ndarray, counts: np.ndarray, product: bool) -> int:
    """Add each term's count along the paths to `counts`, and return the count of the caps."""
    terms, degrees, total = entries.terms, entries.degrees, 0
    for path in paths:
        cap, weight = path["cap"], np.int64(path["weight"])
        total += weight * cap
        for entry in range(path["first"], path["stop"]):
            counts[terms[entry]] += weight * meet(cap, degrees[entry], product)
    return total


@kernel_step
def _project(
    entries: Entries, paths: np.ndarray, term: int, found: np.ndarray, product: bool, whole: bool
) -> int:
    """Write the paths that hold `term` into `found`, and return how many there are."""
    size = 0
    for path in paths:
        first, stop = np.int64(path["first"]), np.int64(path["stop"])
        entry = bisect(entries.terms, term, first, stop)
        if entry < stop and entries.terms[entry] == term:
            cap = meet(path["cap"], entries.degrees[entry], product)
            set_path(found[size], first if whole else entry + 1, stop, cap, path["weight"])
            size += 1
    return size


@kernel
def room_to_project(header: HeaderTable, prefixes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Work space for `paths_of`, large enough for any of the prefixes.

    It has a row of projected paths for each length of a prefix, and the number of paths in each
    row.
    """
    longest, length = 0, prefixes.shape[1]
    for first in prefixes[:, 0]:
        longest = max(longest, header.starts[first + 1] - header.starts[first])
    return np.empty((length, longest), PATH), np.zeros(length, np.int64)


@kernel
def paths_of(
    header: HeaderTable,
    prefix: np.ndarray,
    known: int,
    projections: np.ndarray,
    sizes: np.ndarray,
    product: bool,
    whole: bool,
) -> np.ndarray:
    """The paths projected onto a prefix.

    The projections onto its first `known` terms are reused from the call before.
    """
    paths = header.paths[header.starts[prefix[0]] : header.starts[prefix[0] + 1]]
    for depth in range(1, len(prefix)):
        if depth >= known:
            found = projections[depth]
            sizes[depth] = _project(header.entries, paths, prefix[depth], found, product, whole)
        paths = projections[depth, : sizes[depth]]
    return paths


@kernel
def count_sparse(
    header: HeaderTable,
    prefixes: np.ndarray,
    shared: np.ndarray,
    offsets: np.ndarray,
    extensions: np.ndarray,
    product: bool,
    whole: bool,
) -> tuple[np.ndarray, np.ndarray]:
    """As `count_dense`. Unless paths are `whole`, extensions must come after their prefix."""
    projections, sizes = room_to_project(header, prefixes)
    tallies = np.zeros(len(header.starts), np.int64)
    prefix_counts, counts = np.zeros(len(prefixes), np.int64), np.zeros(len(extensions), np.int64)
    for p in range(len(prefixes)):
        paths = paths_of(header, prefixes[p], shared[p], projections, sizes, product, whole)
        for index in range(offsets[p], offsets[p + 1]):
            tallies[extensions[index]] = 0
        prefix_counts[p] = tally(header.entries, paths, tallies, product)
        for index in range(offsets[p], offsets[p + 1]):
            counts[index] = tallies[extensions[index]]
    return prefix_counts, counts
