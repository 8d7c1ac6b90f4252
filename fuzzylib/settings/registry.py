"""The built-in term methods and fitness functions, and the settings that each is given.

A built-in is listed as `module:function`, as a user's own is named, so that a config can be checked
and keyed without loading any kernel. A term method gets one of the records below and no other
setting, and its key covers the whole record.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fuzzylib.settings.algebras import Algebras
from fuzzylib.settings.plugins import Plugin

USUAL_TERMS, MOST_CHOSEN_TERMS = 3, 5
"""Low, Middle and High; and the most terms that `ga` gives an item unless it is told a number."""


@dataclass(frozen=True)
class TermCount:
    n_terms: int


@dataclass(frozen=True)
class FixedPeaks:
    peaks: list[float]


@dataclass(frozen=True)
class HedgeIntervals:
    algebras: Algebras
    domain: tuple[float, float] | None
    hedges: int


@dataclass(frozen=True)
class Evolution:
    """`objective` prepares the `fitness` for the GA. Only a user's fitness has `options`.

    Where `n_terms` is None, the data decides how many terms an item has.
    """

    n_terms: int | None
    large_support: float
    seed: int
    population: int
    generations: int
    crossover: float
    mutation: float
    blend: float
    stall: int | None
    k_overlap: float
    k_coverage: float
    k_usage: float
    k_resolution: float
    k_reach: float
    fitness: str
    objective: Plugin
    options: dict[str, Any]

    @property
    def usual_terms(self) -> int:
        """The number of terms that an item may have at no cost."""
        return self.n_terms or USUAL_TERMS

    @property
    def has_reach(self) -> bool:
        """Whether terms are judged by what their printed ranges explain of other items."""
        return self.fitness == "reach" and self.k_reach > 0


@dataclass(frozen=True)
class AlgebraEvolution(Evolution):
    algebras: Algebras
    domain: tuple[float, float] | None


@dataclass(frozen=True)
class SavedTerms:
    terms: Path


@dataclass(frozen=True)
class OwnMethod:
    terms: Plugin
    n_terms: int
    seed: int
    options: dict[str, Any]


TERM_METHODS: dict[str, tuple[str, type]] = {
    "ga": ("fuzzylib.learning.genetic:ga", Evolution),
    "ga_published": ("fuzzylib.learning.genetic:ga_published", Evolution),
    "hedge": ("fuzzylib.learning.hedge:hedge", HedgeIntervals),
    "hedge_tuned": ("fuzzylib.learning.genetic:hedge_tuned", AlgebraEvolution),
    "lateral": ("fuzzylib.learning.genetic:lateral", Evolution),
    "cmeans": ("fuzzylib.learning.cmeans:cmeans", TermCount),
    "uniform": ("fuzzylib.learning.baselines:uniform", TermCount),
    "quantile": ("fuzzylib.learning.baselines:quantile", TermCount),
    "fixed": ("fuzzylib.learning.baselines:fixed", FixedPeaks),
    "crisp": ("fuzzylib.learning.baselines:crisp", TermCount),
}
SAVED_TERMS = ("fuzzylib.learning.baselines:saved", SavedTerms)
OWN_METHOD = ("fuzzylib.learning.own_method:own_method", OwnMethod)

FITNESSES = {
    "book": "fuzzylib.learning.objectives:book",
    "resolution": "fuzzylib.learning.objectives:resolution",
    "reach": "fuzzylib.learning.objectives:reach",
}
OWN_FITNESS = "fuzzylib.learning.own_fitness:own_fitness"
