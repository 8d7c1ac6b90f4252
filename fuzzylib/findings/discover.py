"""From transactions and their terms to `Findings`."""

from dataclasses import dataclass, field, replace

import numpy as np

from fuzzylib.core.database import described
from fuzzylib.core.notation import Notation
from fuzzylib.core.targets import size_classes
from fuzzylib.core.terms import CATEGORY, Terms
from fuzzylib.core.transactions import Transactions
from fuzzylib.findings.conditions import conditions
from fuzzylib.findings.counts import Filter
from fuzzylib.findings.groups import groups
from fuzzylib.findings.search import FEW_GOALS, Search
from fuzzylib.findings.space import Goal, Space
from fuzzylib.findings.vetting import Finding
from fuzzylib.rules.ruleset import Rules
from fuzzylib.settings.method import Discovery

SEARCHED_ROWS, SEARCHED_BASKETS = 50_000, 200_000
"""Of more transactions, a sample is searched and tested. The counts are still of them all."""
_PLANNED_ROWS = 4_000


@dataclass(frozen=True, repr=False)
class Findings(Rules):
    """Rules in reading order, whose terms are the conditions that they use.

    Their measures are `group`, `matches`, `hits`, `confidence`, `chance`, `lift`, `typical`,
    `gain` and `p_value`, as in findings.csv. `notation` is that of their data.
    """

    notation: Notation = field(default_factory=Notation)

    def __repr__(self) -> str:
        return f"<Findings: {len(self):,}>"


def discover(data: Transactions, terms: Terms, wanted: Discovery) -> Findings:
    offered = conditions(data, terms)
    if not wanted.count:
        return _counted([], data, offered, 1.0)
    allowed = offered.named(wanted.antecedent, "findings.antecedent")
    # A consequent that was asked for by name may be rare, and then needs every transaction.
    most = SEARCHED_BASKETS if data.quantities else SEARCHED_ROWS
    space = Space(data if wanted.consequent else data.thinned(most), offered, allowed)
    goals = _goals(space, wanted.consequent)
    search = planner = Search(space, goals, wanted.max_length - 1)
    planned = []
    if 1 < len(goals) <= FEW_GOALS and not data.quantities:  # Only there do arrows often clash.
        if len(data) > _PLANNED_ROWS:
            smaller = Space(data.thinned(_PLANNED_ROWS), offered, allowed)
            planner = Search(smaller, goals, search.longest)
        planned = planner.plan(wanted.count)
    found = search.greedy(wanted.count, planned)
    return _counted(found, data, offered, sum(map(space.variance, goals)))


def _goals(space: Space, names: list[str] | None) -> list[Goal]:
    """Every item but a basket's own columns, or else the items and terms that are named."""
    offered = space.database.terms
    if names is None:
        items = np.unique(space.items[space.can_hold])
        items = items[space.goods[items] | (not space.data.quantities)]
        return [Goal(item) for item in items[space.variances[items] > 1e-6].tolist()]
    goals = []
    for name in names:
        own = np.flatnonzero(offered.named([name], "findings.consequent"))
        if not len(own := own[space.can_hold[own]]):  # Too rare, or too constant, to explain.
            continue
        item = int(space.items[own[0]])
        # Whoever asks about a nominal item wants to hear of each of its categories.
        whole = offered.has_item(name) and item not in space.data.categories
        goals += [Goal(item)] if whole else [Goal(item, condition) for condition in own.tolist()]
    return list(dict.fromkeys(goals))


def _counted(found: list[Finding], data: Transactions, offered: Terms, variance: float) -> Findings:
    """The findings in groups, with their counts on all the data."""
    antecedents = np.full((len(found), max((len(f.antecedent) for f in found), default=1)), -1)
    for row, finding in zip(antecedents, found, strict=True):
        row[: len(finding.antecedent)] = finding.antecedent
    consequents = np.array([finding.consequent for finding in found], np.int64)
    rules = Rules(offered, antecedents, consequents, {}).compact()
    terms = described(data, rules.terms)
    rules = replace(rules, terms=terms)
    selecting, rows = Filter(data, terms, size_classes(data)), []
    for antecedent, consequent in zip(rules.antecedents, rules.consequents, strict=True):
        matching = selecting.mask(antecedent[antecedent >= 0])
        (counts,) = selecting.counts(matching, [consequent])
        values = data.values[selecting.entries(consequent)][matching[selecting.rows(consequent)]]
        is_number = terms.table["shape"][consequent] != CATEGORY
        rows.append([*counts[:3], values[(len(values) - 1) // 2] if is_number else np.nan])
    matches, hits, chance, typical = np.reshape(rows, (-1, 4)).T
    measures = {
        "group": groups(rules),
        "matches": matches.astype(np.int64),
        "hits": hits.astype(np.int64),
        "confidence": hits / matches,
        "chance": chance,
        "lift": hits / matches / chance,
        "typical": typical,
        "gain": np.array([finding.gain / variance for finding in found]),
        "p_value": np.maximum(np.exp([finding.log_p for finding in found]), 1e-300),
    }
    findings = Findings(terms, rules.antecedents, rules.consequents, measures, data.notation)
    return findings[np.argsort(measures["group"], kind="stable")]
