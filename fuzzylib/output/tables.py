"""Terms, itemsets, rules and findings as Arrow tables. Long ones need no Python object for a
row."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from fuzzylib.core.algebra import HedgeAlgebra
from fuzzylib.core.ids import Ids
from fuzzylib.core.membership import points_of, rare_columns, shape_names
from fuzzylib.core.rows import lengths_of, padded, renamed_in_order
from fuzzylib.core.terms import HISTORY, Terms
from fuzzylib.mining.itemsets import SLACK, Itemsets
from fuzzylib.output.finding_sentences import sentences
from fuzzylib.output.rule_texts import RuleTexts, TermTexts
from fuzzylib.output.wording import values_text
from fuzzylib.rules import definitions
from fuzzylib.rules.predict import track_record
from fuzzylib.rules.ruleset import Rules

BATCH = 100_000
"""Long tables come in batches of so many rows, since their text is far larger than their arrays."""

Columns = dict[str, Callable[[], Any]]
"""A way to make each column, as an Arrow or a NumPy array."""
Lists = Callable[[TermTexts, list[str], np.ndarray], Any]
"""A way to make a column of lists; see `TermTexts.lists`."""


def terms_table(terms: Terms) -> pa.Table:
    table = terms.table

    def numbers(*names: str) -> dict[str, pa.Array]:
        return {name: pa.array(table[name], from_pandas=True) for name in names}

    return pa.table(
        {
            "item": pa.array(terms.labels).take(table["item"]),
            "term": pa.array(terms.names, pa.string()),
            **numbers("left", "peak", "right", "support", "kept"),
            "shape": pa.array(shape_names(table), pa.string()),
            **numbers("low", "high"),
            "code": pa.array(terms.items).take(table["item"]),
            **{
                name: pa.array(cells, from_pandas=True)
                for name, cells in rare_columns(table).items()
            },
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
    """A stable order from the highest. NumPy's stable sort takes four times as long."""
    order = np.argsort(-values)
    ranks = np.cumsum(np.diff(values[order], prepend=np.inf) != 0)
    return np.sort(ranks << 32 | order) & 0xFFFFFFFF


def itemset_columns(
    wording: TermTexts, members: np.ndarray, supports: np.ndarray, lists: Lists = TermTexts.lists
) -> Columns:
    return {
        "itemset": lambda: wording.joined(wording.texts, members),
        "size": lambda: lengths_of(members),
        "support": lambda: supports,
        "items": lambda: lists(wording, wording.items, members),
        "terms": lambda: lists(wording, wording.names, members),
    }


def itemset_tables(itemsets: Itemsets) -> Iterator[pa.Table]:
    members, supports = listed_itemsets(itemsets)
    wording = TermTexts(itemsets.database.terms, members)
    for batch in _batches(len(members)):
        yield _table(itemset_columns(wording, members[batch], supports[batch]))


def rule_columns(
    rules: Rules, algebra: HedgeAlgebra | None = None, lists: Lists = TermTexts.lists
) -> Columns:
    """Of any rule set. With an algebra, support and confidence are also given in its words."""
    texts, measures = RuleTexts(rules), rules.measures

    def of_antecedents(of_terms: list[str]) -> Any:
        return lists(texts, of_terms, texts.distinct).take(texts.which)

    columns: Columns = {
        "antecedent": texts.antecedents,
        "consequent": lambda: texts.of(texts.texts, rules.consequents),
        **{name: partial(measures.get, name) for name in measures},
        **{
            f"{name}_words": partial(in_words, measures[name], algebra)
            for name in ("support", "confidence")
            if algebra
        },
        "sentence": texts.sentences,
        "antecedent_items": lambda: of_antecedents(texts.items),
        "antecedent_terms": lambda: of_antecedents(texts.names),
        "consequent_item": lambda: texts.of(texts.items, rules.consequents),
        "consequent_term": lambda: texts.of(texts.names, rules.consequents),
    }
    if rules.are_findings:  # People read these, so the sentence comes first.
        columns["sentence"] = lambda: pa.array(sentences(rules), pa.large_string())
        columns = {name: columns[name] for name in ("group", "sentence")} | columns
        columns |= _corner_columns(rules)
    if len(rules) <= definitions.MOST_DEFINED:
        columns["definition"] = texts.definitions
    return columns


def _corner_columns(rules: Rules) -> Columns:
    points, kind = list(map(points_of, rules.terms.table)), pa.list_(pa.float64())
    of_antecedents = [[points[term] for term in row if term >= 0] for row in rules.antecedents]
    return {
        "antecedent_corners": lambda: pa.array(of_antecedents, pa.list_(kind)),
        "consequent_corners": lambda: pa.array([points[term] for term in rules.consequents], kind),
    }


def rule_table(rules: Rules) -> pa.Table:
    """Of a short list, such as findings."""
    return _table(rule_columns(rules))


def rule_tables(rules: Rules, algebra: HedgeAlgebra | None = None) -> Iterator[pa.Table]:
    attrs = definitions.metadata(rules)
    for batch in _batches(len(rules)):
        columns = rule_columns(rules[batch], algebra)
        if not attrs:
            yield _table(columns)
            continue
        columns.pop("definition", None)
        # Under this key, pandas reads metadata back as the frame's `attrs`.
        yield _table(columns).replace_schema_metadata({"PANDAS_ATTRS": json.dumps(attrs)})


def _table(columns: Columns) -> pa.Table:
    return pa.table({name: pa.array(make(), from_pandas=True) for name, make in columns.items()})


def evidence_table(rules: Rules, evidence: dict[str, np.ndarray]) -> pa.Table:
    """The transactions that `rules.reuse.evidence` found, each beside its rule."""
    texts = RuleTexts(rules[evidence["rule"]])
    sides = {
        "antecedent": texts.antecedents(),
        "consequent": texts.of(texts.texts, texts.consequents),
    }
    found = {name: pa.array(cells) for name, cells in evidence.items() if name != "rule"}
    return pa.table(sides | found)


def predictions_table(
    rules: Rules, said: pa.Array | None, ids: Ids, rows: np.ndarray, speaking: np.ndarray
) -> pa.Table:
    """What `rules.predict` gave. `said` has the rules' sentences, if they were saved with any."""
    terms, consequents = rules.terms, rules.consequents[speaking]

    def of_consequents(text: Callable[[int], str]) -> pa.Array:
        return pa.array(list(map(text, range(len(terms)))), pa.string()).take(consequents)

    said = RuleTexts(rules).sentences() if said is None else said
    record = track_record(rules)
    return pa.table(
        {
            "transaction": ids.names.take(rows).cast(pa.string()),
            "item": of_consequents(terms.label_of),
            "term": of_consequents(terms.name_of),
            "value": of_consequents(partial(values_text, terms)),
            **{name: pa.array(record[name][speaking], from_pandas=True) for name in record},
            "finding": speaking,
            "sentence": said.take(speaking).cast(pa.string()),
        }
    )


def in_words(values: np.ndarray, algebra: HedgeAlgebra) -> pa.Array:
    """For each value, the highest term whose midpoint it reaches."""
    ladder = algebra.ladder()
    steps = np.searchsorted([word.value * SLACK for word in ladder], values, side="right")
    return pa.array([word.name for word in ladder]).take(np.maximum(steps - 1, 0))


def _batches(rows: int) -> list[slice]:
    """At least one, so that an empty table still has its header."""
    return [slice(first, first + BATCH) for first in range(0, max(rows, 1), BATCH)]
