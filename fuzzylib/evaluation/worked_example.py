"""The intermediate steps of a run that is small enough to follow by hand."""

from dataclasses import replace

import numpy as np

from fuzzylib.common.names import AND
from fuzzylib.core.degrees import ONE
from fuzzylib.evaluation.results import Row
from fuzzylib.mining.fptree import build_tree
from fuzzylib.mining.itemsets import Itemsets, mine, term_supports
from fuzzylib.mining.sparse import transpose

SMALL = 12
"""The most transactions, and the most items, of a worked example."""
_MOST_ROWS, _MOST_NODES = 60, 30
"""A longer table of itemsets or a larger tree is left out."""


def _is_small(itemsets: Itemsets) -> bool:
    return max(len(itemsets.database), len(itemsets.database.terms.items)) <= SMALL


def hedge_steps(itemsets: Itemsets) -> dict[str, list[Row]]:
    """The hedge paper's tables: importance, term counts, the kept terms, and itemsets."""
    if itemsets.settings.terms != "hedge" or not _is_small(itemsets):
        return {}
    database, terms = itemsets.database, itemsets.database.terms
    texts = list(map(terms.text_of, range(len(terms))))
    supports = term_supports(database, itemsets.importance)
    return {
        "importance": [
            {"item": label, "left": left, "right": right, "weight": (left + right) / 2}
            for label, (left, right) in zip(terms.labels, itemsets.importance, strict=True)
        ],
        "term-counts": [
            {"term": texts[t], "count": row["support"] * len(database), "kept": bool(row["kept"])}
            for t, row in enumerate(terms.table)
            if row["support"]
        ],
        "item-supports": [
            {"term": texts[t], "support": supports[t], "frequent": t in itemsets.lattice.terms}
            for t in np.flatnonzero(database.counts)
        ],
        "fuzzy-transactions": [
            {
                "transaction": name,
                **{texts[t]: database.column(t)[row] for t in itemsets.lattice.terms[::-1]},
            }
            for row, name in enumerate(database.ids)
        ],
        "itemset-supports": _all_combinations(itemsets, texts),
    }


def _all_combinations(itemsets: Itemsets, texts: list[str]) -> list[Row]:
    """Every itemset of the frequent terms that occurs at all, as the paper lists them."""
    database, settings = itemsets.database, itemsets.settings
    frequent = np.isin(np.arange(len(texts)), itemsets.lattice.terms[itemsets.frequent[0]])
    only_frequent = replace(database, counts=np.where(frequent, database.counts, 0))
    everything = settings.model_copy(update={"min_support": 1e-9, "max_itemsets": 10**6})
    found = mine(only_frequent, everything, itemsets.importance)
    levels = zip(found.lattice.levels, found.weights, found.supports, strict=True)
    rows = [
        {
            "itemset": AND.join(texts[term] for term in sorted(found.lattice.terms[members])),
            "count": count / ONE,
            "weight": weight,
            "support": support,
            "frequent": bool(round(support, 12) >= settings.support),
        }
        for level, weights, supports in list(levels)[1:]
        for members, count, weight, support in zip(
            level.members, level.counts, weights, supports, strict=True
        )
    ]
    return rows if len(rows) <= _MOST_ROWS else []


def fp_tree(itemsets: Itemsets) -> dict[tuple[tuple[int, float], ...], int]:
    """Each node of the tree that FP-growth builds, as its path from the root, with its count."""
    db, terms = itemsets.database, itemsets.lattice.terms
    if itemsets.settings.miner != "fpgrowth" or not _is_small(itemsets):
        return {}
    entries, paths = transpose(db.starts, db.rows, db.degrees, terms, len(db))
    tree = build_tree(entries, paths, len(terms), False)
    steps = list(zip(terms[entries.terms].tolist(), (entries.degrees / ONE).tolist(), strict=True))
    nodes = {tuple(steps[p["first"] - 1 : p["stop"]][::-1]): int(p["weight"]) for p in tree.paths}
    return nodes if len(nodes) <= _MOST_NODES else {}
