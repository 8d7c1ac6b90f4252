"""One column determines another, as each State has one Region: a functional dependency.

Its errors are the rows that would have to go for it to hold exactly. They are set against the
errors of always guessing the commonest value, as in Goodman and Kruskal's lambda.
"""

import math

import numpy as np

from fuzzylib.core.disclosure import FEWEST_ROWS
from fuzzylib.profiling.cells import LEAST_COVERED, Cells, where_known
from fuzzylib.profiling.chance import is_beyond_chance, log_arrangements, log_choices
from fuzzylib.profiling.notes import Fact, Notes, reached
from fuzzylib.profiling.phrases import name, names

KIND = "determines"
TYPOS = 0.005
"""The share of the errors of guessing that may remain."""
_NAMESAKES, _MANY_CATEGORIES = 0.15, 10
"""So many may remain if the determined column has many categories: two states have a Springfield.
With few categories, a link that is only nearly exact is a finding."""
_LEAST_REPEATED = 0.5
"""The share of rows whose category must occur again."""
_COMPARISONS, _FEWEST_PAIRS = 20_000_000, 64
"""The search for suspects compares about so many cells in all."""
_SUSPECT, _SUSPECT_AMONG_MANY = 0.08, 0.4
"""Rows of one category differ in a suspect at most this often, relative to any two rows. The second
is for a suspect with many categories."""
_FEWEST_EXPECTED = 3


def note_determination(cells: Cells, notes: Notes) -> None:
    suspects = _suspects(cells)
    for item in sorted(suspects, key=lambda item: _preference(cells, notes, item)):
        if item not in notes.set_aside:
            _merge_synonyms(cells, notes, item, notes.in_play(suspects[item]))
    follows: dict[int, dict[int, int]] = {}
    # Coarse columns come first, so that no step is taken which a chain of others implies.
    for item in sorted(notes.in_play(suspects), key=cells.variety):
        follows[item] = {}
        for other in sorted(notes.in_play(suspects[item]), key=lambda o: -cells.variety(o)):
            if other not in reached(follows, item) and item not in reached(follows, other):
                errors = exceptions(cells, item, other)
                follows[item] |= {} if errors is None else {other: errors}
    notes.link_chains(follows)
    for item, errors_of in follows.items():
        if errors_of:
            notes.determined |= errors_of.keys() - notes.outcomes
            others = sorted(errors_of)
            sentence = f"Each {name(cells.data, item)} has one {names(cells.data, others)}"
            sentence += " where that applies" if notes.apart.keys() & others else ""
            sentence += _but_for(max(errors_of.values()), len(cells.data))
            notes.facts.append(Fact(KIND, [item, *others], sentence))


def exceptions(cells: Cells, item: int, other: int) -> int | None:
    """The number of rows in which `item` fails to give `other`, or None if it does not determine
    it."""
    # It must hold without the values that were set apart, but those are no excuse for errors.
    if _errors(cells, item, other, as_written=False) is None:
        return None
    return _errors(cells, item, other, as_written=True)


def _errors(cells: Cells, item: int, other: int, *, as_written: bool) -> int | None:
    first, second = cells.column(item, as_written=as_written), cells.column(other)
    keys, values = map(_codes, where_known(first, second))
    if not len(keys) or len(keys) < LEAST_COVERED * np.count_nonzero(~np.isnan(second)):
        return None
    repeated = np.bincount(keys)[keys] > 1  # A category of one row would determine anything.
    if repeated.mean() < _LEAST_REPEATED:
        return None
    keys, values = keys[repeated], values[repeated]
    counts = np.bincount(values)
    usual, hits = _commonest_by_key(keys, values)
    errors = len(keys) - int(hits.sum())
    # The first row of each category cannot be wrong.
    by_guessing = (len(keys) - len(usual)) * (1 - counts.max() / len(keys))
    # Two large categories with a tail of rare ones are not many.
    has_many = np.count_nonzero(counts) >= _MANY_CATEGORIES and counts.max() <= len(keys) / 2
    is_nested = other in cells.data.categories and cells.variety(item) >= 2 * cells.variety(other)
    if errors > (_NAMESAKES if is_nested and has_many else TYPOS) * by_guessing:
        return None
    # An order of the rows that fits as well is a value for each key, and then the errors.
    as_good = log_arrangements(np.bincount(usual))
    as_good += log_choices(len(keys), errors) + errors * math.log(len(counts))
    # The copies of a record are no evidence, unless the categories name the records.
    records = cells.records(item, other)
    copies = 1 if cells.variety(item) > records / 2 else len(first) / records
    evidence = log_arrangements(counts) / copies - as_good
    return errors if is_beyond_chance(evidence, len(cells.nominal) * len(cells.items)) else None


