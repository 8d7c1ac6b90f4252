"""All that the making of terms may know of a method's settings."""

from __future__ import annotations

from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from fuzzylib.settings import registry
from fuzzylib.settings.method import Settings
from fuzzylib.settings.plugins import Plugin

if TYPE_CHECKING:  # The Snakefile imports this module, and must not wait for numba.
    from fuzzylib.core.transactions import Transactions


@dataclass(frozen=True)
class Recipe:
    """Settings with equal recipes give equal terms. `parameters` is a record of the registry."""

    method: Plugin
    parameters: Any
    keep: str

    @classmethod
    def of(cls, settings: Settings) -> Self:
        terms, given = settings.terms, dict[str, Any]()
        record: type
        if isinstance(terms, Path | Plugin):
            method, record = (
                registry.SAVED_TERMS if isinstance(terms, Path) else registry.OWN_METHOD
            )
        else:
            method, record = registry.TERM_METHODS[terms]
        if issubclass(record, registry.Evolution):
            own = isinstance(settings.fitness, Plugin)
            objective = registry.OWN_FITNESS if own else registry.FITNESSES[settings.fitness]
            given = {
                "objective": Plugin.built_in(objective),
                "options": settings.options if own else {},
            }
        names = (field.name for field in fields(record) if field.name not in given)
        parameters = record(**given, **{name: getattr(settings, name) for name in names})
        return cls(Plugin.built_in(method), parameters, settings.keep)

    @property
    def is_slow(self) -> bool:
        """Whether items take long enough, one by one, to be worth sharing between jobs."""
        return isinstance(self.parameters, registry.Evolution | registry.OwnMethod)


@dataclass(frozen=True)
class Rows:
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
