"""Rows in groups. A group's number counts from 0, and -1 is a row that has none."""

import numpy as np


def ranks_of(values: np.ndarray) -> np.ndarray:
    """0 for the least, 1 for the next, and so on, with -1 for NaN."""
    ranks = np.unique(values, return_inverse=True)[1].astype(np.int32)
    ranks[np.isnan(values)] = -1
    return ranks


def with_lone_rows(groups: np.ndarray) -> np.ndarray:
    """The same numbers, and one of its own for each row that has none."""
    is_alone = groups < 0
    return np.where(is_alone, groups.max(initial=-1) + np.cumsum(is_alone), groups)


def less_means(column: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Each value less the mean of its group. Every row must have one."""
    return column - (np.bincount(groups, column) / np.maximum(np.bincount(groups), 1))[groups]
