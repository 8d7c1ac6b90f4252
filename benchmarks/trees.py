"""An anchor for `explained`: conditions from regression trees, beside those of the term methods.

    python -m benchmarks.trees results/public_tables/*.csv

Each table is cut down to its number columns that restate no other. One tree of depth two is grown
for each column, by scikit-learn, and any node may speak of any column. Twenty are chosen greedily,
with no test and no regard for a reader. So that like meets like, the same choice is also made among
the printed ranges of a method's terms, alone and in pairs. A method's findings stand beside that.
"""

import sys
from collections.abc import Iterator
from importlib.util import find_spec
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd

import fuzzylib as fz
from fuzzylib.core.database import described
from fuzzylib.core.disclosure import FEWEST_ROWS
from fuzzylib.core.membership import is_any
from fuzzylib.core.responses import Responses
from fuzzylib.core.terms import Terms
from fuzzylib.core.transactions import Transactions
from fuzzylib.findings.arrows import Arrows
from fuzzylib.findings.conditions import conditions
from fuzzylib.findings.explained import READ
from fuzzylib.findings.regression import RIDGE
from fuzzylib.profiling.structure import find_structure

SPLITS, HOLDOUT = 3, 0.3
_FEWEST_VALUES = 3
"""A column with fewer is a flag, and has no cut to learn."""
_RIVALS = [
    ("ga, greedy", "quantile, greedy"),
    ("ga, findings", "quantile, findings"),
    ("ga, greedy", "trees, greedy"),
    ("ga, findings", "trees, greedy"),
]

Ranges = dict[int, tuple[float, float]]
"""An antecedent: the least and the most of some items."""


def number_columns(data: Transactions) -> Transactions:
    """The measurements that restate no other, in the rows that have them all."""
    structure = find_structure(data)
    data, restating = data.without(structure.apart), structure.set_aside | structure.determined
    kept = [
        item
        for item in data.numeric_items().tolist()
        if item not in restating and len(np.unique(data.values_of(item))) >= _FEWEST_VALUES
    ]
    frame = pd.DataFrame(_dense(data)[:, kept], columns=[data.labels[item] for item in kept])
    return fz.read(frame.dropna(), layout="table", columns=list(frame))


def _dense(data: Transactions) -> np.ndarray:
    values = np.full((len(data), len(data.items)), np.nan)
    for item in range(len(data.items)):
        values[data.rows_of(item), item] = data.values_of(item)
    return values


def _responses(training: Transactions) -> np.ndarray:
    responses = Responses.fit(training).matrix(training).dense_columns().T
    return responses - responses.mean(axis=0)


def tree_nodes(training: Transactions) -> Iterator[Ranges]:
    """The nodes of each column's tree, but for the root."""
    from sklearn.tree import DecisionTreeRegressor

    values, structure = _dense(training), find_structure(training)
    for goal, response in enumerate(_responses(training).T):
        others = sorted(set(range(len(training.items))) - {goal} - structure.linked_to(goal))
        if not others:
            continue
        model = DecisionTreeRegressor(max_depth=2, min_samples_leaf=FEWEST_ROWS, random_state=0)
        tree = model.fit(values[:, others], response).tree_
        pending: list[tuple[int, Ranges]] = [(0, {})]
        while pending:
            node, ranges = pending.pop()
            if ranges:
                yield ranges
            if tree.children_left[node] >= 0:
                item, cut = others[tree.feature[node]], tree.threshold[node]
                least, most = ranges.get(item, (-np.inf, np.inf))
                pending.append((tree.children_left[node], ranges | {item: (least, cut)}))
                pending.append((tree.children_right[node], ranges | {item: (cut, most)}))


def printed_ranges(training: Transactions, terms: Terms) -> list[Ranges]:
    """The conditions that findings are made of, alone and in pairs."""
    table = described(training, conditions(training, terms)).table
    alone = [{t["item"]: (t["least"], t["most"])} for t in table[~is_any(table)]]
    return alone + [a | b for a, b in combinations(alone, 2) if a.keys() != b.keys()]


