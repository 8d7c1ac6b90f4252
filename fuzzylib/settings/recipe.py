"""What a method's terms depend on: the `Recipe` that makes them, and a `Sampling` of the rows."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from fuzzylib.errors import FuzzyRulesError
from fuzzylib.settings import registry
from fuzzylib.settings.method import LEARNING, Settings
from fuzzylib.settings.plugins import Plugin

if TYPE_CHECKING:  # The Snakefile imports this module, and must not wait for numba.
    from fuzzylib.core.transactions import Transactions

_OF_ANY_METHOD = ("terms", "keep", "seed", "algebras", "options")
"""These also serve later steps, and `options` has a check of its own."""
_OF_REACH = ("k_resolution", "k_reach")


@dataclass(frozen=True)
class Recipe:
    """Settings with equal recipes give equal terms. `parameters` is a record of the registry."""

    method: Plugin
    parameters: Any
    keep: str

    @classmethod
    def of(cls, settings: Settings) -> Self:
        method, record = _method_of(settings.terms)
        given: dict[str, Any] = {}
        if issubclass(record, registry.Evolution):
            if isinstance(settings.fitness, Plugin):
                objective, options = registry.OWN_FITNESS, settings.options
            else:
                objective, options = registry.FITNESSES[settings.fitness], {}
            given = {"objective": Plugin.built_in(objective), "options": options}
        names = (field.name for field in fields(record) if field.name not in given)
        parameters = record(**given, **{name: getattr(settings, name) for name in names})
        return cls(Plugin.built_in(method), parameters, settings.keep)

    @property
    def is_slow(self) -> bool:
        """Whether items take long enough, one by one, to be worth sharing between jobs."""
        return isinstance(self.parameters, registry.Evolution | registry.OwnMethod)


def _method_of(terms: str | Path) -> tuple[str, type]:
    if isinstance(terms, Path):
        return registry.SAVED_TERMS
    return registry.OWN_METHOD if isinstance(terms, Plugin) else registry.TERM_METHODS[terms]


def refuse_idle(stated: Collection[str], runs: Sequence[Settings], where: str = "") -> None:
    """Refuse a setting for terms that none of these runs uses, as it would seem to have worked."""
    for key in LEARNING:
        if key in stated and not any(_uses(settings, key) for settings in runs):
            terms = runs[0].terms
            what = "a file of terms" if isinstance(terms, Path) else f"`terms: {terms}`"
            if key in _OF_REACH and _uses(runs[0], "fitness"):
                what = f"`fitness: {runs[0].fitness}`"
            raise FuzzyRulesError(f"{where}{key} has no effect with {what}; leave it out")


def _uses(settings: Settings, key: str) -> bool:
    given = {field.name for field in fields(_method_of(settings.terms)[1])}
    if key == "n_terms" and isinstance(settings.terms, Plugin):
        return settings.terms.takes(key)
    if key in _OF_REACH:
        return key in given and settings.fitness == "reach"
    return key in _OF_ANY_METHOD or {"learn_support": "large_support"}.get(key, key) in given


@dataclass(frozen=True)
class Sampling:
    """Which transactions a method works on, and which share of those it holds out.

    The shares of one seed's folds do not overlap, and together they are all the rows.
    """

    sample: float | None
    holdout: float | None
    seed: int
    fold: int | None = None

    @classmethod
    def of(cls, settings: Settings, holdout: float | None = None, fold: int | None = None) -> Self:
        """Where nothing is drawn at random, all seeds give the same rows."""
        seed = settings.seed if settings.sample or holdout else 0
        return cls(settings.sample, holdout, seed, fold)

    def training(self, data: Transactions) -> Transactions:
        return self.parts(data)[0]

    def parts(self, data: Transactions) -> tuple[Transactions, ...]:
        """The rows to learn from, then any that are held out."""
        sample = data.sample(self.sample, self.seed)
        if not self.holdout:
            return (sample,)
        if self.fold is None:
            return sample.split(self.holdout, self.seed)
        return sample.fold(self.fold, round(1 / self.holdout), self.seed)
