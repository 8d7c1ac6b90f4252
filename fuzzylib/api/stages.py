"""From a file to its rules, one stage at a time."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from fuzzylib.api.checks import Table, chain_of, checked, expect
from fuzzylib.api.frames import rule_frame
from fuzzylib.common.progress import log
from fuzzylib.core.database import FuzzyDatabase
from fuzzylib.core.terms import Terms
from fuzzylib.core.transactions import Transactions
from fuzzylib.errors import FuzzyRulesError
from fuzzylib.learning import methods
from fuzzylib.mining.itemsets import Itemsets
from fuzzylib.reading import layouts
from fuzzylib.reading.saved_terms import read_terms
from fuzzylib.rules import sizing
from fuzzylib.settings.method import LEARNING, SEARCH, Selection, Settings
from fuzzylib.settings.plugins import check_options
from fuzzylib.settings.recipe import refuse_idle
from fuzzylib.settings.source import Source


def read(data: Table | Iterable[Any] | None = None, **source: Any) -> Transactions:
    """Read a file, a DataFrame or a list of baskets, or with `simulate={...}` make up some.

    A basket is a list of items, or a dict of items and quantities. A single one will do.
    Keywords are those of a data set in the config: `layout`, `transaction`, `item` and so on.
    """
    return layouts.read(*source_of(data, source))


def source_of(data: Any, keys: dict[str, Any]) -> tuple[Source, Any]:
    """The checked keys, and the data in memory that stands in for their file, if there is any."""
    if (data is None) == ("simulate" not in keys):
        raise FuzzyRulesError("give either a file, a DataFrame, a list of baskets or `simulate`")
    if data is None or isinstance(data, str | PathLike):
        return Source.parse({"path": data, **keys}), None
    return Source.parse(keys), data


def learn(
    data: Transactions,
    terms: Table | Callable[..., Any] = "ga",
    *,
    threads: int | None = None,
    **settings: Any,
) -> Terms:
    """Make each item's terms by a method or function, or load them from a file or DataFrame.

    The GAs take the `min_support` that mining will use, since they look for large terms.
    """
    expect(data, Transactions, "read")
    allowed = [*LEARNING, "min_support"]
    if isinstance(terms, pd.DataFrame):
        chosen = checked(settings, allowed, data).model_copy(update={"terms": Path()})
        refuse_idle(settings, [chosen])
        check_options(chosen.options, [])
        return methods.gather(data, [read_terms(terms, data)], chosen.keep)
    chosen = checked({"terms": terms, **settings}, allowed, data)
    refuse_idle(settings, [chosen])
    return chain_of(chosen, threads, data=data).learn()


def fuzzify(data: Transactions, terms: Terms) -> FuzzyDatabase:
    """Each transaction's degrees in the terms, which may have been learned from other data."""
    expect(data, Transactions, "read")
    expect(terms, Terms, "learn")
    return chain_of(Settings(), 1, data=data, terms=terms).fuzzify()


def mine(
    database: FuzzyDatabase,
    min_support: float | str | None = None,
    *,
    importance: Table | None = None,
    antecedent: str | list[str] | None = None,
    consequent: str | list[str] | None = None,
    threads: int | None = None,
    **settings: Any,
) -> Itemsets:
    """Find the frequent itemsets, weighted if there is a table of `importance` ratings.

    Without a `min_support` it is 0.01, or in a small table the share of five rows. If that would
    give over 100,000 rules, the length and then the support are tightened, and a warning says how.

    `antecedent` and `consequent` name the items allowed on each side of a rule, and narrow the
    search. Other keywords: `miner`, `max_length`, `t_norm`, `max_itemsets` and `algebras`.
    """
    targets = {"antecedent": antecedent, "consequent": consequent}
    expect(database, FuzzyDatabase, "fuzzify")
    given = {"min_support": min_support, **settings}
    chosen = checked(given, [*SEARCH, "min_support", "max_itemsets", "algebras"], database)
    chosen = chosen.model_copy(update={"rules": Selection.parse(targets)})
    itemsets = chain_of(chosen, threads, database=database, ratings=importance).mine()
    if note := sizing.tightening(chosen, itemsets):
        log.warning("%s", note)
    return itemsets


def find_rules(
    itemsets: Itemsets,
    min_confidence: float | str = 0.5,
    *,
    max_rules: int | None = None,
    options: Mapping[str, Any] | None = None,
    threads: int | None = None,
    **selection: Any,
) -> pd.DataFrame:
    """The rules, best first, with the columns of rules.parquet.

    Keywords are those of the config's `rules` block, such as `top_k`, `rank_by` and `min_lift`.
    `rank_by` may be a function of your own, which is given the `options`.
    """
    expect(itemsets, Itemsets, "mine")
    if selection.get("evidence"):
        raise FuzzyRulesError("`evidence` has no effect here; call fuzzylib.evidence")
    mined = itemsets.settings
    for side in ("antecedent", "consequent"):
        if side in selection and getattr(mined.rules, side) is not None:
            raise FuzzyRulesError(f"`{side}` was already chosen when the itemsets were mined")
    wanted = Selection.parse({**mined.rules.model_dump(), **selection})
    chosen = Settings.parse(
        mined.model_dump()
        | {
            "min_confidence": min_confidence,
            "rules": wanted,
            "options": options or {},
            "max_rules": max_rules or mined.max_rules,
        }
    )
    chain = chain_of(chosen, threads, itemsets=replace(itemsets, settings=chosen))
    return rule_frame(chain.find_rules(), chosen.algebras.thresholds.build(), chain.threads)
