"""Seeded baskets: the book's random ones, and ones with planted levels and rules."""

from dataclasses import dataclass

import numpy as np

from fuzzylib.core.ids import Ids
from fuzzylib.core.transactions import Transactions
from fuzzylib.settings.source import Simulation

_LEVELS = np.array([[1, 2], [6, 8], [22, 26]])
"""The quantities of Low, Middle and High, before each item's own scale."""


@dataclass(frozen=True)
class Truth:
    """What was planted.

    `levels[item, level]` is a least and a greatest quantity, and `shares[item, level]` how often
    that level is drawn. Each of the `rules` is an item and its level, then another item and level.
    """

    levels: np.ndarray
    shares: np.ndarray
    rules: np.ndarray


def planted_truth(simulation: Simulation) -> Truth:
    rng = np.random.default_rng([simulation.seed, 0])
    scales = rng.integers(1, 6, simulation.items)
    shares = 0.08 + 0.76 * rng.dirichlet([2, 1.5, 1], simulation.items)
    items = rng.permutation(simulation.items)[: 2 * simulation.rules].reshape(-1, 2)
    levels = rng.integers(0, 3, items.shape)
    rules = np.stack([items, levels], axis=-1).reshape(-1, 4)
    return Truth(_LEVELS * scales[:, None, None], shares, rules)


def simulate(simulation: Simulation) -> Transactions:
    """Each basket draws its size, then its items, then their quantities, all uniformly."""
    rng, count = np.random.default_rng([simulation.seed, 1]), simulation.transactions
    row = np.repeat(np.arange(count), rng.integers(1, 2 * simulation.basket_size, count))
    keys = np.sort(rng.integers(0, simulation.items, len(row)) * count + row)
    keys = keys[np.diff(keys, prepend=-1) > 0]
    if simulation.kind == "planted":
        keys, quantity = _plant(simulation, keys, rng)
    else:
        quantity = rng.integers(1, simulation.max_quantity + 1, len(keys))
    item, row = np.divmod(keys, count)
    names = [f"item{at:0{len(str(simulation.items))}}" for at in range(1, simulation.items + 1)]
    ids = Ids.of_numbers(np.arange(1, count + 1))
    return Transactions.from_entries(
        row, item, quantity, ids=ids, items=names, labels=names, quantities=True
    )


def _plant(
    simulation: Simulation, keys: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Give each (item, row) key a level, then add each rule's consequent where the rule fires.

    A rule's antecedent is first put into a further `rule_support` of the baskets. It then fires
    in 80% of all the baskets that hold the antecedent.
    """
    truth, count = planted_truth(simulation), simulation.transactions
    ladders = np.cumsum(truth.shares, axis=1)[keys // count, :2]
    level = (rng.random((len(keys), 1)) > ladders).sum(axis=1)
    all_keys, all_levels = [keys], [level]
    for item, item_level, other, other_level in truth.rules:
        added = rng.choice(count, round(simulation.rule_support * count), replace=False)
        of_item = slice(*np.searchsorted(keys, [item * count, (item + 1) * count]))
        holding = np.union1d(added, keys[of_item][level[of_item] == item_level] % count)
        fired = holding[rng.random(len(holding)) < 0.8]
        all_keys += [item * count + added, other * count + fired]
        all_levels += [np.full(len(added), item_level), np.full(len(fired), other_level)]
    keys, latest = np.unique(np.concatenate(all_keys)[::-1], return_index=True)
    least, greatest = truth.levels[keys // count, np.concatenate(all_levels)[::-1][latest]].T
    return keys, rng.integers(least, greatest + 1)
