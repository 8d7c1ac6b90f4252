"""Judging rules on transactions that played no part in learning them."""

import numpy as np

from fuzzylib.core.database import fuzzify
from fuzzylib.core.transactions import Transactions
from fuzzylib.evaluation.results import HeldOut
from fuzzylib.rules.reuse import score
from fuzzylib.rules.ruleset import Rules


def judge(rules: Rules, held_out: Transactions, *, product: bool) -> HeldOut:
    """Unweighted measures, which mean the same for every method."""
    rules = rules.compact()
    database = fuzzify(held_out, rules.terms)
    scores = score(rules, database, product=product).measures
    covered, coverage = np.zeros(len(database), bool), []
    for antecedent in rules.antecedents:
        covered[database.holding(antecedent, product=product)[0]] = True
        coverage.append(np.count_nonzero(covered) / len(covered))
    items = rules.terms.table["item"]
    shapes = [
        (tuple(items[antecedent[antecedent >= 0]].tolist()), int(items[consequent]))
        for antecedent, consequent in zip(rules.antecedents, rules.consequents, strict=True)
    ]
    measures = {
        "heldout_support": scores["plain_support"],
        # A rule that never applies has not been borne out, so it scores 0.
        "heldout_confidence": np.nan_to_num(scores["plain_confidence"]),
        "heldout_lift": np.nan_to_num(scores["lift"]),
        "rule_length": rules.lengths,
    }
    return HeldOut(measures, np.array(coverage), shapes)
