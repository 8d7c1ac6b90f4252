"""Going back to the data for given rules: their counts, and the counts that chance would give.

An antecedent is a row of terms padded with -1.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from fuzzylib.common.compiled import in_parallel
from fuzzylib.common.progress import progress
from fuzzylib.core.database import FuzzyDatabase
from fuzzylib.core.degrees import ONE
from fuzzylib.core.rows import any_member, distinct_rows, grouped, lengths_of, used_among
from fuzzylib.mining.chance import term_distributions
from fuzzylib.mining.counting import ItemsetCounter, split_evenly


class Chance(NamedTuple):
    """What each rule's count would be if its sides were independent.

    It is a sum of `trials` numbers, each from 0 to 1. The sum has this `mean`, and at most this
    `variance`.
    """

    mean: np.ndarray
    variance: np.ndarray
    trials: np.ndarray


_STEPS_PER_PAIRING = 100
"""The work of combining the histograms of one rule's two sides, in the steps of counting.py."""


class _Batch(NamedTuple):
    """The indices of some `rules` whose antecedents are equally long.

    `prefixes[p]` is the antecedent of `rules[offsets[p]:offsets[p + 1]]`, in the counter's numbers
    for the terms.
    """

    rules: np.ndarray
    prefixes: np.ndarray
    offsets: np.ndarray
    use_dense: bool
    steps: float


def count_rules(
    database: FuzzyDatabase,
    antecedents: np.ndarray,
    consequents: np.ndarray,
    *,
    product: bool,
    threads: int,
) -> tuple[np.ndarray, np.ndarray]:
    """The count of each antecedent and of each whole rule."""
    counter, ranks = _counter(database, [antecedents, consequents], threads, whole=True)
    counts = np.zeros((2, len(consequents)), np.int64)
    for batch in _batches(counter, ranks, antecedents):
        count = counter.prepare(use_dense=batch.use_dense, product=product)
        parts = _in_parts(count, batch, ranks[consequents[batch.rules]], threads)
        of_prefixes, of_rules = map(np.concatenate, zip(*parts, strict=True))
        counts[:, batch.rules] = np.repeat(of_prefixes, np.diff(batch.offsets)), of_rules
    return counts[0], counts[1]


def by_chance(
    database: FuzzyDatabase,
    antecedents: np.ndarray,
    consequents: np.ndarray,
    antecedent_counts: np.ndarray,
    *,
    product: bool,
    threads: int,
) -> Chance:
    """The count that each rule X -> Y would have if X and Y were independent.

    Under the product, its mean is count(X) * support(Y). The same holds if either side is crisp,
    since the minimum is then the product. Only the other rules need the histograms of chance.py.
    """
    trials, share = antecedent_counts / ONE, database.counts[consequents] / database.full_count
    found = np.array([trials * share, trials * share * (1 - share), trials])
    # The appended place is the one that the padding, -1, looks up.
    is_fuzzy = np.append(database.partial > 0, False) & (not product)
    fuzzy = np.flatnonzero(is_fuzzy.take(consequents) & any_member(antecedents, is_fuzzy))
    if len(fuzzy):
        antecedents, consequents = antecedents.take(fuzzy, axis=0), consequents.take(fuzzy)
        counter, ranks = _counter(database, [antecedents], threads, whole=False)
        used = np.bincount(consequents) > 0
        places, terms = (np.cumsum(used) - 1).take(consequents), np.flatnonzero(used)
        distributions = term_distributions(database.starts, database.degrees, terms, len(database))
        for batch in _batches(counter, ranks, antecedents):
            pair = counter.prepare_chance(distributions, use_dense=batch.use_dense)
            paired = batch._replace(steps=batch.steps + _STEPS_PER_PAIRING * len(batch.rules))
            parts = _in_parts(pair, paired, places.take(batch.rules), threads)
            found[:, fuzzy.take(batch.rules)] = np.concatenate(parts).T
    return Chance(*found)


def _counter(
    database: FuzzyDatabase, used: list[np.ndarray], threads: int, *, whole: bool
) -> tuple[ItemsetCounter, np.ndarray]:
    """A counter of the terms that are used, rarest first, and its number for each term."""
    terms = used_among(len(database.terms), *used)
    terms = terms[np.argsort(database.counts[terms], kind="stable")]
    ranks = np.zeros(len(database.terms), np.int32)
    ranks[terms] = np.arange(len(terms))
    return ItemsetCounter(database, terms, threads, whole=whole), ranks


def _batches(
    counter: ItemsetCounter, ranks: np.ndarray, antecedents: np.ndarray
) -> Iterator[_Batch]:
    """The rules, grouped by the length of their antecedents and then by antecedent."""
    firsts, which = distinct_rows(antecedents)
    distinct = antecedents.take(firsts, axis=0)
    lengths = lengths_of(distinct)
    # The padding gets a rank above every term's, so that sorting leaves it last.
    distinct = np.sort(np.append(ranks, np.int32(len(ranks)))[distinct], axis=1)
    order = np.lexsort([*distinct.T[::-1], lengths])
    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    by_antecedent, starts = grouped(places.take(which), len(order))
    for length in np.unique(lengths):
        first, stop = np.searchsorted(lengths[order], [length, length + 1])
        prefixes = np.ascontiguousarray(distinct[order[first:stop], :length])
        rules = by_antecedent[starts[first] : starts[stop]]
        offsets = starts[first : stop + 1] - starts[first]
        # An antecedent is in no more rows than its rarest term, and rarely in fewer than half.
        rows = counter.sizes[prefixes[:, 0]].sum() / min(length, 2)
        work = 2 * rows, len(rules)
        use_dense, steps = counter.prefers_dense(*work), counter.steps(*work)
        yield _Batch(rules, prefixes, offsets, use_dense, steps)


def _in_parts(work: Callable, batch: _Batch, extensions: np.ndarray, threads: int) -> list:
    def of_part(part: slice) -> object:
        offsets = batch.offsets[part.start : part.stop + 1]
        first, stop = offsets[0], offsets[-1]
        return work(batch.prefixes[part], offsets - first, extensions[first:stop])

    parts = split_evenly(np.diff(batch.offsets), threads, batch.steps)
    return list(progress(in_parallel(of_part, parts, threads), len(parts), "measuring rules"))
