"""From rules' counts to their measures, by the formulas in fuzzylib/measures.py."""

import numpy as np

from fuzzylib.core.database import FuzzyDatabase
from fuzzylib.measures import FORMULAS, Supports
from fuzzylib.mining.recount import Chance


def measure(
    database: FuzzyDatabase,
    before: np.ndarray,
    consequents: np.ndarray,
    both: np.ndarray,
    chance: Chance,
) -> dict[str, np.ndarray]:
    """Every built-in measure, from the counts of the antecedents and of the whole rules.

    On new data, one that divides by a support of 0 is NaN.
    """
    plain = np.array([before, database.counts[consequents], both]) / database.full_count
    supports = Supports(plain[0], plain[1], plain[2], chance.mean / len(database), len(database))
    with np.errstate(divide="ignore", invalid="ignore"):
        return {name: formula(supports) for name, formula in FORMULAS.items()}
