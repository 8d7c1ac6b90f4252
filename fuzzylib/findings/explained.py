"""`explained`: the share of held-out data that a list of rules predicts.

Methods define their own terms, so their confidences and lifts do not compare. This asks the same
question of any list, about the raw values.
"""

import numpy as np

from fuzzylib.core.database import fuzzify
from fuzzylib.core.targets import Background, Targets, goods, squares
from fuzzylib.core.transactions import Transactions
from fuzzylib.findings.arrows import Arrows
from fuzzylib.rules.ruleset import Rules

READ = 20
"""How many of a list's first rules count."""
RIDGE = 1.0


def explained(
    rules: Rules, training: Transactions, held_out: Transactions, *, product: bool = False
) -> float:
    """The fall in held-out squared error, over the held-out variance of all items.

    Each consequent's item is fitted to its rules' antecedent degrees on the training rows. What is
    known without rules is first taken out of both. A rule that closes a cycle counts for nothing.
    """
    rules, parts = rules[:READ].compact(), (training, held_out.like(training))
    targets, background = Targets.fit(training), Background.fit(training)
    (past, future), (basis, later) = map(targets.matrix, parts), map(background.basis, parts)
    known = (past.T @ basis).T
    errors = (
        squares(future)
        - 2 * (known * (future.T @ later).T).sum(axis=0)
        + (known * (later.T @ later @ known)).sum(axis=0)
    )
    counted = goods(training) if training.quantities else np.ones(len(training.items), bool)
    variance = errors[np.repeat(counted, np.diff(targets.firsts))].sum()

    databases, fall = [fuzzify(part, rules.terms) for part in parts], 0.0
    for item, own in _by_consequent(
        rules, training.places_of(rules.terms.items, rules.terms.labels)
    ).items():
        if not counted[item]:
            continue
        x, new_x = (
            np.column_stack([db.joint(rules.antecedents[r], product=product) for r in own])
            for db in databases
        )
        x, new_x, columns = (
            x - basis @ (basis.T @ x),
            new_x - later @ (basis.T @ x),
            targets.columns(item),
        )
        weights = np.linalg.solve(x.T @ x + RIDGE * np.eye(len(own)), x.T @ past[:, columns])
        agreement = new_x.T @ future[:, columns] - new_x.T @ later @ known[:, columns]
        fall += (weights * (2 * agreement - new_x.T @ new_x @ weights)).sum()
    return float(fall / variance) if variance > 1e-12 else 0.0


def _by_consequent(rules: Rules, places: np.ndarray) -> dict[int, list[int]]:
    """The rules that close no cycle, by the data's number for their consequent's item."""
    arrows, items, found = Arrows(), rules.terms.table["item"], dict[int, list[int]]()
    for rule, (before, after) in enumerate(zip(rules.antecedents, rules.consequents, strict=True)):
        if arrows.add(items[before[before >= 0]], items[after]) and places[items[after]] >= 0:
            found.setdefault(places[items[after]], []).append(rule)
    return found
