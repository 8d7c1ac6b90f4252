"""The figures that papers give of a method's whole rule set. docs/study.md has the formulas."""

import numpy as np

from fuzzylib.common.compiled import kernel
from fuzzylib.core.database import FuzzyDatabase
from fuzzylib.core.rows import grouped, used_among
from fuzzylib.evaluation.results import Row
from fuzzylib.measures import Supports
from fuzzylib.rules.ruleset import Rules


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
    own = rules.measures
    sides = (own[f"{side}_support"] for side in ("antecedent", "consequent", "plain", "chance"))
    supports = Supports._make([*sides, len(database)])
    with np.errstate(divide="ignore", invalid="ignore"):
        measures = {
            "support": own["plain_support"],
            "confidence": own["plain_confidence"],
            **{n: own[n] for n in ("lift", "textbook_lift", "conviction", "certainty_factor")},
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
    # A bit for each transaction. The last row, which the padding of -1 picks, is all ones.
    bits = np.full((len(used) + 1, -(-len(database) // 64)), ~np.uint64(0))
    for own, term in zip(bits, used, strict=False):
        holds = np.zeros(64 * len(own), bool)
        holds[database.rows[database.starts[term] : database.starts[term + 1]]] = True
        own[:] = np.packbits(holds).view(np.uint64)
    places = np.append(used.searchsorted(np.arange(len(database.terms))), len(used))
    covered = np.zeros(bits.shape[1], np.uint64)
    order, firsts = grouped(places[rules.consequents], len(used))
    _cover(bits, places[rules.antecedents[order]], firsts, covered)
    return int(np.bitwise_count(covered).sum()) / len(database)


@kernel
def _cover(
    bits: np.ndarray, antecedents: np.ndarray, firsts: np.ndarray, covered: np.ndarray
) -> None:
    """The rules from `firsts[c]` on conclude term c. They are tried only where it is uncovered."""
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
