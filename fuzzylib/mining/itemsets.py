"""`Itemsets`: a search's result under weights and a threshold, and the search that makes it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fuzzylib.common.names import AND
from fuzzylib.common.notebook import SHOWN, html_table
from fuzzylib.core.database import FuzzyDatabase
from fuzzylib.core.membership import CATEGORY
from fuzzylib.core.rows import any_member
from fuzzylib.core.terms import Terms
from fuzzylib.mining.apriori import apriori
from fuzzylib.mining.counting import ItemsetCounter
from fuzzylib.mining.fpgrowth import fpgrowth
from fuzzylib.mining.lattice import Lattice, Level, Query
from fuzzylib.settings.method import Settings

MINERS: dict[str, Callable[[Query], list[Level]]] = {"apriori": apriori, "fpgrowth": fpgrowth}
SLACK = 1 - 1e-12
"""Keeps a support that is exactly on its threshold: 0.28 * 25 is above 7 in floating point."""
_SHOWN_PER_SIZE = SHOWN // 6


@dataclass(frozen=True, repr=False)
class Itemsets:
    """The frequent itemsets of a database.

    The lattice may hold more than those: it may have been mined at a lower threshold, and under
    weights it holds antecedents that are not frequent themselves. `importance` is each item's
    interval, and [1, 1] for all when there are no weights.
    """

    database: FuzzyDatabase
    lattice: Lattice
    importance: np.ndarray
    settings: Settings

    def __len__(self) -> int:
        return sum(int(listed.sum()) for listed in self.listed)

    def __repr__(self) -> str:
        length = f", of up to {n} terms" if (n := self.settings.max_length) else ""
        return f"<Itemsets: {len(self):,} at a support of {self.settings.support:g}{length}>"

    def _repr_html_(self) -> str:
        """The itemsets of each size that have the most support."""
        terms, texts, supports = self.database.terms, list[str](), list[float]()
        levels = zip(self.lattice.levels, self.supports, self.listed, strict=True)
        for level, level_supports, listed in levels:
            order = np.argsort(-level_supports[listed], kind="stable")
            best = np.flatnonzero(listed)[order[:_SHOWN_PER_SIZE]]
            members = np.sort(self.lattice.terms[level.members[best]], axis=1)
            texts += [AND.join(map(terms.text_of, itemset)) for itemset in members]
            supports += level_supports[best].tolist()
        return html_table(self, {"itemset": texts, "support": supports}, total=len(self))

    @cached_property
    def weights(self) -> list[np.ndarray]:
        """For each level, the weight of each itemset."""
        intervals = self.importance[self.database.terms.table["item"][self.lattice.terms]]
        return [itemset_weights(intervals, level.members) for level in self.lattice.levels]

    @cached_property
    def supports(self) -> list[np.ndarray]:
        """For each level, weight x count / n of each itemset."""
        pairs = zip(self.weights, self.lattice.levels, strict=True)
        return [weight * level.counts / self.database.full_count for weight, level in pairs]

    @cached_property
    def frequent(self) -> list[np.ndarray]:
        """For each level, which itemsets reach the threshold and have only frequent members."""
        reached = [reaches(support, self.settings) for support in self.supports]
        if reached[0].all():
            return reached
        pairs = zip(reached, self.lattice.levels, strict=True)
        return [enough & ~any_member(level.members, ~reached[0]) for enough, level in pairs]

    @cached_property
    def listed(self) -> list[np.ndarray]:
        """The frequent itemsets or, if rules are targeted, those that can make an allowed one."""
        selection = self.settings.rules
        if selection.antecedent is None and selection.consequent is None:
            return self.frequent
        return [
            frequent & self.allowed_consequents(level).any(axis=1) & (level.size > 1)
            for frequent, level in zip(self.frequent, self.lattice.levels, strict=True)
        ]

    def allowed_consequents(self, level: Level) -> np.ndarray:
        """For each itemset and member, whether the settings allow the rule with that consequent."""
        as_antecedent, as_consequent = roles(self.database.terms, self.settings)
        as_antecedent = as_antecedent[self.lattice.terms]
        as_consequent = as_consequent[self.lattice.terms]
        if as_antecedent.all():
            return as_consequent.take(level.members)
        # A term that is barred from antecedents must be the consequent, so there can be only one.
        barred = ~as_antecedent[level.members]
        return as_consequent[level.members] & (barred.sum(axis=1, keepdims=True) == barred)

    @property
    def cut_short(self) -> bool:
        """Whether `max_length` ended the search while longer itemsets were still possible."""
        last = self.lattice.levels[-1]
        if last.size != self.settings.max_length:
            return False
        frequent = self.frequent[-1]
        items = self.database.terms.table["item"][self.lattice.terms[last.members[frequent, -1]]]
        # Two frequent itemsets can be joined if they share a prefix and end in different items.
        return bool(((np.diff(last.parents[frequent]) == 0) & (np.diff(items) != 0)).any())


def reaches(supports: np.ndarray, settings: Settings) -> np.ndarray:
    """Which supports are at least the minimum."""
    return supports >= settings.support * SLACK


def itemset_weights(intervals: np.ndarray, members: np.ndarray) -> np.ndarray:
    """Step 7 of the hedge paper: the mean of the largest left end and the smallest right end."""
    if (intervals == 1).all():
        return np.ones(len(members))
    return (intervals[members, 0].max(axis=1) + intervals[members, 1].min(axis=1)) / 2


def term_supports(database: FuzzyDatabase, importance: np.ndarray) -> np.ndarray:
    """Step 4 of the hedge paper: each term's support, weighted by its item's importance."""
    weights = importance.mean(axis=1)[database.terms.table["item"]]
    return weights * database.counts / database.full_count


def roles(terms: Terms, settings: Settings) -> tuple[np.ndarray, np.ndarray]:
    """Which terms may stand in an antecedent, and which as a consequent.

    In baskets, a category describes the whole basket, as its country does. It is a condition and
    not a purchase, so it is a consequent only if the settings name it.
    """
    wanted, table = settings.rules, terms.table
    as_consequent = terms.named(wanted.consequent, "rules.consequent")
    if wanted.consequent is None:
        as_consequent &= ~(table["bought"] & (table["shape"] == CATEGORY))
    return terms.named(wanted.antecedent, "rules.antecedent"), as_consequent


def mine(
    database: FuzzyDatabase,
    settings: Settings,
    importance: np.ndarray | None = None,
    threads: int = 1,
) -> Itemsets:
    """The frequent itemsets. `importance` gives each item's interval, if there are weights."""
    importance = np.ones((len(database.terms.items), 2)) if importance is None else importance
    query = _query(database, settings, importance, threads)
    levels = MINERS[settings.miner](query)
    query.check(sum(map(len, levels)), len(levels))
    return Itemsets(database, Lattice(query.terms, levels), importance, settings)


