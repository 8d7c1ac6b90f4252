"""The parts that the sentences about structure share."""

import re
from collections.abc import Sequence

from fuzzylib.common.names import enumerated, fold, printable
from fuzzylib.core.transactions import Transactions

_LONGEST_NAME, _MOST_BARE_WORDS = 60, 4
_MOST_LISTED, _LONGEST_LIST = 6, 130
"""A list of columns is cut at so many names, or so many characters."""


def shortened(text: str) -> str:
    text = printable(text)
    return text if len(text) <= _LONGEST_NAME else f"{text[: _LONGEST_NAME - 1].rstrip()}…"


def name(data: Transactions, item: int) -> str:
    """A name that reads like a sentence, as a survey's question does, is put in quotes."""
    label = shortened(data.labels[item])
    return f"“{label}”" if len(label.split()) > _MOST_BARE_WORDS or "," in label else label


def names(data: Transactions, items: Sequence[int], noun: str = "columns") -> str:
    """Such as "a, b and c", or "a, b and 12 more columns"."""
    listed = [name(data, item) for item in items[:_MOST_LISTED]]
    while len(listed) > 1 and sum(map(len, listed)) > _LONGEST_LIST:
        listed.pop()
    rest = items[len(listed) :]
    if rest:
        listed.append(name(data, rest[0]) if len(rest) == 1 else f"{len(rest):,} more {noun}")
    return enumerated(listed)


def number(value: float) -> str:
    """A year gets no thousands separator."""
    value = float(f"{value:.6g}") if value % 1 else value
    return f"{value:{',' if abs(value) >= 10_000 else ''}.15g}"


def words(label: str) -> list[str]:
    """Those of a column's name, which may be written as AgeGroup or age_group."""
    return re.findall(r"[^\W\d_]+", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label)))
