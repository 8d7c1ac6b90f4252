"""Any rule set's measures on any data, counted in the way that the rules were made."""

from fuzzylib.core.database import fuzzify
from fuzzylib.core.transactions import Transactions, refuse_left_out
from fuzzylib.findings.discover import recount
from fuzzylib.rules import reuse
from fuzzylib.rules.ruleset import Rules


def score(rules: Rules, data: Transactions, *, product: bool, threads: int) -> Rules:
    """Findings are counted by their printed ranges, and other rules by their degrees."""
    rules = rules.compact()
    refuse_left_out(rules.terms.item_names(), data.identifiers)
    if rules.are_findings:
        return recount(rules, data)
    return reuse.score(rules, fuzzify(data, rules.terms), product=product, threads=threads)