def _query(
    database: FuzzyDatabase, settings: Settings, importance: np.ndarray, threads: int
) -> Query:
    items = database.terms.table["item"]
    as_antecedent, as_consequent = roles(database.terms, settings)
    supports = term_supports(database, importance)
    terms = np.flatnonzero(reaches(supports, settings) & (as_antecedent | as_consequent))
    terms = terms[np.lexsort((supports[terms], database.counts[terms]))]

    # Weighted support can grow with an itemset, so it cannot prune. But no itemset outweighs
    # the member that gives it its left end, so the heaviest item bounds them all.
    heaviest = importance.mean(axis=1)[items[terms]].max() if len(terms) else 1.0
    min_count = math.ceil(settings.support * database.full_count * SLACK / heaviest)
    if settings.rules.consequent is not None and not as_consequent[terms].all():
        terms = terms[_near_a_consequent(database, terms, as_consequent[terms], min_count, threads)]
    # A rule has one consequent, so the items that can only be consequents form one group.
    groups = np.where(np.isin(items[terms], items[as_antecedent]), items[terms], -1)
    max_length = settings.max_length or len(terms)
    return Query(
        database,
        terms,
        groups,
        min_count,
        max_length,
        settings.product,
        settings.max_itemsets,
        threads,
    )


def _near_a_consequent(
    database: FuzzyDatabase,
    terms: np.ndarray,
    as_consequent: np.ndarray,
    min_count: int,
    threads: int,
) -> np.ndarray:
    """Which terms are consequents, or make a frequent pair with one.

    No other term can be in a rule, since every pair within a frequent itemset is frequent.
    """
    counter = ItemsetCounter(database, terms, threads, whole=True)
    count = counter.prepare(use_dense=False, product=False)
    everything, near = np.arange(len(terms), dtype=np.int32), as_consequent.copy()
    for consequent in everything[as_consequent]:
        _, counts = count(np.array([[consequent]]), np.array([0, len(terms)]), everything)
        near |= counts >= min_count
    return near
