"""The files in a method's folder."""

from collections.abc import Callable
from pathlib import Path

from fuzzylib.core.transactions import Transactions
from fuzzylib.findings.scoring import score
from fuzzylib.mining.itemsets import Itemsets
from fuzzylib.output import tables
from fuzzylib.output.files import write_table
from fuzzylib.rules.reuse import evidence
from fuzzylib.rules.ruleset import Rules
from fuzzylib.rules.saved import open_rules

RULES_WITH_EVIDENCE = 100


def write_method(
    folder: Path,
    itemsets: Itemsets,
    rules: Rules,
    data: Callable[[], Transactions],
    *,
    threads: int,
) -> None:
    """`data` loads the transactions, which only the setting `score` needs."""
    database, settings = itemsets.database, itemsets.settings
    files = {
        "terms": [tables.terms_table(database.terms)],
        "itemsets": tables.itemset_tables(itemsets),
        "rules": tables.rule_tables(rules, settings.algebras.thresholds.build()),
    }
    if database.terms.history:
        files["history"] = [tables.history_table(database.terms)]
    if settings.rules.evidence:
        leading = rules.leading(RULES_WITH_EVIDENCE)
        found = evidence(leading, database, settings.rules.evidence, product=settings.product)
        files["evidence"] = [tables.evidence_table(leading, found)]
    if settings.score is not None:
        saved = open_rules(settings.score).rules(database.terms)
        scored = score(saved, data(), product=settings.product, threads=threads)
        files["scores"] = tables.rule_tables(scored)
    for name, batches in files.items():
        write_table(folder / name, batches, parquet=True, threads=threads)
