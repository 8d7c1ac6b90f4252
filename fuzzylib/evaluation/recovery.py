"""How many planted rules a method finds."""

import numpy as np

from fuzzylib.core.database import FuzzyDatabase
from fuzzylib.core.transactions import Transactions
from fuzzylib.reading.simulate import planted_truth
from fuzzylib.rules.ruleset import Rules
from fuzzylib.settings.source import Simulation

LIKENESS = 0.75
"""A term stands for a level if their fuzzy Jaccard index over the transactions is this high."""


def recovered(
    rules: Rules, database: FuzzyDatabase, data: Transactions, simulation: Simulation
) -> float:
    """The share of planted rules that were mined, in terms that stand for their two levels."""
    truth, pairs = planted_truth(simulation), rules[rules.lengths == 2]

    def standing_for(item: int, level: int) -> list[int]:
        least, greatest = truth.levels[item, level]
        values, planted = data.values_of(item), np.zeros(len(data))
        planted[data.rows_of(item)] = (least <= values) & (values <= greatest)
        of_item = np.flatnonzero(database.terms.table["item"] == item).tolist()
        return [term for term in of_item if _jaccard(database.column(term), planted) >= LIKENESS]

    found = [
        np.any(
            np.isin(pairs.antecedents[:, 0], standing_for(item, level))
            & np.isin(pairs.consequents, standing_for(other, other_level))
        )
        for item, level, other, other_level in truth.rules
    ]
    return float(np.mean(found))


def _jaccard(a: np.ndarray, b: np.ndarray) -> float:
    return np.minimum(a, b).sum() / (np.maximum(a, b).sum() or 1)
