"""What both miners are asked, and what they return: itemsets, level by level."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from fuzzylib.common.compiled import kernel, kernel_step
from fuzzylib.core.database import FuzzyDatabase
from fuzzylib.core.degrees import bisect
from fuzzylib.errors import LimitError

_TRIED_IN_TURN = 4
"""`seek` looks at this many places one by one before it bisects."""


@dataclass(frozen=True)
class Query:
    """Find every itemset of `terms` whose count is at least `min_count`.

    Miners know a term by its rank: its place in `terms`, which runs from the rarest to the
    commonest. Both meet degrees in that order, so even their rounded products agree exactly.
    `groups` has a number for each rank, usually the term's item. Two terms with the same number
    never share an itemset.
    """

    database: FuzzyDatabase
    terms: np.ndarray
    groups: np.ndarray
    min_count: int
    max_length: int
    product: bool
    max_itemsets: int
    threads: int

    def check(self, found: int, longest: int = 0) -> None:
        """Refuse if too many itemsets were found, or are implied as subsets of a long one."""
        if max(found, 2**longest - 1) > self.max_itemsets:
            raise LimitError(f"the search would pass the limit of {self.max_itemsets:,} itemsets.")

    @property
    def depth(self) -> int:
        """The length at which to stop: the limit, or the first that `check` would refuse."""
        return min(self.max_length, math.floor(math.log2(self.max_itemsets + 1)) + 1)


@dataclass(frozen=True)
class Level:
    """The itemsets of one size, in lexical order of their ranks.

    `members[i]` holds the ranks of itemset i. `subsets[i, j]` is the index, in the level below, of
    itemset i without its j-th member. The last column is therefore the itemset's prefix, which is
    also called its parent.
    """

    members: np.ndarray
    counts: np.ndarray
    subsets: np.ndarray

    def __len__(self) -> int:
        return len(self.counts)

    @property
    def size(self) -> int:
        return self.members.shape[1]

    @property
    def parents(self) -> np.ndarray:
        return self.subsets[:, -1]

    @cached_property
    def families(self) -> np.ndarray:
        """Itemsets `families[p]:families[p + 1]` are siblings: they share the prefix p."""
        room = self.subsets.max(initial=0) + 1
        return np.append(0, np.cumsum(np.bincount(self.parents, minlength=room)))

    @classmethod
    def first(cls, query: Query) -> Self:
        ranks = np.arange(len(query.terms), dtype=np.int32)[:, None]
        return cls(ranks, query.database.counts[query.terms], np.zeros_like(ranks))

    def extended(self, parents: np.ndarray, last: np.ndarray, counts: np.ndarray) -> Self:
        """The next level, from each itemset's parent in this one and its last member."""
        members, subsets = _children(self.members, self.subsets, self.families, parents, last)
        return type(self)(members, counts, subsets)


@kernel
def _children(
    members: np.ndarray,
    subsets: np.ndarray,
    families: np.ndarray,
    parents: np.ndarray,
    last: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """The `members` and `subsets` of the next level."""
    size = members.shape[1]
    longer = np.empty((len(last), size + 1), np.int32)
    shorter = np.empty_like(longer)
    ends = members[:, -1].copy()
    for child, parent in enumerate(parents):
        is_first = child == 0 or parents[child - 1] != parent
        for dropped in range(size):
            family = subsets[parent, dropped]
            first = families[family] if is_first else shorter[child - 1, dropped] + 1
            longer[child, dropped] = members[parent, dropped]
            shorter[child, dropped] = seek(ends, last[child], first, families[family + 1])
        longer[child, size], shorter[child, size] = last[child], parent
    return longer, shorter


@kernel_step
def seek(last: np.ndarray, term: int, first: int, stop: int) -> int:
    """As `bisect`, for a term that is usually among the next few siblings."""
    for _ in range(_TRIED_IN_TURN):
        if first == stop or last[np.uint64(first)] >= term:
            return first
        first += 1
    return bisect(last, term, first, stop)


@dataclass(frozen=True)
class Lattice:
    """A miner's answer. Every subset of an itemset in `levels` is there too."""

    terms: np.ndarray
    levels: list[Level]
