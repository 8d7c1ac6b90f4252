"""Rows that are copies of one record."""

from fuzzylib.core.transactions import Transactions


def with_repeats(data: Transactions) -> Transactions:
    return data
