"""Discovering findings."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from fuzzylib.api.checks import Table, expect
from fuzzylib.api.frames import rule_frame
from fuzzylib.api.stages import learn
from fuzzylib.common.progress import log
from fuzzylib.core.terms import Terms
from fuzzylib.core.transactions import Transactions
from fuzzylib.findings import discover as discovery
from fuzzylib.settings.method import Discovery


def discover(
    data: Transactions,
    terms: Terms | Table | Callable[..., Any] | None = None,
    count: int = 20,
    antecedent: str | list[str] | None = None,
    consequent: str | list[str] | None = None,
    *,
    max_length: int = 3,
) -> pd.DataFrame:
    """Find the short list of rules that explain most and are not chance. It needs no thresholds.

    Parameters
    ----------
    data : Transactions
        What `read` returns.
    terms : Terms, or anything that `learn` takes
        By default, those that `ga` learns from the data.
    count : int
        The most findings.
    antecedent, consequent : str or list of str, optional
        The items, or single terms such as ``"beef=High"``, that are allowed on each side.
    max_length : int
        The most conditions in a finding, with its consequent.

    Returns
    -------
    DataFrame
        The findings in reading order, with the columns of findings.parquet.

    Examples
    --------
    >>> birds = fz.read("data/penguins.csv", layout="table")
    >>> sorted(set(fz.discover(birds, consequent="species").consequent_term))
    ['Adelie', 'Chinstrap', 'Gentoo']
    """
    expect(data, Transactions, "read")
    sides = {"antecedent": antecedent, "consequent": consequent}
    wanted = Discovery.parse({"count": count, "max_length": max_length, **sides})
    if not isinstance(terms, Terms):
        terms = learn(data, "ga" if terms is None else terms)
    findings = discovery.discover(data, terms, wanted)
    if count and not len(findings):
        log.warning("%s", findings.why_empty)
    return rule_frame(findings, None, threads=1)
