"""Terms, itemsets and rules as Arrow tables, made without a Python object for any row."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from fuzzylib.core.algebra import HedgeAlgebra
from fuzzylib.core.rows import lengths_of, padded, renamed_in_order
from fuzzylib.core.terms import HISTORY, SHAPES, Terms
from fuzzylib.mining.itemsets import SLACK, Itemsets
from fuzzylib.output.wording import RuleWording, Wording
from fuzzylib.rules.ruleset import Rules

BATCH = 100_000
"""Long tables come in batches of so many rows, since their text is far larger than their arrays."""

Columns = dict[str, Callable[[], Any]]
"""A way to make each column, as an Arrow or a NumPy array."""
Lists = Callable[[Wording, list[str], np.ndarray], Any]
"""A way to make a column of lists; see `Wording.lists`."""


def terms_table(terms: Terms) -> pa.Table:
    table = terms.table

    def numbers(*names: str) -> dict[str, pa.Array]:
        return {name: pa.array(table[name], from_pandas=True) for name in names}

    return pa.table(
        {
            "item": pa.array(terms.labels).take(table["item"]),
            "term": pa.array(terms.names, pa.string()),
            **numbers("left", "peak", "right", "support", "kept"),
            "shape": pa.array(SHAPES).take(table["shape"]),
            **numbers("low", "high"),
            "code": pa.array(terms.items).take(table["item"]),
        }
    )


def history_table(terms: Terms) -> pa.Table:
    """The best chromosome of each generation, for each item that a GA searched."""
    lengths = [len(course) for course in terms.history.values()]
    history = np.concatenate([np.empty(0, HISTORY), *terms.history.values()])
    return pa.table(
        {
            "item": pa.array(terms.labels).take(
                np.repeat(list(terms.history), lengths).astype(int)
            ),
            "generation": np.concatenate([np.arange(length) for length in [0, *lengths]]),
            "fitness": history["fitness"],
            "suitability": history["suitability"],
            "large_terms": history["large_terms"].astype(int),
        }
    )


def listed_itemsets(itemsets: Itemsets) -> tuple[np.ndarray, np.ndarray]:
    """Padded rows of terms and their supports: by size, then from the highest support."""
    blocks, supports = [], []
    for level, support, listed in zip(
        itemsets.lattice.levels, itemsets.supports, itemsets.listed, strict=True
    ):
        order = np.flatnonzero(listed)[_falling(support[listed])]
        blocks.append(renamed_in_order(level.members.take(order, axis=0), itemsets.lattice.terms))
        supports.append(np.maximum(support[order], itemsets.settings.support))
    return padded(blocks), np.concatenate(supports)


def _falling(values: np.ndarray) -> np.ndarray:
    """A stable order from the highest. NumPy's own stable sort takes four times as long."""
    order = np.argsort(-values)
    ranks = np.cumsum(np.diff(values[order], prepend=np.inf) != 0)
    return np.sort(ranks << 32 | order) & 0xFFFFFFFF


def itemset_columns(
    wording: Wording, members: np.ndarray, supports: np.ndarray, lists: Lists = Wording.lists
) -> Columns:
    return {
        "itemset": lambda: wording.joined(members).arrow(),
        "size": lambda: lengths_of(members),
        "support": lambda: supports,
        "items": lambda: lists(wording, wording.items, members),
        "terms": lambda: lists(wording, wording.names, members),
    }


def itemset_tables(itemsets: Itemsets) -> Iterator[pa.Table]:
    members, supports = listed_itemsets(itemsets)
    wording = Wording(itemsets.database.terms, members)
    for batch in _batches(len(members)):
        yield _table(itemset_columns(wording, members[batch], supports[batch]))


def rule_columns(
    rules: Rules, algebra: HedgeAlgebra | None = None, lists: Lists = Wording.lists
) -> Columns:
    """With an algebra, support and confidence are also given in its words."""
    wording, measures = RuleWording(rules), rules.measures

    def of_antecedents(texts: list[str]) -> Any:
        return lists(wording, texts, wording.distinct).take(wording.which)

    return {
        "antecedent": wording.antecedents,
        "consequent": lambda: wording.of(wording.texts, rules.consequents),
        **{name: partial(measures.get, name) for name in measures},
        **{
            f"{name}_words": partial(in_words, measures[name], algebra)
            for name in ("support", "confidence")
            if algebra
        },
        "sentence": wording.sentences,
        "antecedent_items": lambda: of_antecedents(wording.items),
        "antecedent_terms": lambda: of_antecedents(wording.names),
        "consequent_item": lambda: wording.of(wording.items, rules.consequents),
        "consequent_term": lambda: wording.of(wording.names, rules.consequents),
    }


def rule_tables(rules: Rules, algebra: HedgeAlgebra | None = None) -> Iterator[pa.Table]:
    for batch in _batches(len(rules)):
        yield _table(rule_columns(rules[batch], algebra))


def _table(columns: Columns) -> pa.Table:
    return pa.table({name: pa.array(make(), from_pandas=True) for name, make in columns.items()})


def evidence_table(rules: Rules, evidence: dict[str, np.ndarray]) -> pa.Table:
    """The transactions that `rules.reuse.evidence` found, each beside its rule."""
    columns = rule_columns(rules[evidence["rule"]])
    sides = {name: columns[name]() for name in ("antecedent", "consequent")}
    return pa.table(
        sides | {name: pa.array(own) for name, own in evidence.items() if name != "rule"}
    )


def in_words(values: np.ndarray, algebra: HedgeAlgebra) -> pa.Array:
    """For each value, the highest term whose midpoint it reaches."""
    ladder = algebra.ladder()
    steps = np.searchsorted([word.value * SLACK for word in ladder], values, side="right")
    return pa.array([word.name for word in ladder]).take(np.maximum(steps - 1, 0))


def _batches(rows: int) -> list[slice]:
    """At least one, so that an empty table still has its header."""
    return [slice(first, first + BATCH) for first in range(0, max(rows, 1), BATCH)]
