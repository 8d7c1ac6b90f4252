"""From many rules to those that matter: filters, significance, order and `top_k`."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from fuzzylib.common.compiled import in_parallel
from fuzzylib.measures import lower_is_better
from fuzzylib.mining.itemsets import Itemsets, reaches, term_supports
from fuzzylib.mining.recount import Chance, by_chance
from fuzzylib.rules.measuring import measure
from fuzzylib.rules.own_measure import column_of, with_own_measure
from fuzzylib.rules.ruleset import Rules
from fuzzylib.rules.significance import p_values, term_excesses
from fuzzylib.settings.plugins import Plugin

_BATCH = 1 << 15
_DIGITS = 10
"""Measures that agree to so many places are tied, however they were computed."""


def select(rules: Rules, itemsets: Itemsets, threads: int) -> Rules:
    """From the rules as `generate` gives them to the wanted ones, with every measure."""
    wanted = itemsets.settings.rules
    filtered = wanted.min_lift is not None or wanted.max_p is not None
    # Measuring reads the data again, so `top_k` goes first unless it depends on those measures.
    if wanted.rank_by in ("confidence", "support") and not filtered:
        return _measured(ranked(rules, wanted.rank_by, wanted.top_k), itemsets, threads)
    rules = _measured(rules, itemsets, threads)
    if wanted.min_lift is not None:
        rules = rules[rules.measures["lift"] >= wanted.min_lift * (1 - 10.0**-_DIGITS)]
    if wanted.max_p is not None:
        rules = rules[rules.measures["p_value"] <= wanted.max_p]
    if isinstance(wanted.rank_by, Plugin):
        options = itemsets.settings.options
        rules = with_own_measure(rules, wanted.rank_by, options, len(itemsets.database))
    return ranked(rules, column_of(wanted.rank_by), wanted.top_k)


def _measured(rules: Rules, itemsets: Itemsets, threads: int) -> Rules:
    database, settings, counted = itemsets.database, itemsets.settings, rules.measures
    sides, wanted = (rules.antecedents, rules.consequents), settings.rules
    chance = by_chance(
        database, *sides, counted["before"], product=settings.product, threads=threads
    )
    large = int(reaches(term_supports(database, itemsets.importance), settings).sum())
    is_tested = wanted.significance or wanted.max_p or wanted.rank_by == "p_value"
    excesses = term_excesses(rules, database) if is_tested else None

    def measures_of(part: slice) -> dict[str, np.ndarray]:
        some, of_part = rules[part], Chance._make(column[part] for column in chance)
        found = measure(
            database, counted["before"][part], some.consequents, counted["both"][part], of_part
        )
        if is_tested:
            found["p_value"] = p_values(replace(some, measures=found), of_part, large, excesses)
        return found

    found = _in_batches(measures_of, len(rules), threads)
    tested = {"p_value": found.pop("p_value")} if "p_value" in found else {}
    measures = {"support": counted["support"], "confidence": counted["confidence"], **found}
    return replace(rules, measures={**measures, "redundant": counted["redundant"], **tested})


def _in_batches(
    columns_of: Callable[[slice], dict[str, np.ndarray]], rows: int, threads: int
) -> dict[str, np.ndarray]:
    """The columns of all rows, made in batches that are small enough for the processor's cache."""
    columns = {name: np.empty(rows) for name in columns_of(slice(0))}

    def fill(first: int) -> None:
        for name, values in columns_of(slice(first, first + _BATCH)).items():
            columns[name][first : first + _BATCH] = values

    list(in_parallel(fill, range(0, rows, _BATCH), threads))
    return columns


def ranked(rules: Rules, by: str, top_k: int | None = None) -> Rules:
    """Best first. Ties go by confidence, support, fewer terms, then the order of the terms."""

    def badness(rules: Rules, name: str) -> np.ndarray:
        values = rules.measures[name]
        return values if lower_is_better(name) else -np.round(values, _DIGITS)

    if top_k is not None and top_k < len(rules):
        first = badness(rules, by)
        rules = rules[first <= np.partition(first, top_k - 1)[top_k - 1]]
    names = dict.fromkeys([by, "confidence", "support"])
    keys = [*(badness(rules, name) for name in names), rules.lengths]
    keys += [*rules.antecedents.T, rules.consequents]
    return rules[_lexical_order(keys)[:top_k]]


def _lexical_order(keys: list[np.ndarray]) -> np.ndarray:
    """As `np.lexsort` with the first key leading, but later keys sort only what is still tied."""
    order = np.argsort(keys[0])
    same = keys[0][order[1:]] == keys[0][order[:-1]]
    tied = np.flatnonzero(np.append(same, False) | np.append(False, same))
    order[tied] = order[tied][np.lexsort([key[order[tied]] for key in reversed(keys)])]
    return order
