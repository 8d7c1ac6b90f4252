"""Naive versions of the responses and of the search for findings, on DataFrames."""

from itertools import combinations

import numpy as np
import oracles


def targets(training, frame, baskets):
    """{item: columns} of `frame`, set up on `training`. In baskets an absent item is NaN."""
    found = {}
    for item, own in training.items():
        if baskets:
            found[item] = np.log1p(frame[[item]].fillna(0).to_numpy())
        elif own.dtype.kind in "fi":
            bounds = own.quantile([0.01, 0.99])
            clipped = own.clip(*bounds)
            spread = clipped.fillna(clipped.mean()).std(ddof=0)
            found[item] = frame[[item]].clip(*bounds).fillna(clipped.mean()).to_numpy() / spread
        else:
            names = own.dropna().unique()
            spread = np.sqrt(sum((own == name).var(ddof=0) for name in names))
            found[item] = np.column_stack([frame[item] == name for name in names]) / spread
    return found


def background(training, frame, baskets):
    if not baskets:
        return np.ones((len(frame), 1))
    before, logs = (np.log(part.notna().sum(axis=1)) for part in (training, frame))
    knots = np.linspace(before.min(), before.max(), 9)
    return np.column_stack([np.interp(logs, knots, unit) for unit in np.eye(9)])


def degree(frame, condition):
    """A condition is (item, term, corners), with None as the corners of a category."""
    item, term, corners = condition
    if corners is None:
        return (frame[item] == term).to_numpy(float)
    return np.array([0 if np.isnan(x) else oracles.triangle(x, *corners) for x in frame[item]])


def leads_to(arrows, start, end):
    return start == end or any(leads_to(arrows, b, end) for a, b in arrows if a == start)


def gains(frame, conditions, item, earlier, baskets=False):
    """For each antecedent of one or two conditions, what it takes off the ridge's objective.

    That is negative if the antecedent points one way alone, and the other beside the earlier ones.
    """
    known, y = background(frame, frame, baskets), targets(frame, frame, baskets)[item]
    columns = {condition: degree(frame, condition) for condition in conditions}

    def fit(antecedents):
        x = [np.min([columns[c] for c in own], axis=0) for own in antecedents]
        penalty = np.hstack([np.zeros((len(x), known.shape[1])), np.eye(len(x))])
        design = np.vstack([np.column_stack([known, *x]), penalty])
        wanted = np.vstack([y, np.zeros((len(x), y.shape[1]))])
        weights = np.linalg.lstsq(design, wanted, rcond=1e-9)[0]
        return ((wanted - design @ weights) ** 2).sum(), weights[-1]

    def gain(antecedent):
        error, weight = fit([*earlier, antecedent])
        return (fit(earlier)[0] - error) * np.sign(weight @ fit([antecedent])[1])

    others = [condition for condition in conditions if condition[0] != item]
    pairs = [pair for pair in combinations(others, 2) if pair[0][0] != pair[1][0]]
    return {own: gain(own) for own in [*zip(others), *pairs]}
