"""Goods that are in exactly the same baskets, as a bottle and its deposit are."""

from collections import defaultdict

import numpy as np

from fuzzylib.core.disclosure import FEWEST_ROWS
from fuzzylib.core.transactions import Transactions
from fuzzylib.profiling.chance import is_beyond_chance, log_choices
from fuzzylib.profiling.notes import Fact, Notes
from fuzzylib.profiling.phrases import names
from fuzzylib.profiling.same_rows import KIND

_MOST_SENTENCES = 5


def note_bundles(data: Transactions, notes: Notes) -> None:
    goods = data.numeric_items()
    goods = goods[data.frequencies[goods] >= FEWEST_ROWS]
    bundles = [
        bundle
        for bundle in _in_same_baskets(data, goods)
        if is_beyond_chance(_evidence(data, bundle), len(goods) ** 2 / 2)
    ]
    bundles.sort(key=lambda bundle: -data.frequencies[bundle[0]])
    for kept, *others in bundles:
        notes.merge(kept, others)
    told = bundles if len(bundles) <= _MOST_SENTENCES else bundles[: _MOST_SENTENCES - 1]
    for bundle in told:
        baskets = f"{data.frequencies[bundle[0]]:,} {'rows' if data.is_survey else 'baskets'}"
        sentence = f"{names(data, bundle, 'items')} are in exactly the same {baskets}."
        notes.facts.append(Fact(KIND, bundle, sentence))
    if rest := bundles[len(told) :]:
        sentence = f"{len(rest):,} more sets of items only ever occur together."
        notes.facts.append(Fact(KIND, [item for bundle in rest for item in bundle], sentence))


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
