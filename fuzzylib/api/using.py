"""The verbs that take a rule set, whether it was mined, discovered or made by another tool."""

from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from fuzzylib.api.arguments import RuleSet, require_columns, terms_in, transactions_for, worded_for
from fuzzylib.api.checks import is_product
from fuzzylib.api.frames import rule_frame
from fuzzylib.common.compiled import usable_cores
from fuzzylib.core.database import fuzzify
from fuzzylib.core.ids import Ids
from fuzzylib.core.printed import RowFilter
from fuzzylib.core.terms import Terms
from fuzzylib.core.transactions import Transactions, refuse_left_out
from fuzzylib.errors import FuzzyRulesError, NoRowsError, NoValuesError
from fuzzylib.findings import scoring
from fuzzylib.findings.explained import READ, Yardstick
from fuzzylib.output import tables
from fuzzylib.output.mlxtend import mlxtend_frame
from fuzzylib.rules import predict as prediction
from fuzzylib.rules import reuse
from fuzzylib.rules.ruleset import Rules
from fuzzylib.rules.saved import open_rules


def score(
    rules: RuleSet,
    database: Any,
    t_norm: str = "minimum",
    *,
    terms: Terms | None = None,
    threads: int | None = None,
    **source: Any,
) -> pd.DataFrame:
    """Measure rules or findings on data that they need not come from.

    Parameters
    ----------
    rules : DataFrame, path or list
        What `find_rules` or `discover` returns, a saved file of those, or a list of another tool's
        rules as pairs such as ``({"bmi": (30, 45), "sex": "f"}, {"glucose": (140, 200)})``.
    database : Transactions, FuzzyDatabase, or anything that `read` takes
        The data. Mined rules are matched by name to the terms of a fuzzy database.
    t_norm : {"minimum", "product"}
        How the degrees of a rule's conditions meet.
    terms : Terms, optional
        Terms to match mined rules to by name, in place of the conditions that they carry.
    threads : int, optional
        By default, all cores.
    **source
        Keys of `read`, for raw data.

    Returns
    -------
    DataFrame
        For findings, their counts on this data and whether each still `holds`. For other rules,
        their unweighted measures.

    Examples
    --------
    >>> past, future = fz.read("data/penguins.csv", layout="table").split(0.3, seed=0)
    >>> bool(fz.score(fz.discover(past, count=5), future).holds.all())
    True
    """
    known, data = _rules_and_data(rules, database, terms, source)
    threads = threads or usable_cores()
    scored = scoring.score(known, data, product=is_product(t_norm), threads=threads)
    return rule_frame(scored, None, threads)


def evidence(
    rules: RuleSet,
    database: Any,
    count: int = 10,
    t_norm: str = "minimum",
    *,
    terms: Terms | None = None,
    **source: Any,
) -> pd.DataFrame:
    """List the transactions that support each rule most, and that contradict it most.

    Parameters
    ----------
    rules, database, t_norm, terms, **source
        As for `score`. `rules` may also be one row of a DataFrame.
    count : int
        The most transactions of each kind, for each rule.

    Returns
    -------
    DataFrame
        A row for each rule and transaction, with its `verdict` and `strength`. Those of a finding
        are among its hits, and among its other matches.

    Examples
    --------
    >>> findings = fz.discover(fz.read("data/penguins.csv", layout="table"))
    >>> list(fz.evidence(findings.iloc[0], "data/penguins.csv", count=1).verdict)
    ['supports', 'contradicts']
    """
    if count < 1:
        raise FuzzyRulesError(f"count: expected 1 or more, not {count}")
    known, data = _rules_and_data(rules, database, terms, source)
    refuse_left_out(known.terms.item_names(), data.identifiers)
    printed = RowFilter(data, known.terms) if known.are_findings else None
    fuzzy = fuzzify(data, known.terms)
    found = reuse.evidence(known, fuzzy, count, product=is_product(t_norm), printed=printed)
    return tables.evidence_table(known, found).to_pandas()


