"""A user's fitness, compiled to a C function that the GA's kernel calls by its address.

The kernel itself is therefore compiled only once, whatever the fitness.
"""

import inspect
import re
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numba
import numpy as np
from numba.core.errors import NumbaError

from fuzzylib.core.transactions import Transactions
from fuzzylib.errors import FuzzyRulesError
from fuzzylib.learning.fitness import OWN_SIGNATURE, Objective, evaluate, item_sums, term_measures
from fuzzylib.learning.objectives import ObjectiveOf, book
from fuzzylib.settings.plugins import Plugin
from fuzzylib.settings.registry import Evolution

_COMPILED: dict[str, Any] = {}


class CandidateTerms(NamedTuple):
    """One chromosome's terms for one item.

    Attributes
    ----------
    triangles : a row of (left, peak, right) for each term, in order of peak.
    supports : each term's support.
    resolution : the share of the item's variance that the terms explain.
    suitability : the book's penalty for overlap, gaps and small terms.
    values : the item's values, sorted.
    min_support : the support at which a term is large.
    """

    triangles: np.ndarray
    supports: np.ndarray
    resolution: float
    suitability: float
    values: np.ndarray
    min_support: float


def own_fitness(data: Transactions, settings: Evolution) -> ObjectiveOf:
    """Compile the user's fitness, and return the objective of any item."""
    plugin = settings.fitness
    assert isinstance(plugin, Plugin)
    options = plugin.keywords(settings.options)
    name = repr((plugin, plugin.folder, options))
    # A notebook may have changed a global since the last call, and compiled code holds its value.
    if plugin.given is not None or name not in _COMPILED:
        _COMPILED[name] = _compile(plugin, options)
    objective = book(data, settings)(0)._replace(own_fitness_at=_COMPILED[name].address)

    def objective_of(item: int) -> Objective:
        values = data.values_of(item)
        return objective._replace(values_at=values.ctypes.data, value_count=len(values))

    return objective_of


def _compile(plugin: Plugin, options: dict[str, Any]) -> Any:
    function = getattr(plugin.function, "py_func", plugin.function)
    if isinstance(function, partial):
        options, function = function.keywords | options, function.func
    try:
        fitness = numba.njit(function, error_model="numpy", boundscheck=True)
        arguments = _in_order(function, options)
        return numba.cfunc(OWN_SIGNATURE, error_model="numpy")(_entry(fitness, arguments))
    except (NumbaError, TypeError, ValueError) as error:
        lines = re.sub(r"\x1b\[[\d;]*m", "", str(error)).splitlines()
        cause = next((line for line in lines if line.strip() and "nopython" not in line), "")
        raise FuzzyRulesError(
            f"{plugin} must return a number, and use only what numba can compile; a function that "
            f"it calls needs @numba.njit. {cause.strip()}"
        ) from error


def _in_order(function: Callable[..., Any], options: dict[str, Any]) -> tuple[Any, ...]:
    """The arguments after the first, with their defaults, since compiled code has no `**`."""
    bound = inspect.signature(function).bind(None, **options)
    bound.apply_defaults()
    return tuple(tuple(v) if isinstance(v, list) else v for v in bound.arguments.values())[1:]


def _entry(fitness: Any, arguments: tuple[Any, ...]) -> Callable[..., float]:
    """A function of `OWN_SIGNATURE` that calls the user's fitness, and returns NaN if it fails."""

    def entry(
        triangles: Any,
        supports: Any,
        active: int,
        values: Any,
        value_count: int,
        resolution: float,
        suitability: float,
        min_support: float,
    ) -> float:
        terms = numba.carray(triangles, (active, 3)), numba.carray(supports, active)
        seen = numba.carray(values, value_count)
        candidate = CandidateTerms(terms[0], terms[1], resolution, suitability, seen, min_support)
        given = (candidate,) + arguments  # noqa: RUF005 (numba cannot unpack into a tuple)
        try:
            return float(fitness(*given))
        except Exception:
            return np.nan

    return entry


def explain_failure(
    data: Transactions, item: int, settings: Evolution, triangles: np.ndarray
) -> FuzzyRulesError:
    """Compiled code cannot say what went wrong, so the function is asked again in Python."""
    plugin, values, objective = settings.fitness, data.values_of(item), book(data, settings)(item)
    assert isinstance(plugin, Plugin)
    triangles, sums = triangles[~np.isnan(triangles[:, 1])], item_sums(values, data.quantities)
    supports, active = np.empty(len(triangles)), len(triangles)
    resolution = term_measures(triangles, active, sums, objective, supports)
    suitability = evaluate(triangles, active, sums, objective)[1]
    candidate = CandidateTerms(
        triangles, supports, resolution, suitability, values, objective.min_support
    )
    where = f"for '{data.labels[item]}' with peaks at {triangles[:, 1].round(6).tolist()}"
    with plugin.blamed(f"failed {where}"), np.errstate(all="ignore"):
        returned = plugin.function(candidate, **plugin.keywords(settings.options))
    if returned < np.inf:
        return FuzzyRulesError(f"{plugin} failed {where} when compiled, though not in Python")
    return FuzzyRulesError(f"{plugin} returned {returned} {where}; expected a number below inf")
