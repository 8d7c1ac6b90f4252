"""What rules say of new rows or baskets."""

import numpy as np

from fuzzylib.core.membership import is_absence
from fuzzylib.core.printed import RowFilter
from fuzzylib.core.transactions import Transactions, refuse_left_out
from fuzzylib.reading.new_data import no_needed_column
from fuzzylib.rules.ruleset import Rules


def predict(rules: Rules, data: Transactions) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of a transaction and a rule, by transaction and then from the most confident.

    A rule speaks where its antecedent holds as it is printed, and of those about one item only the
    most confident does, or else the first. Nothing is said of an item that is already in the
    basket, nor by a finding that an item is avoided.
    """
    row_filter, needed = RowFilter(data, rules.terms), rules.antecedent_terms()
    refuse_left_out(needed.item_names(), data.identifiers)
    places = data.places_of(needed.items, needed.labels)[needed.table["item"]]
    if len(needed) and not data.quantities and (places < 0).all():
        raise no_needed_column(needed.item_names())

    settled: dict[int, np.ndarray] = {}
    rows, speaking = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
    for rule in np.argsort(-track_record(rules)["confidence"], kind="stable"):
        consequent = rules.consequents[rule]
        if rules.are_findings and is_absence(rules.terms.table[consequent]):
            continue
        if (item := rules.terms.table["item"][consequent]) not in settled:
            settled[item] = np.zeros(len(data), bool)
            if rules.terms.of_baskets and row_filter.item_of(consequent) >= 0:
                settled[item][data.rows_of(row_filter.item_of(consequent))] = True
        rows.append(np.flatnonzero(row_filter.mask(rules.antecedents[rule]) & ~settled[item]))
        settled[item][rows[-1]] = True
        speaking.append(np.full(len(rows[-1]), rule))
    order = np.argsort(np.concatenate(rows), kind="stable")
    return np.concatenate(rows)[order], np.concatenate(speaking)[order]


def track_record(rules: Rules) -> dict[str, np.ndarray]:
    """Each rule's `typical` value, unweighted `confidence`, and `chance`, or NaN if it has none."""
    measures, unknown = rules.measures, np.full(len(rules), np.nan)
    with np.errstate(divide="ignore", invalid="ignore"):
        chance = measures.get("chance_support", unknown) / measures.get(
            "antecedent_support", unknown
        )
    return {
        "typical": measures.get("typical", unknown),
        "confidence": measures.get("plain_confidence", measures.get("confidence", unknown)),
        "chance": measures.get("chance", chance),
    }
