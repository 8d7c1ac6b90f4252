"""A basket's own columns, such as its country, as nominal items beside what was bought."""

from bisect import bisect
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from fuzzylib.common.names import fold
from fuzzylib.core.transactions import Transactions
from fuzzylib.errors import FuzzyRulesError
from fuzzylib.reading.grouping import Key
from fuzzylib.reading.sheet import Sheet
from fuzzylib.reading.spelling import Coded, encode
from fuzzylib.settings.source import Source

MOST_CONFLICTS = 0.05
"""A long order may run past midnight, but a column that differs more often belongs to the lines."""


def read_context(sheet: Sheet, key: Key, source: Source) -> dict[str, Coded]:
    """Each transaction's value in each column of `context`, from whichever lines give one."""
    context = {}
    for column in {sheet.find(name, "context") for name in source.context}:
        coded = encode(sheet.columns[column], source.missing)
        lines = np.flatnonzero((coded.codes >= 0) & (key.rows >= 0))
        codes = np.full(len(key.ids), -1, np.int32)
        codes[key.rows[lines[::-1]]] = coded.codes[lines[::-1]]
        differing = lines[codes[key.rows[lines]] != coded.codes[lines]]
        conflicts = np.unique(key.rows[differing])
        if len(conflicts) > MOST_CONFLICTS * len(key.ids):
            name = key.ids[key.rows[differing[0]]]
            problem = f"transaction '{name}' has a second value, and `context` needs one for each"
            raise sheet.fault(differing[0], column, problem)
        codes[conflicts] = -1
        sheet.cleaning["context_in_conflict"] += len(conflicts)
        context[sheet.names[column]] = coded._replace(codes=codes)
    return context


def with_context(data: Transactions, context: Mapping[str, Coded], origin: str) -> Transactions:
    """Each column takes its alphabetical place among the items."""
    for name in sorted(context, key=fold):
        if fold(name) in map(fold, [*data.items, *data.labels]):
            problem = f"'{name}' is both an item and a column of `context`; `exclude` the item"
            raise FuzzyRulesError(f"{origin}: {problem}")
        codes, item = context[name].codes, bisect(data.items, fold(name), key=fold)
        rows = np.argsort(codes, kind="stable")[(codes < 0).sum() :]
        used, values = np.unique(codes[rows], return_inverse=True)
        data = replace(
            data,
            items=[*data.items[:item], name, *data.items[item:]],
            labels=[*data.labels[:item], name, *data.labels[item:]],
            starts=np.append(data.starts[: item + 1], data.starts[item:] + len(rows)),
            rows=np.insert(data.rows, data.starts[item], rows),
            values=np.insert(data.values, data.starts[item], values),
            categories=data.categories | {item: context[name].names.take(used).to_pylist()},
        )
    return data
