"""The stages from transactions to rules, in the one order in which everything runs them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from fuzzylib.common.compiled import interruptible
from fuzzylib.common.stopwatch import Cost, timed, total
from fuzzylib.core.database import FuzzyDatabase, fuzzify
from fuzzylib.core.terms import Terms
from fuzzylib.core.transactions import Transactions
from fuzzylib.learning.methods import learn
from fuzzylib.mining.itemsets import Itemsets, mine
from fuzzylib.reading.ratings import read_ratings
from fuzzylib.rules.generate import find_rules
from fuzzylib.rules.ruleset import Rules
from fuzzylib.rules.sizing import mine_within_limits
from fuzzylib.settings.method import Settings
from fuzzylib.settings.recipe import Recipe

Made = TypeVar("Made")


@dataclass(kw_only=True)
class Chain:
    """Each stage first runs those before it, unless their results were given or already made.

    Attributes
    ----------
    ratings : a table of the items' importance, if mining is weighted.
    advise : whether a refused search goes on to find thresholds that would work.
    costs : if given, the time and memory of each stage are added to it.
    unmatched : how many items had no rating, and ratings no item.
    """

    settings: Settings
    threads: int
    ratings: Any = None
    advise: bool = True
    costs: dict[str, Cost] | None = None
    data: Transactions | None = None
    terms: Terms | None = None
    database: FuzzyDatabase | None = None
    itemsets: Itemsets | None = None
    unmatched: dict[str, int] = field(default_factory=dict)

    def learn(self) -> Terms:
        if self.terms is None:
            self.terms = self._run(
                "learn", learn, self.data, Recipe.of(self.settings), self.threads
            )
        return self.terms

    def fuzzify(self) -> FuzzyDatabase:
        if self.database is None:
            self.database = self._run("fuzzify", fuzzify, self.data, self.learn())
        return self.database

    def importance(self) -> np.ndarray:
        """Each item's interval of importance, which is [1, 1] if there are no ratings."""
        terms = self.fuzzify().terms
        if self.ratings is None:
            return np.ones((len(terms.items), 2))
        algebra = self.settings.algebras.importance.build()
        intervals, self.unmatched = read_ratings(self.ratings, terms.items, terms.labels, algebra)
        return intervals

    def mine(self) -> Itemsets:
        """The itemsets, whose `settings` hold the thresholds in force."""
        if self.itemsets is None:
            given = self.fuzzify(), self.settings, self.importance(), self.threads
            miner = mine_within_limits if self.advise else mine
            self.itemsets = self._run("mine", miner, *given)
        return self.itemsets

    def find_rules(self) -> Rules:
        return self._run("mine", find_rules, self.mine(), self.threads)

    @interruptible()
    def _run(self, stage: str, work: Callable[..., Made], *given: Any) -> Made:
        if self.costs is None:
            return work(*given)
        made, cost = timed(lambda: work(*given))
        self.costs[stage] = total(self.costs.get(stage, cost._replace(seconds=0)), cost)
        return made
