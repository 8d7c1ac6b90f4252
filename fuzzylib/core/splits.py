"""Sharing out rows between training and held-out parts, so that related rows stay together.

A rule that is learned from a customer's visits fits that customer's other visits, and one that is
learned from Monday fits Tuesday. So whole subjects are held out, or whole stretches of time
(Roberts et al. 2017, "Cross-validation strategies for data with temporal, spatial, hierarchical,
or phylogenetic structure").
"""

from collections.abc import Iterator, Sequence

import numpy as np

from fuzzylib.core.dependence import Dependence
from fuzzylib.core.row_groups import ranks_of, with_lone_rows

_MANY_SUBJECTS = 10
"""Fewer subjects, if they have a time, are a few long series. Those are split by time."""
_STRETCHES = 4
"""How many stretches of time a part gets, if each can then hold `_MOMENTS_IN_A_STRETCH`."""
_MOMENTS_IN_A_STRETCH = 4
_LEAST_FILL = 0.5
"""A way of splitting fails if it leaves a part with less than this much of its share."""
_LARGE_GROUP = 0.02
"""Groups with more than this much of the smallest part's rows are placed one by one."""


def held_out_share(
    dependence: Dependence, items: list[str], size: int, share: float, seed: int
) -> np.ndarray:
    """A mask of about that share of the `size` rows. Neither side is empty, given two rows."""
    count = min(max(1, round(share * size)), size - 1)
    parts = _parts(dependence, items, size, [count, size - count], seed)
    return _random(seed).permutation(size) < count if parts is None else parts == 0


def fold_numbers(
    dependence: Dependence, items: list[str], size: int, folds: int, seed: int
) -> np.ndarray:
    """Each row's fold, from 0. The folds have about the same size."""
    parts = _parts(dependence, items, size, [size / folds] * folds, seed)
    return _random(seed).permutation(size) % folds if parts is None else parts


def _random(seed: int) -> np.random.Generator:
    return np.random.default_rng([seed, 1])


def _parts(
    dependence: Dependence, items: list[str], size: int, sizes: Sequence[float], seed: int
) -> np.ndarray | None:
    """Each row's part, by the first way that comes near the `sizes`. None asks for a plain draw."""
    copies = [found.codes for found in dependence.repeats if set(items) <= set(found.items)]
    wanted = np.array(sizes, float)
    if not (copies or dependence.subjects or dependence.time) or wanted.min() < 1:
        return None
    for parts in _ways_to_split(dependence, copies, size, wanted, _random(seed)):
        if (np.bincount(parts, minlength=len(wanted)) >= _LEAST_FILL * wanted).all():
            return parts
    return None


def _ways_to_split(
    dependence: Dependence,
    copies: list[np.ndarray],
    size: int,
    wanted: np.ndarray,
    rng: np.random.Generator,
) -> Iterator[np.ndarray]:
    """From the way that leaks least to the way that leaks most."""
    subjects, time, records = dependence.subjects, dependence.time, _groups(copies, size)

    def dealt(*codings: np.ndarray) -> np.ndarray:
        return _dealt(_groups(codings, size), wanted, rng)

    def by_subject(codes: np.ndarray) -> Iterator[np.ndarray]:
        yield dealt(codes, *copies)
        if copies:  # They may link most of the subjects to each other.
            yield dealt(codes)

    are_many = subjects and len(np.unique(subjects.codes[subjects.codes >= 0])) >= _MANY_SUBJECTS
    if subjects and are_many:
        yield from by_subject(subjects.codes)
    if time:
        yield _in_stretches(time.moments, records, wanted, rng)
    if subjects and not are_many:
        yield from by_subject(subjects.codes)
    if time:
        yield dealt(ranks_of(time.moments), *copies)
    if subjects:  # Only those that are too large for a part are broken up.
        numbers = subjects.numbers()
        yield dealt(np.where(np.bincount(numbers)[numbers] > wanted.min(), -1, numbers), *copies)
    yield dealt(records)


def _groups(codings: Sequence[np.ndarray], size: int) -> np.ndarray:
    """A number for each row, which rows share if a chain of equal codes links them.

    A code of -1 links nothing. The numbers follow the order of the first coding.
    """
    groups = np.arange(size)
    for at, codes in enumerate(map(with_lone_rows, codings)):
        groups = _merged(groups, codes) if at else codes
    return groups


def _merged(groups: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """The connected components of the graph in which each row joins its group to its code."""
    from scipy.sparse import coo_array, csgraph  # Slow to load, and seldom needed.

    first_code = groups.max() + 1
    nodes = first_code + codes.max() + 1
    links = coo_array((np.ones(len(groups), bool), (groups, first_code + codes)), (nodes, nodes))
    return csgraph.connected_components(links, directed=False)[1][groups]


def _dealt(groups: np.ndarray, wanted: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Each row's part, with whole groups drawn at random."""
    sizes, room = np.bincount(groups), wanted.copy()
    parts, order = np.zeros(len(sizes), int), rng.permutation(np.flatnonzero(sizes))
    is_large = sizes[order] > _LARGE_GROUP * wanted.min()
    large, small = order[is_large], order[~is_large]
    for group in large[np.argsort(-sizes[large], kind="stable")]:
        chances = np.where(room >= sizes[group], room, 0)
        fits = chances.any()
        parts[group] = rng.choice(len(room), p=chances / chances.sum()) if fits else room.argmax()
        room[parts[group]] -= sizes[group]
    if len(small):
        parts[small] = _part_at(_middles(sizes[small]), np.maximum(room, 0))
    return parts[groups]


def _in_stretches(
    moments: np.ndarray, records: np.ndarray, wanted: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Each row's part. Time is cut into rounds, in each of which the parts take turns.

    The rounds differ in length and start at random, so that no part always gets the same season.
    A row without a time falls anywhere, and copies of a record go with the earliest.
    """
    ranks, places = ranks_of(moments), rng.random(len(moments))
    sizes = np.bincount(ranks[ranks >= 0])
    places[ranks >= 0] = _middles(sizes)[ranks[ranks >= 0]]
    earliest = np.ones(records.max() + 1)
    np.minimum.at(earliest, records, places)

    moments_in_a_part = len(sizes) * wanted.min() / wanted.sum()
    rounds = int(np.clip(moments_in_a_part / _MOMENTS_IN_A_STRETCH, 1, _STRETCHES))
    ends = np.cumsum([0, *rng.uniform(1, 2, rounds)])
    in_rounds = np.interp(
        (earliest[records] + rng.random()) % 1, ends / ends[-1], range(rounds + 1)
    )
    return _part_at(in_rounds % 1, wanted)


def _middles(sizes: np.ndarray) -> np.ndarray:
    """Where the middle of each piece lies, when they are laid end to end from 0 to 1."""
    return (np.cumsum(sizes) - sizes / 2) / max(sizes.sum(), 1)


def _part_at(places: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The part at each place, when the parts are laid end to end from 0 to 1."""
    return np.searchsorted(np.cumsum(sizes)[:-1] / sizes.sum(), places, "right")
