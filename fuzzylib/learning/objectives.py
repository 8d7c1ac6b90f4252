"""The built-in fitness functions. Each prepares, from all the data, the objective of any item."""

from collections.abc import Callable

from fuzzylib.core.transactions import Transactions
from fuzzylib.learning.fitness import Objective
from fuzzylib.learning.partners import Relations
from fuzzylib.settings.registry import Evolution

ObjectiveOf = Callable[[int], Objective]
FAIR_SHARE = 0.15
"""A few very large orders would draw High to themselves, and it would be too rare for any rule.
So in baskets each term should have this share of its item's count."""


def book(data: Transactions, settings: Evolution) -> ObjectiveOf:
    """The support of the large terms, over their suitability."""
    weights = settings.k_overlap, settings.k_coverage, settings.k_usage
    objective = Objective(float(len(data)), settings.large_support, *weights, use_resolution=False)
    return lambda item: objective


def resolution(data: Transactions, settings: Evolution) -> ObjectiveOf:
    """The book's fitness, times the share of the item's variance that its terms explain."""
    objective = book(data, settings)(0)._replace(use_resolution=True)
    return lambda item: objective


def reach(data: Transactions, settings: Evolution) -> ObjectiveOf:
    """The book's fitness, times a weighted sum of resolution and reach.

    Reach is what the terms explain of other items. An item that is related to no other has only its
    resolution.
    """
    if not settings.k_reach:
        return resolution(data, settings) if settings.k_resolution else book(data, settings)
    alone, relations = resolution(data, settings)(0), Relations(data)
    related = alone._replace(
        k_resolution=settings.k_resolution,
        k_reach=settings.k_reach,
        free_terms=settings.usual_terms,
    )

    def objective_of(item: int) -> Objective:
        partners = relations.partners(item)
        if not len(partners.best):
            return alone
        fair_count = FAIR_SHARE * data.frequencies[item] if data.quantities else 0.0
        return related._replace(partners=partners, fair_count=fair_count)

    return objective_of
