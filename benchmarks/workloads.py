"""The data that is timed."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

import fuzzylib as fz
from fuzzylib.core.database import FuzzyDatabase
from fuzzylib.core.transactions import Transactions

RETAIL: dict[str, Any] = {"transaction": "InvoiceNo", "item": "StockCode", "quantity": "Quantity"}


def book(rows: int = 10_000) -> Transactions:
    return fz.read(simulate={"transactions": rows, "items": 64})


def uniform_table(rows: int, columns: int) -> pd.DataFrame:
    values = np.random.default_rng(0).random((rows, columns))
    return pd.DataFrame(values, columns=[f"x{column:03}" for column in range(columns)])


def shop_lines(lines: int, items: int, basket: int = 10, seed: int = 0) -> pd.DataFrame:
    """Items are as unequal as in real shops, and a third follow the item before them."""
    rng = np.random.default_rng(seed)
    popularity = 1 / (np.arange(items) + 30)
    item = rng.choice(items, lines, p=popularity / popularity.sum())
    quantity = rng.choice([1, 1, 1, 2, 2, 3, 4, 6, 12, 24], lines)
    follows = np.flatnonzero(rng.random(lines - 1) < 1 / 3)
    item[follows + 1], quantity[follows + 1] = item[follows] ^ 1, quantity[follows]
    transaction = np.sort(rng.integers(0, lines // basket, lines))
    return pd.DataFrame({"transaction": transaction, "item": item, "quantity": quantity})


def large_shop(path: Path, millions: int) -> Path:
    """`shop_lines` of 50,000 items as one CSV file, or as a folder of Parquet files."""
    for part in range(millions // 5):
        lines = shop_lines(5 * 10**6, 50_000, seed=part)
        lines["transaction"] += part * 10**6
        if path.suffix == ".csv":
            with path.open("ab") as file:
                options = pyarrow.csv.WriteOptions(include_header=not part)
                pyarrow.csv.write_csv(pa.table(lines), file, options)
        else:
            path.mkdir(exist_ok=True)
            lines.to_parquet(path / f"part-{part}.parquet")
    return path


def as_lists(data: Transactions) -> list[list[str]]:
    """Each transaction's items. A nominal one is named together with its category."""
    baskets: list[list[str]] = [[] for _ in range(len(data))]
    for item, name in enumerate(data.items):
        names = [f"{name}:{category}" for category in data.categories.get(item, ())]
        for row, value in zip(data.rows_of(item).tolist(), data.values_of(item), strict=True):
            baskets[row].append(names[int(value)] if names else name)
    return baskets


def retail_config(retail: Path) -> dict[str, Any]:
    source = {"path": str(retail), "label": "Description", **RETAIL}
    return {"min_support": 0.005, "datasets": {"retail": source}}


def with_peaks(data: Transactions, peaks: list[float]) -> FuzzyDatabase:
    return fz.fuzzify(data, fz.learn(data, "fixed", peaks=peaks))


def sparse(retail: Path, peaks: tuple[float, ...] = (1, 6, 24)) -> FuzzyDatabase:
    return with_peaks(fz.read(retail, **RETAIL), list(peaks))


def dense() -> Iterator[tuple[str, FuzzyDatabase]]:
    """The first is the workload that the kernels were tuned on."""
    data = fz.read(uniform_table(200_000, 15), layout="table")
    yield "200,000 x 15, uniform", with_peaks(data, [0, 0.5, 1])
    rng = np.random.default_rng(1)
    others = {
        "50,000 x 22, correlated normal": rng.normal(size=(50_000, 22))
        + rng.normal(size=(50_000, 1)),
        "1,000,000 x 10, log-normal": rng.lognormal(size=(1_000_000, 10)),
    }
    for name, values in others.items():
        data = fz.read(pd.DataFrame(values).add_prefix("x"), layout="table")
        yield name, fz.fuzzify(data, fz.learn(data, "quantile"))
