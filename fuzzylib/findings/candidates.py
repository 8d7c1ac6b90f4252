"""The antecedents that would add most to what a goal's earlier findings explain.

Every single condition is tried. Longer antecedents come from a beam.
"""

from typing import NamedTuple

import numpy as np

from fuzzylib.common.compiled import kernel
from fuzzylib.findings.fit import Fit
from fuzzylib.findings.space import Antecedent, Space
from fuzzylib.findings.sums import POOL, Sums

BEAM = 12
"""So many antecedents of one length are each extended by each of the `POOL` best conditions."""
SIMPLICITY = 0.85
"""A further condition, or an amount in place of "is bought", must raise the gain by a sixth."""
_KEPT = 24


class Candidate(NamedTuple):
    """`score` is the gain, lowered for what makes a sentence harder to read. `margin` is the
    gain beyond that of the antecedent's best condition alone, or all of it for a lone one."""

    score: float
    gain: float
    margin: float
    antecedent: Antecedent


def candidates(fit: Fit, barred: frozenset[int], longest: int) -> list[Candidate]:
    """The best of each length up to `longest`, best first, without the `barred` items."""
    space = fit.space
    is_barred, singles = np.zeros(len(space.data.items), bool), np.zeros(len(space.items))
    is_barred[list(barred)], singles[space.usable] = True, fit.single_gains
    members = space.usable[~is_barred[space.items[space.usable]]].reshape(-1, 1)
    gains = singles[members[:, 0]]
    inside = np.sort(_varied(space, members, np.abs(gains), POOL, 4))
    pool = members[inside, 0]
    found: list[Candidate] = []
    for length in range(1, longest + 1):
        scores = gains * ease(space, members)
        best = _varied(space, members, scores, _KEPT, 2)
        best = best[scores[best] > 0]
        margins = gains[best] - (length > 1) * singles[members[best]].max(axis=1, initial=0)
        figures = (values.tolist() for values in (scores[best], gains[best], margins))
        found += map(Candidate, *figures, map(tuple, members[best].tolist()))
        if length == longest or not len(members):
            break
        if length == 1:
            members, scores = members[inside], scores[inside]
        beam = members[_varied(space, members, np.abs(scores), BEAM, 2)]
        members, gains = _extended(fit, beam, pool)
    return sorted(found, reverse=True)


def _extended(fit: Fit, beam: np.ndarray, pool: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each antecedent of the beam with each condition of another item, and their gains."""
    space, raw = fit.space, fit.raw()
    apart = (space.items[beam][:, :, None] != space.items[pool]).all(axis=1)
    prefix, added = np.nonzero(apart)
    places = np.sort(np.column_stack([pool.searchsorted(beam)[prefix], added]), axis=1)
    firsts = np.unique(places @ POOL ** np.arange(places.shape[1]), return_index=True)[1]
    sums = space.pair_sums(beam, pool, raw)[prefix[firsts], :, added[firsts]].T.copy()
    gains = fit.gains(sums[: len(raw)], Sums.of(sums[len(raw) :], space.mixing))
    return pool[places[firsts]], gains


def ease(space: Space, members: np.ndarray) -> np.ndarray:
    """A condition and its opposite gain the same, and then the rarer makes the sharper sentence."""
    return _ease(members, space.is_amount, space.database.counts, space.database.full_count)


@kernel
def _ease(members: np.ndarray, is_amount: np.ndarray, counts: np.ndarray, full: int) -> np.ndarray:
    eases = np.empty(len(members))
    for at in range(len(members)):
        burden, count = 1 / SIMPLICITY, 0
        for member in range(members.shape[1]):
            burden *= SIMPLICITY**2 if is_amount[members[at, member]] else SIMPLICITY
            count += counts[members[at, member]]
        eases[at] = burden * (1 - 1e-4 * count / full)
    return eases


def _varied(
    space: Space, members: np.ndarray, scores: np.ndarray, count: int, alike: int
) -> np.ndarray:
    """The places of the `count` best, where more than `alike` of the same kinds must wait."""
    rest = len(scores) - 4 * count
    best = (scores >= (np.partition(scores, rest)[rest] if rest > 0 else -np.inf)).nonzero()[0]
    best = best[(-scores[best]).argsort(kind="stable")[: 4 * count]]
    return _unlike_first(best, space.kinds, members, alike)[:count]


@kernel
def _unlike_first(
    best: np.ndarray, kinds: np.ndarray, members: np.ndarray, alike: int
) -> np.ndarray:
    codes, waits = np.zeros(len(best), np.int64), np.zeros(len(best), np.bool_)
    for at in range(len(best)):
        code = seen = 0
        for member in range(members.shape[1]):
            code = code * 1_000_003 + kinds[members[best[at], member]]
        for before in range(at):
            seen += codes[before] == code
        codes[at], waits[at] = code, seen >= alike
    return np.concatenate((best[~waits], best[waits]))