def _codes(column: np.ndarray) -> np.ndarray:
    """Whole numbers from 0 that are equal where the values are."""
    if len(column) and column.min() >= 0 and column.max() <= len(column):
        whole = column.astype(np.int64)
        if (whole == column).all():
            return whole
    return np.unique(column, return_inverse=True)[1]


def _commonest_by_key(keys: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each key that occurs, its commonest value and the number of rows with both."""
    width = values.max() + 1
    pairs, counts = np.unique(keys * width + values, return_counts=True)
    order = np.lexsort((counts, pairs // width))
    last = order[np.diff(pairs[order] // width, append=-1) != 0]
    return pairs[last] % width, counts[last]


def _suspects(cells: Cells) -> dict[int, list[int]]:
    """For each nominal item, the others in which two rows of one category seldom differ."""
    if not cells.nominal:
        return {}
    items = np.array(cells.nominal + cells.numeric)
    with np.errstate(over="ignore"):
        rows = np.ascontiguousarray(cells.sample(items.tolist()).T, np.float32)
    differing, compared = _differences(rows[1:], rows[:-1])
    usual_share = differing / np.maximum(compared, 1)
    has_many = [len(cells.data.categories.get(item, ())) >= _MANY_CATEGORIES for item in items]
    allowed = np.where(has_many, _SUSPECT_AMONG_MANY, _SUSPECT)
    most_pairs = max(_FEWEST_PAIRS, _COMPARISONS // (len(cells.nominal) * len(items)))
    suspects = {}
    for place, item in enumerate(cells.nominal):
        order = rows[:, place].argsort(kind="stable")
        alike = np.flatnonzero(np.diff(rows[order, place]) == 0)
        alike = alike[:: len(alike) // most_pairs + 1]
        differing, compared = _differences(rows[order[alike]], rows[order[alike + 1]])
        expected = usual_share * compared
        is_suspect = (differing <= allowed * expected) & (expected >= _FEWEST_EXPECTED)
        suspects[item] = [other for other in items[is_suspect].tolist() if other != item]
    return suspects


def _differences(first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each column, how many pairs of rows differ, and how many have both values."""
    with np.errstate(invalid="ignore", over="ignore"):
        gaps = np.abs(first - second)
    return (gaps > 0).sum(axis=0, dtype=np.int16), (gaps >= 0).sum(axis=0, dtype=np.int16)


def _preference(cells: Cells, notes: Notes, item: int) -> tuple[bool, int, float]:
    """Of columns that say the same, keep an outcome, the fullest, or that with words for codes."""
    wordiness = np.mean([sum(map(str.isalpha, text)) for text in cells.data.categories[item]])
    return item not in notes.outcomes, -cells.data.frequencies[item], -float(wordiness)


def _merge_synonyms(cells: Cells, notes: Notes, item: int, suspects: list[int]) -> None:
    """Of columns that determine each other, as a code and its label do, only one is kept."""
    errors_of = {}
    for other in suspects:
        if cells.variety(other) >= cells.variety(item) / 2:
            back = exceptions(cells, other, item)
            forth = None if back is None else exceptions(cells, item, other)
            if back is not None and forth is not None:
                errors_of[other] = max(back, forth)
    if errors_of:
        kept, *others = sorted([item, *errors_of], key=lambda one: one not in notes.outcomes)
        notes.merge(kept, others)
        sentence = f"{names(cells.data, [kept, *others])} match one to one"
        sentence += _but_for(max(errors_of.values()), len(cells.data))
        notes.facts.append(Fact(KIND, [kept, *others], sentence))


def _but_for(errors: int, rows: int) -> str:
    """The end of a sentence."""
    if errors < FEWEST_ROWS or errors < rows / 100:
        return ", with a few exceptions." if errors else "."
    return f", in all but {errors / rows:.0%} of the rows."
