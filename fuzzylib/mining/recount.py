"""Going back to the data for given rules: their counts, and the counts that chance would give.

An antecedent is a row of terms padded with -1.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from fuzzylib.common.compiled import in_parallel
from fuzzylib.common.progress import progress
from fuzzylib.core.database import FuzzyDatabase
from fuzzylib.core.membership import ONE
from fuzzylib.core.rows import any_member, distinct_rows, grouped, lengths_of, used_among
from fuzzylib.mining.counting import Counts, ItemsetCounter, split_evenly
from fuzzylib.mining.spread import term_spreads


class Chance(NamedTuple):
    """Each rule's count if its sides were independent: a sum of so many `trials` from 0 to 1,
    with this `mean` and at most this `variance`."""

    mean: np.ndarray
    variance: np.ndarray
    trials: np.ndarray


_STEPS_PER_PAIRING = 100
"""The work of setting the histograms of one rule's sides against each other."""


class _Batch(NamedTuple):
    """The rules `own`, whose antecedents are equally long. Prefix p, in the counter's numbers,
    is the antecedent of `own[offsets[p]:offsets[p + 1]]`."""

    own: np.ndarray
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
) -> Counts:
    """The count of each antecedent and of each whole rule."""
    counter, ranks = _counter(database, [antecedents, consequents], threads, whole=True)
    counts = np.zeros((2, len(consequents)), np.int64)
    for batch in _batches(counter, ranks, antecedents):
        count = counter.prepare(use_dense=batch.use_dense, product=product)
        parts = _in_parts(count, batch, ranks[consequents[batch.own]], threads)
        of_prefixes, of_rules = map(np.concatenate, zip(*parts, strict=True))
        counts[:, batch.own] = np.repeat(of_prefixes, np.diff(batch.offsets)), of_rules
    return counts[0], counts[1]


def by_chance(
    database: FuzzyDatabase,
    antecedents: np.ndarray,
    consequents: np.ndarray,
    before: np.ndarray,
    *,
    product: bool,
    threads: int,
) -> Chance:
    """`before` has the antecedents' counts, which under the product are all that is needed.

    So they are if either side is crisp, since the minimum is then the product.
    """
    trials, share = before / ONE, database.counts[consequents] / database.full_count
    found = np.array([trials * share, trials * share * (1 - share), trials])
    is_fuzzy = np.append(database.partial > 0, False) & (not product)
    fuzzy = np.flatnonzero(is_fuzzy.take(consequents) & any_member(antecedents, is_fuzzy))
    if len(fuzzy):
        antecedents, consequents = antecedents.take(fuzzy, axis=0), consequents.take(fuzzy)
        counter, ranks = _counter(database, [antecedents], threads, whole=False)
        used = np.bincount(consequents) > 0
        places, terms = (np.cumsum(used) - 1).take(consequents), np.flatnonzero(used)
        spreads = term_spreads(database.starts, database.degrees, terms, len(database))
        for batch in _batches(counter, ranks, antecedents):
            pair = counter.prepare_chance(spreads, use_dense=batch.use_dense)
            paired = batch._replace(steps=batch.steps + _STEPS_PER_PAIRING * len(batch.own))
            parts = _in_parts(pair, paired, places.take(batch.own), threads)
            found[:, fuzzy.take(batch.own)] = np.concatenate(parts).T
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
    firsts, which = distinct_rows(antecedents)
    distinct = antecedents.take(firsts, axis=0)
    lengths = lengths_of(distinct)
    distinct = np.sort(np.append(ranks, np.int32(len(ranks)))[distinct], axis=1)  # Padding is last.
    order = np.lexsort([*distinct.T[::-1], lengths])
    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    rules, starts = grouped(places.take(which), len(order))
    for length in np.unique(lengths):
        first, stop = np.searchsorted(lengths[order], [length, length + 1])
        prefixes = np.ascontiguousarray(distinct[order[first:stop], :length])
        own, offsets = rules[starts[first] : starts[stop]], starts[first : stop + 1] - starts[first]
        # An antecedent is in no more rows than its rarest term, and rarely in fewer than half.
        rows = counter.sizes[prefixes[:, 0]].sum() / min(length, 2)
        work = 2 * rows, len(own)
        use_dense, steps = counter.prefers_dense(*work), counter.steps(*work)
        yield _Batch(own, prefixes, offsets, use_dense, steps)


def _in_parts(work: Callable, batch: _Batch, extensions: np.ndarray, threads: int) -> list:
    def of_part(part: slice) -> object:
        own = batch.offsets[part.start : part.stop + 1]
        return work(batch.prefixes[part], own - own[0], extensions[own[0] : own[-1]])

    parts = split_evenly(np.diff(batch.offsets), threads, batch.steps)
    return list(progress(in_parallel(of_part, parts, threads), len(parts), "measuring rules"))
