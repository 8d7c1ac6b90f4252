"""The runs behind a comparison and a sweep. Those with the same terms share their stages."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from fuzzylib.chain import Chain
from fuzzylib.common.progress import progress
from fuzzylib.common.stopwatch import Cost
from fuzzylib.core.database import FuzzyDatabase
from fuzzylib.core.transactions import Transactions
from fuzzylib.errors import LimitError, NoSuchTermError
from fuzzylib.evaluation.heldout import judge
from fuzzylib.evaluation.results import HeldOut, Summary
from fuzzylib.evaluation.summary import summarise
from fuzzylib.findings.discover import discover
from fuzzylib.findings.explained import READ, Yardstick
from fuzzylib.mining.itemsets import Itemsets
from fuzzylib.rules.ruleset import Rules
from fuzzylib.settings.method import LEARNING, Selection, Settings
from fuzzylib.settings.source import Source
from fuzzylib.settings.trials import Trial, with_same_terms

Remember = Callable[[Any, Callable[[], Any]], Any]
"""From all that a value depends on, and a way to compute it, to the value."""
Fuzzified = tuple[FuzzyDatabase, dict[str, Cost]]


def run_trials(
    trials: Sequence[Trial],
    data_of: Callable[[Source], Transactions],
    *,
    threads: int = 1,
    remember: Remember = lambda _, compute: compute(),
    fuzzified: Callable[[Trial], Fuzzified | None] = lambda _: None,
) -> list[tuple[Trial, Summary]]:
    """Each trial with its summary. `fuzzified` may give a trial's database, if one is at hand."""
    groups = with_same_terms(trials)
    stages = (_SharedStages(group, data_of, threads, remember, fuzzified) for group in groups)
    steps = ((shared, trial) for shared in stages for trial in shared.in_order_of_search())
    return [(t, shared.summary(t)) for shared, t in progress(steps, len(trials), "trials")]


@dataclass
class _SharedStages:
    """The stages that trials with the same terms have in common. None runs until one needs it."""

    trials: list[Trial]
    data_of: Callable[[Source], Transactions]
    threads: int
    remember: Remember
    at_hand: Callable[[Trial], Fuzzified | None]
    last_search: tuple[str, Any] = ("", None)
    """The latest search, with its lattice and cost. Trials that share one run one after another."""

    def in_order_of_search(self) -> Iterable[Trial]:
        return sorted(self.trials, key=lambda trial: repr(self._search(trial)))

    @cached_property
    def parts(self) -> tuple[Transactions, ...]:
        first = self.trials[0]
        return first.rows.parts(self.data_of(first.setup.source))

    @cached_property
    def fuzzified(self) -> Fuzzified:
        first, costs = self.trials[0], dict[str, Cost]()
        if found := self.at_hand(first):
            return found
        settings = first.setup.settings
        chain = Chain(settings=settings, threads=self.threads, costs=costs, data=self.parts[0])
        origin = ("terms", first.origin_of_terms, first.timed)
        chain.terms, costs["learn"] = self.remember(origin, lambda: (chain.learn(), costs["learn"]))
        return chain.fuzzify(), costs

    @cached_property
    def yardstick(self) -> Yardstick:
        return Yardstick(*self.parts)

    @cached_property
    def lowest_supports(self) -> dict[str, float]:
        """The lowest support that is asked of each search."""
        lowest_supports: dict[str, float] = {}
        for trial in self.trials:
            search = repr((_without_thresholds(trial.setup.settings), trial.setup.ratings))
            lowest_supports[search] = min(
                lowest_supports.get(search, 1), trial.setup.settings.support
            )
        return lowest_supports

    def _search(self, trial: Trial) -> tuple[Settings, Path | None] | None:
        """The search from which a trial's itemsets can be filtered, unless it needs its own."""
        settings, ratings = trial.setup.settings, trial.setup.ratings
        if trial.timed or settings.min_support is None:
            return None
        search = _without_thresholds(settings)
        lowest = self.lowest_supports[repr((search, ratings))]
        return search.model_copy(update={"min_support": lowest}), ratings

    def summary(self, trial: Trial) -> Summary:
        settings = _without_learning(trial.setup.settings)
        if trial.holdout:  # The held-out rows test the rules, so no p-value is needed.
            quick = settings.rules.model_copy(update={"significance": False})
            settings = settings.model_copy(update={"rules": quick})
        origin = trial.origin_of_terms, settings, trial.setup.ratings, trial.judged, trial.timed
        try:
            return self.remember(("summary", origin), partial(self._run, trial, settings))
        except NoSuchTermError:
            if not trial.holdout:
                raise
            # The terms of a training part may lack one that is named. That split has no rules.
            return Summary({}, {}, "", None, HeldOut({}, np.empty(0), []))
        except LimitError as error:
            support = (self._search(trial) or [settings])[0].support
            raise LimitError(f"{trial.setup.method} at min_support {support:g}: {error}") from None

    def _run(self, trial: Trial, settings: Settings) -> Summary:
        database, costs = self.fuzzified[0], dict(self.fuzzified[1])
        ratings = trial.setup.ratings
        chain = Chain(
            settings=settings, threads=self.threads, ratings=ratings, costs=costs, database=database
        )
        if search := self._search(trial):
            if self.last_search[0] != repr(search):
                lowest = replace(chain, settings=search[0])
                origin = ("lattice", trial.origin_of_terms, search)
                found = self.remember(origin, lambda: (lowest.mine().lattice, costs["mine"]))
                self.last_search = repr(search), found
            lattice, costs["mine"] = self.last_search[1]
            chain.itemsets = Itemsets(database, lattice, chain.importance(), settings)
        rules = chain.find_rules()
        summary = summarise(self.parts[0], chain.mine(), rules, costs, trial.setup.source.simulate)
        if not trial.holdout:
            return summary
        # A single row cannot be split, and then there is nothing to judge.
        leading = rules.leading(trial.judged if len(self.parts[1]) else 0)
        held_out = judge(leading, self.parts[1], product=settings.product)
        if all(map(len, self.parts)):
            held_out = replace(held_out, explained=self._explained(trial, settings, rules))
            held_out = replace(held_out, ratio=len(self.parts[1]) / len(self.parts[0]))
        return replace(summary, held_out=held_out)

    def _explained(self, trial: Trial, settings: Settings, rules: Rules) -> dict[str, float]:
        def of_findings() -> dict[str, float]:
            findings = discover(self.parts[0], self.fuzzified[0].terms, settings.discovery)
            return {
                "explained": self.yardstick.explained(findings),
                "explained_by_degrees": self.yardstick.explained(findings, as_printed=False),
            }

        found = {}
        if settings.discovery.count:
            origin = ("explained", trial.origin_of_terms, settings.discovery)
            found = self.remember(origin, of_findings)
        of_rules = self.yardstick.explained(rules.leading(READ), product=settings.product)
        return found | {"rules_explained": of_rules}


def _without_learning(settings: Settings) -> Settings:
    """With defaults for the settings that only make terms, so that more trials share results."""
    still_needed = {"terms", "algebras"}
    if settings.rules.rank_by in settings.plugins:
        still_needed.add("options")
    return settings.reset(set(LEARNING) - still_needed)


def _without_thresholds(settings: Settings) -> Settings:
    """With defaults also for the settings that only choose among the itemsets that were found."""
    sides = settings.rules.model_dump(include={"antecedent", "consequent"})
    untargeted = settings.reset({"rules", "min_support", "min_confidence", "score", "findings"})
    return _without_learning(untargeted).model_copy(update={"rules": Selection(**sides)})
