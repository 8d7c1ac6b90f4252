"""The kernels that handle rows of terms and their texts, against plain Python."""

import io

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from helpers import AWKWARD, fuzzy, random_table
from hypothesis import given
from hypothesis import strategies as st

import fuzzylib as fz
from fuzzylib.core.rows import distinct_rows, grouped, renamed_in_order
from fuzzylib.output import tables


@given(st.integers(0, 999), st.integers(0, 3000), st.integers(1, 4))
def test_equal_rows_are_found(seed, count, width):
    rows = np.random.default_rng(seed).integers(-1, 9, (count, width), dtype=np.int32)
    firsts, which = distinct_rows(rows)
    assert list(map(tuple, rows[firsts])) == list(dict.fromkeys(map(tuple, rows)))
    assert (rows[firsts][which] == rows).all()


@given(st.lists(st.integers(0, 9), max_size=50))
def test_grouping_is_a_stable_sort(codes):
    order, starts = grouped(np.array(codes, int), 10)
    assert list(order) == sorted(range(len(codes)), key=codes.__getitem__)
    assert list(np.diff(starts)) == [codes.count(code) for code in range(10)]


@given(st.integers(0, 999))
def test_renamed_rows_come_in_order(seed):
    rng = np.random.default_rng(seed)
    rows, names = np.argsort(rng.random((20, 9)))[:, :5].astype(np.int32), rng.permutation(9)
    assert (renamed_in_order(rows, names) == np.sort(names[rows])).all()


@pytest.fixture(scope="module")
def itemsets():
    frame = random_table(0, 300, len(AWKWARD), 0.9, tied=False).set_axis(AWKWARD, axis=1)
    return fz.mine(fuzzy(frame), 0.01, max_length=4)


def test_a_frame_is_what_pandas_reads_from_the_parquet_file(itemsets):
    written = pa.concat_tables(tables.itemset_tables(itemsets)).to_pandas()
    pd.testing.assert_frame_equal(fz.to_frame(itemsets), written)
    rules = fz.find_rules(itemsets, 0)
    assert len(rules) > 10_000  # So many are listed on several threads.
    pd.testing.assert_frame_equal(rules, fz.find_rules(itemsets, 0, threads=1), check_exact=True)
    pd.testing.assert_frame_equal(rules[::9], pd.read_parquet(io.BytesIO(rules[::9].to_parquet())))


def test_a_list_that_rules_share_cannot_be_changed_for_all_of_them(itemsets):
    rules = fz.find_rules(itemsets, 0)
    with pytest.raises(ValueError, match="read-only"):
        rules.antecedent_items[0][0] = "other"
    rules.loc[0, "plain_support"] = -1
    assert (rules.select_dtypes(float).loc[0] == -1).sum() == 1
