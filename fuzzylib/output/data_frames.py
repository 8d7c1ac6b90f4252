"""`Transactions` as a DataFrame that `read` takes back: wide for a table, and long for baskets."""

from typing import Any

import numpy as np
import pandas as pd

from fuzzylib.core.transactions import Transactions

READ_WITH = "fuzzyrules.read"
"""The key in the frame's `attrs` for the keys with which to read it."""


def data_frame(data: Transactions) -> pd.DataFrame:
    frame, keys = _long(data) if data.quantities else _wide(data)
    frame.attrs[READ_WITH] = keys
    return frame


def keys_of(frame: pd.DataFrame) -> dict[str, Any]:
    """The keys that `data_frame` left with a frame, as far as their columns are still there."""
    keys = dict(frame.attrs.get(READ_WITH, {}))
    if keys.get("layout") == "baskets" and not {"transaction", "item"} <= set(frame.columns):
        return {}
    for key in keys.keys() & {"context", "nominal"}:
        keys[key] = [name for name in keys[key] if name in frame.columns]
    if keys.get("label") not in frame.columns:
        keys.pop("label", None)
    return keys


def _wide(data: Transactions) -> tuple[pd.DataFrame, dict[str, Any]]:
    columns = {label: _column(data, item) for item, label in enumerate(data.labels)}
    frame = pd.DataFrame(columns, pd.Index(list(data.ids), name="transaction"))
    return frame, {"layout": "table", "nominal": [data.labels[item] for item in data.categories]}


def _long(data: Transactions) -> tuple[pd.DataFrame, dict[str, Any]]:
    """A line for each basket and item. An empty basket has one line, with no item."""
    items = np.repeat(np.arange(len(data.items)), data.frequencies)
    of_goods = ~np.isin(items, list(data.categories))
    rows, items, quantities = data.rows[of_goods], items[of_goods], data.values[of_goods]
    empty = np.setdiff1d(np.arange(len(data)), rows)
    rows, items = np.append(rows, empty), np.append(items, np.full(len(empty), -1))
    order = np.lexsort([items, rows])
    rows, items = rows[order], items[order]

    def texts(names: list[str]) -> pd.Series:
        return pd.Series(np.array([*names, None], object)[items])

    columns = {"transaction": data.ids.names.take(rows).to_pandas(), "item": texts(data.items)}
    columns["quantity"] = np.append(quantities, np.full(len(empty), np.nan))[order]
    context = [data.labels[item] for item in data.categories]
    keys: dict[str, Any] = {"layout": "baskets", "context": context}
    if data.labels != data.items:
        columns["label"], keys["label"] = texts(data.labels), "label"
    columns |= {data.labels[item]: _column(data, item)[rows] for item in data.categories}
    return pd.DataFrame(columns), keys


def _column(data: Transactions, item: int) -> Any:
    """An item's value in each transaction, as numbers or as categories."""
    values = np.full(len(data), np.nan)
    values[data.rows_of(item)] = data.values_of(item)
    if item not in data.categories:
        return values
    return pd.Categorical.from_codes(
        np.nan_to_num(values, nan=-1).astype(int), data.categories[item]
    )


def with_every_basket(data: Transactions, frame: pd.DataFrame) -> Transactions:
    """The baskets of a long frame in its order, with the empty ones that reading has dropped."""
    names = pd.unique(frame["transaction"].astype(str))
    is_empty = np.isin(names, frame["transaction"][frame["item"].isna()].astype(str))
    return data.rearranged(list(names[is_empty | np.isin(names, list(data.ids))]))
