"""The `Summary` of a run: the few numbers by which it is compared with others."""

import hashlib
from pathlib import Path

import numpy as np

from fuzzylib.common.stopwatch import Cost
from fuzzylib.core.database import FuzzyDatabase
from fuzzylib.core.degrees import ONE
from fuzzylib.core.terms import HISTORY, Terms
from fuzzylib.core.transactions import Transactions
from fuzzylib.evaluation.interpretability import gm3m
from fuzzylib.evaluation.recovery import recovered
from fuzzylib.evaluation.results import Row, Summary
from fuzzylib.evaluation.rule_sets import rule_set_numbers
from fuzzylib.learning.fitness import standardised
from fuzzylib.mining.itemsets import Itemsets
from fuzzylib.rules.ruleset import Rules
from fuzzylib.settings.source import Simulation

RESOLUTION_ITEMS = 40
"""A method's resolution is the mean over so many of the commonest items."""
SIGNIFICANT = 0.05
"""A rule is counted as significant if its corrected p-value is at most this."""


def summarise(
    data: Transactions,
    itemsets: Itemsets,
    rules: Rules,
    costs: dict[str, Cost],
    simulation: Simulation | None,
) -> Summary:
    database, settings = itemsets.database, itemsets.settings
    sizes = [int(listed.sum()) for listed in itemsets.listed]
    numbers: Row = {
        "min_support": settings.support,
        "min_confidence": settings.confidence,
        "max_length": settings.max_length,
        "relearned": not isinstance(settings.terms, Path),
        "transactions": len(data),
        "large_terms": int(itemsets.frequent[0].sum()),
        "itemsets": sum(sizes),
        **{f"itemsets_{size}": count for size, count in enumerate(sizes, 1) if count or size == 1},
        "rules": len(rules),
        "nonredundant_rules": int((~rules.measures["redundant"]).sum()),
    }
    if "p_value" in rules.measures:
        numbers["significant_rules"] = int((rules.measures["p_value"] <= SIGNIFICANT).sum())
    if len(items := data.commonest_items(RESOLUTION_ITEMS)):
        numbers["resolution"] = float(np.mean([resolution(data, database, item) for item in items]))
    numbers |= rule_set_numbers(rules, database)
    if (index := gm3m(database.terms)) is not None:
        numbers["gm3m"] = index
    if simulation is not None and simulation.kind == "planted":
        numbers["recovered"] = recovered(rules, database, data, simulation)
    return Summary(numbers, costs, _fingerprint(itemsets), _convergence(database.terms))


def resolution(data: Transactions, database: FuzzyDatabase, item: int) -> float:
    """The share of an item's variance that its kept terms explain.

    It is the sum over the terms of (Σ u μ)² / Σ μ, where the sums are over the transactions, μ is
    the term's degree, and u is the item's value, centred and scaled so that Σ u² = 1.
    """
    values, u = data.values_of(item), np.zeros(len(data))
    u[data.rows_of(item)] = standardised(values, values, np.ones(len(values)), data.quantities)
    explained = 0.0
    for term in np.flatnonzero((database.terms.table["item"] == item) & (database.counts > 0)):
        entries = slice(database.starts[term], database.starts[term + 1])
        moment = (u[database.rows[entries]] * database.degrees[entries]).sum()
        explained += moment**2 / database.counts[term] / ONE
    return round(explained, 10)


def _fingerprint(itemsets: Itemsets) -> str:
    digest = hashlib.sha256()
    for level, listed in zip(itemsets.lattice.levels, itemsets.listed, strict=True):
        digest.update(itemsets.lattice.terms[level.members[listed]].tobytes())
        digest.update(level.counts[listed].tobytes())
    return digest.hexdigest()


def _convergence(terms: Terms) -> np.ndarray | None:
    """Each generation's mean over the items. One whose search ended early keeps its last values."""
    if not terms.history:
        return None
    sums = np.zeros((max(map(len, terms.history.values())), len(HISTORY.descr)))
    for course in terms.history.values():
        values = np.ascontiguousarray(course).view(float).reshape(len(course), -1)
        values = np.where(np.isfinite(values), values, 0)
        sums[: len(values)] += values
        sums[len(values) :] += values[-1]
    return (sums / len(terms.history)).view(HISTORY)[:, 0]
