"""From transactions and their terms to findings, and the same findings counted on other data."""

from dataclasses import replace

import numpy as np
from scipy.special import bdtrc

from fuzzylib.core.covariates import size_classes
from fuzzylib.core.database import described
from fuzzylib.core.terms import Terms
from fuzzylib.core.transactions import Transactions
from fuzzylib.findings.conditions import as_printed, conditions
from fuzzylib.findings.counts import Tally, printed_measures
from fuzzylib.findings.design import Design, Goal
from fuzzylib.findings.error_budget import ERROR_RATE
from fuzzylib.findings.examination import Finding
from fuzzylib.findings.groups import groups
from fuzzylib.findings.selection import FEW_GOALS, ForwardSelection
from fuzzylib.rules.ruleset import Rules, padded_antecedents
from fuzzylib.settings.method import Discovery

SEARCHED_ROWS, SEARCHED_BASKETS = 50_000, 200_000
"""Of more transactions, a sample is searched and tested. The counts are still of them all."""
_PLANNED_ROWS = 4_000
"""Planning the arrows makes many lists, so it uses a smaller sample."""
_CONSTANT = 1e-6
"""An item with no more squares than this has nothing to explain."""
_LEAST_P = 1e-300


def discover(data: Transactions, terms: Terms, wanted: Discovery) -> Rules:
    """The findings in reading order, with the measures of findings.csv."""
    offered = described(data, conditions(data, terms))
    if not wanted.count:
        return _as_rules([], data, offered, 1.0)
    allowed = offered.named(wanted.antecedent, "findings.antecedent")
    # A consequent that was asked for by name may be rare, and then needs every transaction.
    most = SEARCHED_BASKETS if data.quantities else SEARCHED_ROWS
    design = Design(data if wanted.consequent else data.thinned(most), as_printed(offered), allowed)
    goals, longest = _goals(design, wanted.consequent), wanted.max_length - 1
    selection = planner = ForwardSelection(design, goals, longest)
    planned = []
    if 1 < len(goals) <= FEW_GOALS and not data.quantities:  # Only there do arrows often clash.
        if len(data) > _PLANNED_ROWS:
            smaller = Design(data.thinned(_PLANNED_ROWS), as_printed(offered), allowed)
            planner = ForwardSelection(smaller, goals, longest)
        planned = planner.plan_arrows(wanted.count)
    found = selection.select(wanted.count, planned)
    return _as_rules(found, data, offered, sum(map(design.total_squares, goals)))


def recount(findings: Rules, data: Transactions) -> Rules:
    """The findings with their counts on other data, and whether each `holds` there.

    It does if so many hits would come by chance in at most 5% of such data, by the binomial test.
    These findings were not chosen on this data, so no correction is made for a search.
    """
    measures = printed_measures(findings, Tally(data, findings.terms, size_classes(data)))
    hits, matches, chance = (measures[name] for name in ("hits", "matches", "chance"))
    holds = (hits > 0) & (bdtrc(hits - 1, matches, np.minimum(chance, 1)) <= ERROR_RATE)
    group = findings.measures.get("group", groups(findings)).astype(np.int64)
    return replace(findings, measures={"group": group, **measures, "holds": holds})


def _goals(design: Design, names: list[str] | None) -> list[Goal]:
    """Every item but a basket's own columns, or else the items and terms that are named."""
    if names is None:
        items = np.unique(design.items[design.is_telling])
        if design.data.quantities:
            items = items[design.goods[items]]
        return [Goal(item) for item in items[design.item_squares[items] > _CONSTANT].tolist()]
    offered, goals = design.database.terms, []
    for name in names:
        named = np.flatnonzero(offered.named([name], "findings.consequent") & design.is_telling)
        if not len(named):  # It is too rare, or too constant, to explain.
            continue
        item = int(design.items[named[0]])
        # Whoever asks about a nominal item wants to hear of each of its categories.
        if offered.has_item(name) and item not in design.data.categories:
            goals.append(Goal(item))
        else:
            goals += [Goal(item, condition) for condition in named.tolist()]
    return list(dict.fromkeys(goals))


def _as_rules(found: list[Finding], data: Transactions, offered: Terms, squares: float) -> Rules:
    """In groups, with their counts on all the data. `squares` is all that there was to explain."""
    antecedents = padded_antecedents([finding.antecedent for finding in found])
    consequents = np.array([finding.consequent for finding in found], np.int64)
    rules = Rules(offered, antecedents, consequents, {}).compact()
    rules = rules.with_measures(
        group=groups(rules),
        **printed_measures(rules, Tally(data, rules.terms, size_classes(data))),
        gain=np.array([finding.gain / squares for finding in found]),
        p_value=np.maximum(np.exp([finding.log_p for finding in found]), _LEAST_P),
    )
    return rules[np.argsort(rules.measures["group"], kind="stable")]
