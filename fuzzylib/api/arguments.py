"""Rules and data in any of their forms, as the verbs take them."""

from dataclasses import replace
from typing import Any, TypeAlias

import pandas as pd

from fuzzylib.api.checks import Table
from fuzzylib.api.stages import source_of
from fuzzylib.core.database import FuzzyDatabase, described
from fuzzylib.core.terms import Terms
from fuzzylib.core.transactions import Transactions, refuse_left_out
from fuzzylib.errors import FuzzyRulesError
from fuzzylib.reading.new_data import read_for
from fuzzylib.rules.ruleset import Rules

RuleSet: TypeAlias = Table | pd.Series | list[Any]


def terms_in(data: Any, terms: Terms | None) -> Terms | None:
    """The terms that rules are matched to by name: those given, or else a fuzzy database's."""
    if terms is not None and not isinstance(terms, Terms):
        raise TypeError(
            f"expected what fuzzylib.learn returns, not a {type(terms).__name__}; "
            "`learn(data, saved)` opens saved terms"
        )
    return data.terms if terms is None and isinstance(data, FuzzyDatabase) else terms


def transactions_for(
    conditions: Terms, data: Any, source: dict[str, Any], *, all_columns: bool = False
) -> Transactions:
    """Raw data is read with the conditions' types. Of a table, only their columns are, unless
    `all_columns` are asked for."""
    if not isinstance(data, Transactions | FuzzyDatabase):
        given = source_of(data, source)
        return read_for(conditions, *given, all_columns=all_columns)
    for key in source:
        raise FuzzyRulesError(f"`{key}` has no meaning for data that has already been read")
    if isinstance(data, Transactions):
        return data
    if data.transactions is None:
        raise FuzzyRulesError("this fuzzy database has only degrees; give its transactions")
    return data.transactions


def require_columns(conditions: Terms, data: Transactions) -> None:
    """An item that no basket has was not bought, but a column that a table lacks is unknown."""
    if conditions.of_baskets or data.quantities:
        return
    refuse_left_out(conditions.item_names(), data.identifiers)
    places = data.places_of(conditions.items, conditions.labels)[conditions.table["item"]]
    for name in conditions.select(places < 0).item_names():
        raise FuzzyRulesError(f"the rules use '{name}', but the data has no such column")


def worded_for(rules: Rules, data: Transactions, *, by_name: bool) -> Rules:
    """The rules with what their sentences need to know of the data.

    Terms that were matched `by_name` get their printed ranges from it. Rules that carry their own
    ranges keep them, and another tool's only learn whether they speak of baskets.
    """
    if by_name and not rules.are_findings:
        return replace(rules, terms=described(data, rules.terms))
    table = rules.terms.table.copy()
    table["bought"] |= data.quantities
    return replace(rules, terms=replace(rules.terms, table=table))
