"""The figures that papers give of a method's whole rule set. docs/study.md has the formulas."""

import math

import numpy as np

from fuzzylib.common.compiled import kernel
from fuzzylib.core.database import FuzzyDatabase
from fuzzylib.core.rows import grouped, used_among
from fuzzylib.evaluation.results import Row
from fuzzylib.measures import Supports
from fuzzylib.rules.ruleset import Rules

_WORD_BITS = 64


def netconf(s: Supports) -> np.ndarray:
    """Leverage over s(X) (1 - s(X)). For crisp terms, confidence with X less that without it."""
    return (s.both - s.chance) / (s.antecedent * (1 - s.antecedent))


def yules_q(s: Supports) -> np.ndarray:
    """(R - 1) / (R + 1), where R is the rule's odds ratio over the odds ratio of chance."""

    def odds(both: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        neither = np.maximum(1 - s.antecedent - s.consequent + both, 0)
        return both * neither, np.maximum((s.antecedent - both) * (s.consequent - both), 0)

    (agree, differ), (usually_agree, usually_differ) = odds(s.both), odds(s.chance)
    above, below = agree * usually_differ, differ * usually_agree
    return np.where(above == below, 0.0, (above - below) / (above + below))


def rule_set_numbers(rules: Rules, database: FuzzyDatabase) -> Row:
    """Unweighted means, each over the rules for which it is finite, and the records covered."""
    columns = rules.measures
    sides = (columns[f"{side}_support"] for side in ("antecedent", "consequent", "plain", "chance"))
    supports = Supports._make([*sides, len(database)])
    with np.errstate(divide="ignore", invalid="ignore"):
        measures = {
            "support": columns["plain_support"],
            "confidence": columns["plain_confidence"],
            **{n: columns[n] for n in ("lift", "textbook_lift", "conviction", "certainty_factor")},
            "netconf": netconf(supports),
            "yules_q": yules_q(supports),
            "length": rules.lengths,
        }
    numbers = {
        f"mean_{name}": float(values.mean(where=finite))
        for name, values in measures.items()
        if (finite := np.isfinite(values)).any()
    }
    return numbers | {"records_covered": records_covered(rules, database)}


def records_covered(rules: Rules, database: FuzzyDatabase) -> float:
    """The share of transactions in which both sides of some rule have a degree above 0."""
    if not len(rules):
        return 0.0
    used = used_among(len(database.terms), rules.antecedents, rules.consequents)
    # Each term has a row of words, with a bit for each transaction in which it holds. A last row of
    # ones serves the -1 that pads a short antecedent.
    bits = np.full((len(used) + 1, math.ceil(len(database) / _WORD_BITS)), ~np.uint64(0))
    for words, term in zip(bits, used, strict=False):
        holds = np.zeros(_WORD_BITS * len(words), bool)
        holds[database.rows[database.starts[term] : database.starts[term + 1]]] = True
        words[:] = np.packbits(holds).view(np.uint64)
    places = np.append(used.searchsorted(np.arange(len(database.terms))), len(used))
    covered = np.zeros(bits.shape[1], np.uint64)
    order, firsts = grouped(places[rules.consequents], len(used))
    _cover(bits, places[rules.antecedents[order]], firsts, covered)
    return int(np.bitwise_count(covered).sum()) / len(database)


@kernel
def _cover(
    bits: np.ndarray, antecedents: np.ndarray, firsts: np.ndarray, covered: np.ndarray
) -> None:
    """Set the bits of `covered` where some rule holds.

    The rules from `firsts[c]` up to `firsts[c + 1]` have term c as their consequent. They are tried
    only on the transactions in which c holds and that no rule has covered yet.
    """
    for consequent in range(len(firsts) - 1):
        for word in range(len(covered)):
            uncovered = bits[consequent, word] & ~covered[word]
            for rule in range(firsts[consequent], firsts[consequent + 1]):
                if not uncovered:
                    break
                holds = uncovered
                for place in range(antecedents.shape[1]):
                    holds &= bits[antecedents[rule, place], word]
                covered[word] |= holds
                uncovered &= ~holds
