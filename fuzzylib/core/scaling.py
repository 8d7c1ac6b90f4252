"""Bringing numbers of any size to where their squares neither overflow nor vanish."""

import numpy as np


def near_one(values: np.ndarray) -> np.ndarray:
    """The values times the power of two that brings the largest near 1. No digit changes."""
    return np.ldexp(values, -np.frexp(np.abs(values).max())[1])
