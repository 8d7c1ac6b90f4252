"""Keeping a search for itemsets to a sensible size.

If the user gave no minimum support, this chooses thresholds. If the user's thresholds would pass a
limit, it finds some that would work, for the error message.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import takewhile

import numpy as np

from fuzzylib.core.database import FuzzyDatabase
from fuzzylib.core.disclosure import FEWEST_ROWS
from fuzzylib.errors import LimitError
from fuzzylib.mining.itemsets import Itemsets, mine
from fuzzylib.rules.generate import number_of_rules
from fuzzylib.settings.method import DEFAULT_SUPPORT, Settings

SENSIBLE_RULES = 100_000
"""Default thresholds are tightened until they give at most this many rules."""
_SUPPORTS = [step / 10**power for power in (6, 5, 4, 3, 2) for step in (1, 2, 5)]
_SUPPORTS += [0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99, 1.0]
"""The round supports that are tried, in rising order."""
_LONGEST_ADVISED = 19
_QUICK_ITEMSETS = 200_000
"""The searches behind a piece of advice stop at this size, so that a refusal stays quick."""

Attempt = Callable[[float, int | None], Itemsets | None]
"""Mines at a given support and length. It returns None if there are too many itemsets or rules."""


def mine_within_limits(
    database: FuzzyDatabase,
    settings: Settings,
    importance: np.ndarray | None = None,
    threads: int = 1,
) -> Itemsets:
    """The frequent itemsets, whose `settings` hold the thresholds that were used.

    If `min_support` is given, the answer is complete, or else a `LimitError` is raised. If it is
    not, the default is used unless that gives too much, and then the length and the support are
    tightened.
    """

    def attempt(limits: Settings, most_rules: int) -> Attempt:
        def run(support: float, length: int | None) -> Itemsets | None:
            tried = limits.model_copy(update={"min_support": support, "max_length": length})
            try:
                found = mine(database, tried, importance, threads)
            except LimitError:
                return None
            return found if number_of_rules(found) <= most_rules else None

        return run

    if settings.min_support is None:
        usual = default_support(database)
        found = _tightened(attempt(settings, _most_rules(settings)), usual, settings.max_length)
        if found is not None:
            return found
        settings = settings.model_copy(update={"min_support": usual})
    try:
        return mine(database, settings, importance, threads)
    except LimitError as error:
        most = min(settings.max_itemsets, _QUICK_ITEMSETS)
        quick = attempt(settings.model_copy(update={"max_itemsets": most}), settings.max_rules)
        raise LimitError(f"{error} {_advice(quick, settings)}") from None


def default_support(database: FuzzyDatabase) -> float:
    """The default minimum support, raised in a small table so that a rule rests on five rows.

    That share is rounded up to three significant digits.
    """
    if database.quantities or DEFAULT_SUPPORT * len(database) >= FEWEST_ROWS:
        return DEFAULT_SUPPORT
    share = min(FEWEST_ROWS / max(len(database), 1), 1)
    scale = 10 ** (2 - math.floor(math.log10(share)))
    return math.ceil(round(share * scale, 6)) / scale


def tightening(given: Settings, found: Itemsets) -> str:
    """A sentence that says which thresholds were chosen, if they are not the usual ones."""
    chosen, changes = found.settings, []
    if given.min_support is not None:
        return ""
    if chosen.support != default_support(found.database):
        changes.append(f"min_support {chosen.support:g}")
    if chosen.max_length != given.max_length:
        changes.append(f"max_length {chosen.max_length}")
    if changes:
        return (
            f"The default thresholds would give too many rules, so this run uses "
            f"{' and '.join(changes)}. Set min_support to choose for yourself."
        )
    if chosen.support != DEFAULT_SUPPORT:
        return f"So that a rule rests on five rows or more, min_support is {chosen.support:g}."
    return ""


def _most_rules(settings: Settings) -> int:
    """How many rules the default thresholds may give.

    A list that will be filtered or cut only has to stay within `max_rules`.
    """
    wanted = settings.rules
    filtered = wanted.min_lift or wanted.max_p or (wanted.top_k or np.inf) <= SENSIBLE_RULES
    return settings.max_rules if filtered else min(settings.max_rules, SENSIBLE_RULES)


def _tightened(attempt: Attempt, usual: float, length: int | None) -> Itemsets | None:
    """The itemsets at the loosest thresholds that do not give too much, if there are any.

    The length is limited first, since few people read long rules. If three terms are still too
    many, the next two higher supports are tried. After that come pairs alone, at whatever support
    fits.
    """
    higher = [support for support in _SUPPORTS if support > usual]
    if length is not None:
        found = attempt(usual, length)
        return _last_that_fits(attempt, higher[::-1], length) if found is None else found
    # Short searches come first, so that a hopeless long one is never begun.
    found = None
    for longer in (3, 4, None):
        if (tried := attempt(usual, longer)) is None:
            break
        found = tried
        if longer and len(found.lattice.levels) < longer:
            # No itemset was as long as the limit, so the answer is complete without one.
            return replace(found, settings=found.settings.model_copy(update={"max_length": None}))
    if found is None:
        found = _last_that_fits(attempt, higher[1::-1], 3)
    return _tightened(attempt, usual, 2) if found is None else found


def _last_that_fits(
    attempt: Attempt, supports: Iterable[float], length: int | None
) -> Itemsets | None:
    """The itemsets at the lowest of the falling `supports` that does not give too much.

    It stops at the first that does, so at most one of the searches is a large one.
    """
    found = None
    for support in supports:
        if (tried := attempt(support, length)) is None:
            break
        found = tried
    return found


def _advice(attempt: Attempt, settings: Settings) -> str:
    """A sentence that names a support or a length which was tried and stays within the limits."""
    higher = [support for support in reversed(_SUPPORTS) if support > settings.support]
    working = []
    if (found := _last_that_fits(attempt, higher, settings.max_length)) is not None:
        working.append(f"min_support {found.settings.support:g}")
    shorter = range(2, settings.max_length or _LONGEST_ADVISED + 1)
    if lengths := list(takewhile(lambda n: attempt(settings.support, n) is not None, shorter)):
        working.append(f"max_length {lengths[-1]}")
    if not working:
        return "Only max_length 1 or a higher max_itemsets will work."
    return f"With these terms, {' or '.join(working)} will work; or raise max_itemsets."
