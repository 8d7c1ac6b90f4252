"""The steps that all ways to make terms share."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fuzzylib.core.database import supports
from fuzzylib.core.membership import CATEGORY, is_spike
from fuzzylib.core.terms import Terms
from fuzzylib.core.transactions import Transactions
from fuzzylib.learning.shapes import category_terms
from fuzzylib.learning.spike_terms import with_spikes
from fuzzylib.profiling.spikes import spikes
from fuzzylib.settings.recipe import Recipe
from fuzzylib.settings.registry import SavedTerms


def learn(data: Transactions, recipe: Recipe, threads: int = 1) -> Terms:
    """The terms of every item."""
    return gather(
        data, [learn_shard(data, recipe, shard=0, shards=1, threads=threads)], recipe.keep
    )


def learn_shard(
    data: Transactions, recipe: Recipe, *, shard: int, shards: int, threads: int = 1
) -> Terms:
    """The terms of one of `shards` disjoint sets of items. Its method sees all of the data, but
    for its spikes."""
    items = data.numeric_items()[shard::shards]
    if isinstance(recipe.parameters, SavedTerms):  # A file has its own categories and spikes.
        return recipe.method.function(data, items, recipe.parameters, threads)
    apart = spikes(data)
    ordinary = data.without(apart)
    terms = recipe.method.function(ordinary, items, recipe.parameters, threads)
    terms = with_spikes(terms, ordinary, {item: apart[item] for item in apart if item in items})
    # Categories need no learning, so the first shard adds them all.
    return terms if shard else Terms.join([terms, category_terms(data)])


def gather(data: Transactions, shards: Sequence[Terms], keep: str) -> Terms:
    """Join the shards, measure each term's support, and mark the terms to keep."""
    terms = Terms.join(shards)
    table = terms.table.copy()
    table["support"] = supports(data, terms)
    if keep == "largest":
        # A spike is a value of its own, as a category is, so it does not compete with the ranges.
        is_range = (table["shape"] != CATEGORY) & ~is_spike(table)
        table["kept"][is_range] &= _is_largest(table[is_range])
    return replace(terms, table=table)


def _is_largest(table: np.ndarray) -> np.ndarray:
    """Each item's term with the largest count; on a tie, the higher term."""
    order = np.lexsort((table["support"], table["item"]))
    largest = np.zeros(len(table), bool)
    largest[order] = np.diff(table["item"][order], append=-1) != 0
    return largest
