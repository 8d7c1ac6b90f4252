"""From transactions and their terms to findings, and the same findings counted on other data."""

from dataclasses import replace

import numpy as np
from scipy.special import bdtrc

from fuzzylib.core.database import described
from fuzzylib.core.printed import RowFilter
from fuzzylib.core.terms import Terms
from fuzzylib.core.transactions import Transactions
from fuzzylib.findings.claims import Finding
from fuzzylib.findings.conditions import conditions
from fuzzylib.findings.counts import printed_measures
from fuzzylib.findings.design import Design
from fuzzylib.findings.emptiness import why_empty
from fuzzylib.findings.error_budget import ERROR_RATE
from fuzzylib.findings.goals import goals
from fuzzylib.findings.groups import groups
from fuzzylib.findings.selection import FEW_GOALS, ForwardSelection
from fuzzylib.profiling.spikes import spikes
from fuzzylib.profiling.structure import Structure, find_structure
from fuzzylib.rules.ruleset import Rules, padded_antecedents
from fuzzylib.settings.method import Discovery

SEARCHED_ROWS, SEARCHED_BASKETS = 50_000, 200_000
"""Of more transactions, a sample is searched and tested. The counts are still of them all."""
_PLANNED_ROWS = 4_000
"""Planning the arrows makes many lists, so it uses a smaller sample."""
_LEAST_P = 1e-300


def discover(data: Transactions, terms: Terms, wanted: Discovery) -> Rules:
    """The findings in reading order, with the measures of findings.csv."""
    offered = described(data, conditions(data, terms))
    if not wanted.count:
        return _as_rules([], data, offered, 1.0)
    structure = find_structure(data)
    findings = _search(data, offered, wanted, structure)
    # Whoever asks what goes with something would rather hear the structure than nothing.
    if not len(findings) and structure.facts and (wanted.consequent or data.quantities):
        return _search(data, offered, wanted, Structure(apart=spikes(data)))
    return findings


def _search(data: Transactions, offered: Terms, wanted: Discovery, structure: Structure) -> Rules:
    offered = _noting_apart(offered, data, structure)
    allowed = offered.named(wanted.antecedent, "findings.antecedent")
    if wanted.antecedent is None:
        items = data.places_of(offered.items, offered.labels)[offered.table["item"]]
        allowed &= ~np.isin(items, list(structure.set_aside))
    # A consequent that was asked for by name may be rare, and then needs every transaction.
    most = SEARCHED_BASKETS if data.quantities else SEARCHED_ROWS
    design = Design(data if wanted.consequent else data.thinned(most), offered, allowed, structure)
    to_explain, longest = goals(design, wanted), wanted.max_length - 1
    selection = planner = ForwardSelection(design, to_explain, longest)
    planned = []
    # Only in narrow tables do arrows often clash.
    if 1 < len({goal.item for goal in to_explain}) <= FEW_GOALS and not data.quantities:
        if len(data) > _PLANNED_ROWS:
            smaller = Design(data.thinned(_PLANNED_ROWS), offered, allowed, structure)
            planner = ForwardSelection(smaller, to_explain, longest)
        planned = planner.plan_arrows(wanted.count)
    found = selection.select(wanted.count, planned)
    found.sort(key=lambda finding: not finding.goal.is_outcome)
    rules = _as_rules(found, data, offered, sum(map(design.total_squares, to_explain)))
    return rules if found else replace(rules, why_empty=why_empty(design, selection.examiner))


def recount(findings: Rules, data: Transactions) -> Rules:
    """The findings with their counts on other data, and whether each `holds` there.

    It does if so many hits would come by chance in at most 5% of such data, by the binomial test.
    These findings were not chosen on this data, so no correction is made for a search.
    """
    measures = printed_measures(findings, data)
    hits, matches, chance = (measures[name] for name in ("hits", "matches", "chance"))
    holds = (hits > 0) & (bdtrc(hits - 1, matches, np.minimum(chance, 1)) <= ERROR_RATE)
    group = findings.measures.get("group", groups(findings)).astype(np.int64)
    terms = _noting_gaps(findings.terms, data)
    return replace(findings, terms=terms, measures={"group": group, **measures, "holds": holds})


def _noting_apart(offered: Terms, data: Transactions, structure: Structure) -> Terms:
    """The conditions, with the values that their counts leave out. Those are saved with them.

    A range that stops short of a spike is made to run right up to it, and so reads as "15 or less".
    """
    apart: dict[str, list[float | str]] = {}
    table, ordinary = offered.table.copy(), data.without(structure.apart)
    items = data.places_of(offered.items, offered.labels)[table["item"]]
    least, most = table["least"], table["most"]
    for item, values in structure.apart.items():
        names = data.categories.get(item)
        apart[data.labels[item]] = [names[int(value)] if names else value for value in values]
        if not names:
            lowest, highest = ordinary.values_of(item)[[0, -1]]
            is_range = (items == item) & (least < most)
            for spike in values:
                least[is_range & (spike < least) & (least <= lowest)] = np.nextafter(spike, np.inf)
                most[is_range & (highest <= most) & (most < spike)] = np.nextafter(spike, -np.inf)
    return replace(offered, table=table, notation=replace(offered.notation, apart=apart))


def _noting_gaps(terms: Terms, data: Transactions) -> Terms:
    """The conditions, with the columns whose blanks their sentences must mention."""
    rows = RowFilter(data, terms)
    gapped = [
        c for c in range(len(terms)) if not (data.has_value(rows.item_of(c)) | rows.known(c)).all()
    ]
    return replace(
        terms,
        notation=replace(terms.notation, gapped=terms.select(np.array(gapped, int)).item_names()),
    )


def _as_rules(found: list[Finding], data: Transactions, offered: Terms, squares: float) -> Rules:
    """In groups, with their counts on all the data. `squares` is all that there was to explain."""
    rules = _with_own_conditions(found, offered)
    rules = replace(rules, terms=_noting_gaps(rules.terms, data))
    leading = sum(finding.goal.is_outcome for finding in found)
    of_outcomes = groups(rules[:leading])
    rules = rules.with_measures(
        group=np.append(of_outcomes, groups(rules[leading:]) + of_outcomes.max(initial=0)),
        **printed_measures(rules, data),
        gain=np.array([finding.gain / squares for finding in found]),
        p_value=np.maximum(np.exp([finding.log_p for finding in found]), _LEAST_P),
    )
    return rules[np.argsort(rules.measures["group"], kind="stable")]


def _with_own_conditions(found: list[Finding], offered: Terms) -> Rules:
    """Rules without measures. An item that is avoided gets the negation of "is bought"."""
    sides = [[*((c, False) for c in f.antecedent), (f.consequent, f.avoids)] for f in found]
    used = sorted({condition for conditions in sides for condition in conditions})
    terms = offered.select(np.array([condition for condition, _ in used], np.int64))
    terms.table["negated"] ^= np.array([is_negated for _, is_negated in used], bool)
    apart = {
        name: values for name, values in terms.notation.apart.items() if name in terms.item_names()
    }
    terms = replace(terms, notation=replace(terms.notation, apart=apart))
    antecedents = padded_antecedents([[*map(used.index, side[:-1])] for side in sides])
    return Rules(
        terms, antecedents, np.array([used.index(side[-1]) for side in sides], np.int64), {}
    )
