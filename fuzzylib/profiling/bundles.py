"""Goods that are in exactly the same baskets, as a bottle and its deposit are."""

from collections import defaultdict

import numpy as np

from fuzzylib.core.disclosure import FEWEST_ROWS
from fuzzylib.core.transactions import Transactions
from fuzzylib.profiling.chance import is_beyond_chance, log_choices
from fuzzylib.profiling.notes import Fact, Notes
from fuzzylib.profiling.phrases import names
from fuzzylib.profiling.same_rows import KIND

_FEWEST_BASKETS = 20
"""Goods that were sold less often may well have been bought together by chance, or by one buyer."""


def note_bundles(data: Transactions, notes: Notes) -> None:
    goods, fewest = data.numeric_items(), FEWEST_ROWS if data.is_survey else _FEWEST_BASKETS
    counts = data.frequencies[goods]
    goods = goods[(counts >= fewest) & (len(data) - counts >= FEWEST_ROWS)]
    bundles = [
        bundle
        for bundle in _in_same_baskets(data, goods)
        if is_beyond_chance(_evidence(data, bundle), len(goods) ** 2 / 2)
    ]
    for bundle in sorted(bundles, key=lambda bundle: -data.frequencies[bundle[0]]):
        notes.merge(bundle[0], bundle[1:])
        baskets = f"{data.frequencies[bundle[0]]:,} {'rows' if data.is_survey else 'baskets'}"
        sentence = f"{names(data, bundle, 'items')} are in exactly the same {baskets}."
        notes.facts.append(Fact(KIND, bundle, sentence))


def _in_same_baskets(data: Transactions, goods: np.ndarray) -> list[list[int]]:
    """Each basket gets a random 64-bit number. Goods with the same sum have the same baskets."""
    numbers = np.random.default_rng(0).integers(2**64, size=len(data), dtype=np.uint64)
    with_sum = defaultdict(list)
    for item in goods.tolist():
        with_sum[int(numbers.take(data.rows_of(item)).sum())].append(item)
    return [items for items in with_sum.values() if len(items) > 1]


def _evidence(data: Transactions, bundle: list[int]) -> float:
    """Against a second item's falling into just the baskets of the first. A basket of ten times
    the usual size is ten times as likely to get it."""
    rows = data.rows_of(bundle[0])
    usual_size = 1 + (len(data.rows) - len(rows) * len(bundle)) / len(data)
    sizes = 1 + np.sort(data.lengths[rows]) - len(bundle)
    return log_choices(len(data), len(rows)) - max(float(np.log(sizes / usual_size).sum()), 0)
