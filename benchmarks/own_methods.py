"""Plug-ins to time."""

from typing import Any

import numpy as np


def spread(values: np.ndarray, n_terms: int) -> np.ndarray:
    return np.quantile(values, np.linspace(0.1, 0.9, n_terms))


def balance(candidate: Any) -> float:
    return candidate.resolution * candidate.supports.min()


def surplus(supports: Any) -> np.ndarray:
    return (supports.both - supports.chance) / supports.antecedent
