"""Rules on other data, and the transactions behind them."""

import pandas as pd

from fuzzylib.api.checks import Table, is_product
from fuzzylib.api.frames import rule_frame
from fuzzylib.common.compiled import usable_cores
from fuzzylib.core.database import FuzzyDatabase
from fuzzylib.output import tables
from fuzzylib.rules import reuse
from fuzzylib.rules.saved import read_rules


def score(
    rules: Table, database: FuzzyDatabase, t_norm: str = "minimum", *, threads: int | None = None
) -> pd.DataFrame:
    """The rules' unweighted measures on new data, fuzzified with the terms that they use."""
    known = read_rules(rules, database.terms)
    threads = threads or usable_cores()
    scored = reuse.score(known, database, product=is_product(t_norm), threads=threads)
    return rule_frame(scored, None, threads)


def evidence(
    rules: Table | pd.Series, database: FuzzyDatabase, count: int = 10, t_norm: str = "minimum"
) -> pd.DataFrame:
    """For one rule or several, the transactions that support it most and contradict it most."""
    if isinstance(rules, pd.Series):
        rules = pd.DataFrame([rules.to_dict()])
    known = read_rules(rules, database.terms)
    found = reuse.evidence(known, database, count, product=is_product(t_norm))
    return tables.evidence_table(known, found).to_pandas()
