"""Results as DataFrames."""

import numpy as np
import pandas as pd
import pyarrow as pa

from fuzzylib.api.checks import expect
from fuzzylib.common.compiled import in_parallel, usable_cores
from fuzzylib.core.algebra import HedgeAlgebra
from fuzzylib.core.rows import distinct_rows, grouped, lengths_of
from fuzzylib.core.terms import Terms
from fuzzylib.core.transactions import Transactions
from fuzzylib.mining.itemsets import Itemsets
from fuzzylib.output import tables
from fuzzylib.output.data_frames import data_frame
from fuzzylib.output.rule_texts import TermTexts
from fuzzylib.rules import definitions
from fuzzylib.rules.ruleset import Rules

_FEW_ROWS = 10_000


def to_frame(result: Transactions | Terms | Itemsets) -> pd.DataFrame:
    """Give transactions, terms or itemsets as a DataFrame.

    Parameters
    ----------
    result : Transactions, Terms or Itemsets
        What `read`, `learn` or `mine` returns.

    Returns
    -------
    DataFrame
        Transactions come wide for a table and long for baskets, and `read` takes the frame back
        as it is. Terms and itemsets have the columns of their Parquet files.

    Examples
    --------
    >>> fz.to_frame(fz.read([{"tea": 2, "jam": 1}, {"tea": 5}]))
      transaction item  quantity
    0           1  jam       1.0
    1           1  tea       2.0
    2           2  tea       5.0
    """
    if isinstance(result, Transactions):
        return data_frame(result)
    if isinstance(result, Terms):
        return tables.terms_table(result).to_pandas()
    expect(result, Itemsets, "read, learn or mine")
    members, supports = tables.listed_itemsets(result)
    wording = TermTexts(result.database.terms, members)
    columns = tables.itemset_columns(wording, members, supports, _arrays)
    return _frame(columns, len(members), usable_cores())


def rule_frame(rules: Rules, algebra: HedgeAlgebra | None, threads: int) -> pd.DataFrame:
    frame = _frame(tables.rule_columns(rules, algebra, _arrays), len(rules), threads)
    frame.attrs = {**definitions.metadata(rules)}
    return frame


def _frame(columns: tables.Columns, rows: int, threads: int) -> pd.DataFrame:
    def series(name: str) -> pd.Series:
        if isinstance(column := columns[name](), pa.Array):
            return column.to_pandas()
        return pd.Series(column, dtype=column.dtype, copy=False)

    made = in_parallel(series, columns, threads if rows > _FEW_ROWS else 1)
    return pd.DataFrame(dict(zip(columns, made, strict=True)), copy=False)


def _arrays(wording: TermTexts, texts: list[str], rows: np.ndarray) -> np.ndarray:
    """For each row of terms, an array of their texts, as pandas reads a list from Parquet.

    Making an object for a row is slow, so equal rows share one, which cannot be written to.
    """
    codes, names = pd.factorize(np.array(texts, object))
    if len(names) == 1:  # In plain baskets every term is Any, so rows differ only in length.
        each_length = np.tri(rows.shape[1] + 1, rows.shape[1], -1, np.int32) - 1
        return _views(names, each_length).take(lengths_of(rows))
    rows = wording.places(rows, codes)
    if len(names) < len(texts):
        firsts, which = distinct_rows(rows)
        return _views(names, rows.take(firsts, axis=0)).take(which)
    return _views(names, rows)


def _views(names: np.ndarray, rows: np.ndarray) -> np.ndarray:
    order, starts = grouped(lengths_of(rows), rows.shape[1] + 1)
    arrays = np.empty(len(rows), object)
    for length, chosen in enumerate(np.split(order, starts[1:-1])):
        block = names.take(rows.take(chosen, axis=0)[:, :length])
        block.flags.writeable = False
        arrays[chosen] = np.fromiter(block, object, len(chosen))
    return arrays