def greedy_rules(training: Transactions, antecedents: list[Ranges]) -> list[tuple[dict, dict]]:
    """Each step takes the antecedent and the goal with the largest gain, by forward regression.

    `products` and `squares` have a row for each antecedent and a column for each goal. They are of
    what is left of the antecedent beside the goal's earlier ones, which `fitted` holds as
    orthonormal columns. The gain is products^2 / squares.
    """
    values, responses, structure = _dense(training), _responses(training), find_structure(training)
    holding = np.ones((len(antecedents), len(training)), bool)
    uses = np.zeros((len(antecedents), len(training.items)), bool)
    for at, ranges in enumerate(antecedents):
        for item, (least, most) in ranges.items():
            holding[at] &= (least <= values[:, item]) & (values[:, item] <= most)
            uses[at, item] = True
    regressors = holding.astype(np.float32) - holding.mean(axis=1, keepdims=True, dtype=np.float32)
    alone = regressors @ responses.astype(np.float32)
    products, squares = alone.copy(), np.tile((regressors**2).sum(axis=1), (alone.shape[1], 1)).T
    fitted = [np.empty((len(training), 0)) for _ in training.items]
    arrows, rules = Arrows(), list[tuple[dict, dict]]()
    while len(rules) < READ:
        gains = np.where(products * alone > 0, products**2 / (squares + RIDGE), 0)
        for goal in range(len(training.items)):
            barred = list(arrows.downstream(goal) | structure.linked_to(goal))
            gains[uses[:, barred].any(axis=1), goal] = 0
        best, goal = map(int, np.unravel_index(gains.argmax(), gains.shape))
        new = regressors[best] - fitted[goal] @ (regressors[best] @ fitted[goal])
        if gains[best, goal] <= 0 or not new.any():
            break
        new /= np.linalg.norm(new)
        fitted[goal] = np.column_stack([fitted[goal], new])
        on_new = regressors @ new.astype(np.float32)
        products[:, goal] -= on_new * (new @ responses[:, goal])
        squares[:, goal] -= on_new**2
        arrows.add(antecedents[best], goal)
        then = _consequent(values[:, goal], holding[best], rises=alone[best, goal] > 0)
        given = {training.labels[item]: ends for item, ends in antecedents[best].items()}
        rules.append((given, {training.labels[goal]: then}))
    return rules


def _consequent(values: np.ndarray, holding: np.ndarray, *, rises: bool) -> tuple[float, float]:
    """All that lies beyond the mean of the matching rows, so that it never holds the rule back."""
    mean = values[holding].mean()
    return (mean, np.inf) if rises else (-np.inf, mean)


def quantile_with_as_many(training: Transactions, terms: Terms) -> Terms:
    """`quantile`'s terms, with as many for each item as `terms` has."""
    counts, parts = np.maximum(np.bincount(terms.table["item"]), 2), []
    for count in np.unique(counts).tolist():
        quantile = fz.learn(training, "quantile", n_terms=count)
        parts.append(quantile.select(counts[quantile.table["item"]] == count))
    return Terms.join(parts)


def figures(training: Transactions, held_out: Transactions) -> dict[str, float]:
    """`explained` as printed, on one split."""
    ga = fz.learn(training)
    lists = {}
    if find_spec("sklearn"):
        lists["trees, greedy"] = greedy_rules(training, list(tree_nodes(training)))
    for name, terms in {"ga": ga, "quantile": quantile_with_as_many(training, ga)}.items():
        lists[f"{name}, greedy"] = greedy_rules(training, printed_ranges(training, terms))
        lists[f"{name}, findings"] = fz.discover(training, terms)
    return {name: fz.explained(rules, training, held_out) for name, rules in lists.items()}


def compare(tables: dict[str, Transactions]) -> pd.DataFrame:
    """A row for each table, with the means over its splits."""
    rows = {}
    for name, data in tables.items():
        numbers = number_columns(data)
        splits = [figures(*numbers.split(HOLDOUT, seed)) for seed in range(SPLITS)]
        rows[name] = pd.DataFrame(splits).mean()
    return pd.DataFrame(rows).T


def ratios(found: pd.DataFrame) -> pd.DataFrame:
    """`ga` over each rival, from the table that `compare` gives."""
    rows = {}
    for ours, rival in _RIVALS:
        if rival in found:
            by_table = found[ours] / found[rival]
            rows[f"{ours} / {rival}"] = {
                "of the means": found[ours].mean() / found[rival].mean(),
                "geometric mean": np.exp(np.log(by_table).mean()),
                "least": by_table.min(),
                "wins": (by_table > 1).sum(),
            }
    return pd.DataFrame.from_dict(rows, orient="index")


if __name__ == "__main__":
    if not find_spec("sklearn"):
        print("scikit-learn is not installed, so there are no trees.")
    found = compare({Path(path).stem: fz.read(path, layout="table") for path in sys.argv[1:]})
    print(pd.concat([found, found.mean().to_frame("mean").T]).round(3).to_string(), end="\n\n")
    print(ratios(found).round(3).to_string())
