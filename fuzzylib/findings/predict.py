"""What findings say of new rows or baskets."""

import numpy as np

from fuzzylib.core.transactions import Transactions, refuse_left_out
from fuzzylib.findings.counts import Filter
from fuzzylib.findings.discover import Findings
from fuzzylib.reading.new_data import no_needed_column


def predict(findings: Findings, data: Transactions) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of a transaction and a finding, by transaction and then from the most confident.

    A finding speaks where its antecedent holds as it is printed, and of those about one item only
    the most confident does. Nothing is said of an item that is already in the basket.
    """
    terms, selecting = findings.terms, Filter(data, findings.terms, np.zeros(len(data), np.int64))
    needed = np.unique(terms.table["item"][findings.antecedents[findings.antecedents >= 0]])
    names = [terms.labels[item] for item in needed]
    refuse_left_out(names, data.identifiers)
    if len(needed) and not data.quantities and (selecting.places[needed] < 0).all():
        raise no_needed_column(names)
    settled: dict[int, np.ndarray] = {}
    rows, speaking = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
    for finding in np.argsort(-findings.measures["confidence"], kind="stable"):
        before, item = (
            findings.antecedents[finding],
            terms.table["item"][findings.consequents[finding]],
        )
        if item not in settled:
            settled[item] = np.zeros(len(data), bool)
            if terms.table["bought"].any() and selecting.places[item] >= 0:
                settled[item][data.rows_of(selecting.places[item])] = True
        rows.append(np.flatnonzero(selecting.mask(before[before >= 0]) & ~settled[item]))
        settled[item][rows[-1]] = True
        speaking.append(np.full(len(rows[-1]), finding))
    order = np.argsort(np.concatenate(rows), kind="stable")
    return np.concatenate(rows)[order], np.concatenate(speaking)[order]