def predict(
    findings: RuleSet, new_data: Any, *, terms: Terms | None = None, **source: Any
) -> pd.DataFrame:
    """Give the likely items or values of new baskets or rows, each with the rule behind it.

    Parameters
    ----------
    findings : DataFrame, path or list
        Findings or any other rules, as for `score`.
    new_data : Transactions, or anything that `read` takes
        Raw data is read with the types that the rules were learned with.
    terms, **source
        As for `score`.

    Returns
    -------
    DataFrame
        A row for each transaction and item of which some rule speaks.

    Examples
    --------
    >>> birds = fz.read("data/penguins.csv", layout="table")
    >>> species = fz.discover(birds, consequent="species")
    >>> list(fz.predict(species, {"flipper_length_mm": 222, "bill_depth_mm": 14.5}).value)
    ['Gentoo']
    """
    table, terms = open_rules(findings), terms_in(new_data, terms)
    known = table.rules(terms).compact()
    rows = speaking = np.empty(0, np.int64)
    ids = Ids.of_numbers(rows)
    if (data := _data_to_predict(known, new_data, source)) is not None:
        known, ids = worded_for(known, data, by_name=terms is not None), data.ids
        rows, speaking = prediction.predict(known, data)
    sentences = table.columns.get("sentence") if terms is None else None
    frame = tables.predictions_table(known, sentences, ids, rows, speaking).to_pandas()
    if isinstance(new_data, pd.DataFrame) and ids.numbered:
        frame["index"] = new_data.index.take(frame["transaction"].astype(int) - 1).to_flat_index()
    return frame


def explained(
    rules: RuleSet,
    training: Any,
    held_out: Any,
    terms: Terms | None = None,
    t_norm: str = "minimum",
    *,
    as_printed: bool = True,
    **source: Any,
) -> float:
    """Give the share of held-out data that the first 20 rules or findings predict.

    Parameters
    ----------
    rules, terms, t_norm, **source
        As for `score`.
    training, held_out : Transactions, or anything that `read` takes
        The rows on which each rule's effect is fitted, and those on which it is judged.
    as_printed : bool
        Whether a condition holds fully within its printed range and nowhere else, as a reader
        takes it. Otherwise it holds to its degree.

    Returns
    -------
    float
        0 is no better than the average, and 1 is perfect.

    Examples
    --------
    >>> past, future = fz.read("data/penguins.csv", layout="table").split(0.3, seed=0)
    >>> fz.explained(fz.discover(past), past, future) > 0.4
    True
    """
    terms = terms_in(None, terms)
    known = open_rules(rules).rules(terms)[:READ].compact()
    parts = [
        transactions_for(known.terms, p, source, all_columns=True) for p in (training, held_out)
    ]
    for part in parts:
        require_columns(known.terms, part)
    known = worded_for(known, parts[0], by_name=terms is not None)
    return Yardstick(*parts).explained(known, as_printed=as_printed, product=is_product(t_norm))


def to_mlxtend(rules: RuleSet) -> pd.DataFrame:
    """Give rules or findings the columns of mlxtend's `association_rules`, by its formulas.

    Parameters
    ----------
    rules : DataFrame or path
        Rules with their supports, as `find_rules`, `discover` and `score` return them.

    Returns
    -------
    DataFrame

    Examples
    --------
    >>> findings = fz.discover(fz.read("data/groceries.csv.gz"), count=1)
    >>> fz.to_mlxtend(findings).antecedents.map(len).tolist()
    [1]
    """
    frame = mlxtend_frame(open_rules(rules))
    return frame.set_axis(rules.index) if isinstance(rules, pd.DataFrame) else frame


def _rules_and_data(
    rules: RuleSet, data: Any, terms: Terms | None, source: dict[str, Any]
) -> tuple[Rules, Transactions]:
    terms = terms_in(data, terms)
    known = open_rules(rules).rules(terms).compact()
    transactions = transactions_for(known.terms, data, source)
    require_columns(known.terms, transactions)
    return worded_for(known, transactions, by_name=terms is not None), transactions


def _data_to_predict(rules: Rules, data: Any, source: dict[str, Any]) -> Transactions | None:
    """None if there is no rule to speak, or nothing to speak of."""
    if not len(rules):
        return None
    try:
        return transactions_for(rules.antecedent_terms(), data, source)
    except NoValuesError:
        return None
    except NoRowsError:
        if isinstance(data, str | PathLike):  # Its header may have been misread.
            raise
        return None
