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
from fuzzylib.output.data_frames import keys_of, with_every_basket
from fuzzylib.reading import layouts
from fuzzylib.reading.saved_terms import read_terms
from fuzzylib.rules import sizing
from fuzzylib.settings.method import LEARNING, SEARCH, Selection, Settings
from fuzzylib.settings.plugins import check_options
from fuzzylib.settings.recipe import refuse_idle
from fuzzylib.settings.source import Source


def read(data: Table | Iterable[Any] | None = None, **source: Any) -> Transactions:
    """Read and clean a data set, or make one up.

    Parameters
    ----------
    data : path, DataFrame or list
        A file, a table in memory, or baskets. A basket is a list of items, or a dict of items and
        quantities, and a single one will do. Leave it out with `simulate`.
    **source
        The keys of a data set in a config; docs/config.md lists them all. The usual ones are:
    layout : {"baskets", "lists", "matrix", "table"}, optional
        What a row is. It may be left out where the file leaves no doubt.
    transaction, item, quantity, label : str, optional
        The columns of baskets, if they have other names.
    columns, ignore, nominal : list of str, optional
        The columns of a table to use, to leave out, and to take as categories.
    subject, time : str, optional
        The columns that say whose each transaction is, and when it was made. By default they are
        those that clearly play these parts, and "none" turns either off.
    simulate : dict, optional
        The keys of a simulation, such as ``{"kind": "planted"}``.

    Returns
    -------
    Transactions
        Its `cleaning` counts what was dropped or merged.

    Examples
    --------
    >>> fz.read("data/penguins.csv", layout="table")
    <Transactions: 344 transactions, 7 items>
    >>> fz.read([{"tea": 2, "jam": 1}, {"tea": 5}]).items
    ['jam', 'tea']
    """
    transactions = layouts.read(*source_of(data, source))
    if isinstance(data, pd.DataFrame) and keys_of(data).get("layout") == "baskets" and not source:
        return with_every_basket(transactions, data)
    return transactions


def source_of(data: Any, keys: dict[str, Any]) -> tuple[Source, Any]:
    """The checked keys, and the data in memory that stands in for their file, if there is any."""
    if (data is None) == ("simulate" not in keys):
        raise FuzzyRulesError("give either a file, a DataFrame, a list of baskets or `simulate`")
    if data is None or isinstance(data, str | PathLike):
        return Source.parse({"path": data, **keys}), None
    if isinstance(data, pd.DataFrame) and "layout" not in keys:  # It may come from `to_frame`.
        keys = keys_of(data) | keys
    return Source.parse(keys), data


def learn(
    data: Transactions,
    terms: Table | Callable[..., Any] = "ga",
    *,
    threads: int | None = None,
    **settings: Any,
) -> Terms:
    """Make each item's terms, such as Low, Middle and High.

    Parameters
    ----------
    data : Transactions
        What `read` returns.
    terms : str, callable, path or DataFrame
        A method such as "ga", "hedge" or "quantile", a function of your own, or saved terms.
    threads : int, optional
        By default, all cores.
    **settings
        The config's settings for terms and for the GA; docs/config.md lists them all. One that the
        method has no use for is an error. The usual ones are:
    n_terms : int, optional
        The number of terms for each item, by default 3. A GA may use fewer. If none is given, `ga`
        may use up to 5 where the data calls for them.
    min_support : float or str, default 0.01
        The support that you will mine at, since a GA looks for terms that reach it.
    seed : int, default 0
        For a GA's random numbers.

    Returns
    -------
    Terms

    Examples
    --------
    >>> birds = fz.read("data/penguins.csv", layout="table")
    >>> terms = fz.to_frame(fz.learn(birds, "quantile", n_terms=2))
    >>> terms.query("item == 'body_mass_g'").peak.tolist()
    [3550.0, 4750.0]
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
    """Give each transaction its degree in each term.

    Parameters
    ----------
    data : Transactions
        What `read` returns.
    terms : Terms
        What `learn` returns, for this data or for other data with the same items.

    Returns
    -------
    FuzzyDatabase

    Examples
    --------
    >>> shop = fz.read([{"tea": 1}, {"tea": 2}, {"tea": 3}])
    >>> database = fz.fuzzify(shop, fz.learn(shop, "fixed", peaks=[1, 3]))
    >>> database.column(0).tolist()  # The degrees of tea=Low.
    [1.0, 0.5, 0.0]
    """
    expect(data, Transactions, "read")
    expect(terms, Terms, "learn")
    return replace(chain_of(Settings(), 1, data=data, terms=terms).fuzzify(), transactions=data)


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
    """Find the frequent itemsets.

    Parameters
    ----------
    database : FuzzyDatabase
        What `fuzzify` returns.
    min_support : float or str, optional
        A fraction, a percentage or words such as "Less Low". By default it is 0.01, or in a small
        table the share of five rows. If that would give over 100,000 rules, the length and then the
        support are tightened, and a warning says how.
    importance : path or DataFrame, optional
        Ratings of the items, by which supports are then weighted.
    antecedent, consequent : str or list of str, optional
        The items or terms that are allowed on each side of a rule. They narrow the search.
    threads : int, optional
        By default, all cores.
    **settings
        `miner` ("apriori" or "fpgrowth"), `max_length`, `t_norm` ("minimum" or "product"),
        `max_itemsets` and `algebras`, as in a config.

    Returns
    -------
    Itemsets

    Examples
    --------
    >>> shop = fz.read([["tea", "jam"], ["tea", "jam"], ["ham"]])
    >>> itemsets = fz.mine(fz.fuzzify(shop, fz.learn(shop)), min_support=0.5)
    >>> fz.to_frame(itemsets).itemset.tolist()
    ['jam=Any', 'tea=Any', 'jam=Any & tea=Any']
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
    """Make the rules of some itemsets, and choose among them.

    Parameters
    ----------
    itemsets : Itemsets
        What `mine` returns.
    min_confidence : float or str
        A fraction, a percentage or words such as "More High".
    max_rules : int, optional
        A longer list is refused. By default that is 5,000,000.
    options : dict, optional
        Values for a `rank_by` function of your own.
    threads : int, optional
        By default, all cores.
    **selection
        The keys of the config's `rules` block: `rank_by`, `top_k`, `min_lift`, `max_p`,
        `drop_redundant`, `significance`, `antecedent` and `consequent`.

    Returns
    -------
    DataFrame
        The rules, best first, with the columns of rules.parquet.

    Examples
    --------
    >>> shop = fz.read([["tea", "jam"], ["tea", "jam"], ["tea"], ["ham"]])
    >>> itemsets = fz.mine(fz.fuzzify(shop, fz.learn(shop)), min_support=0.5)
    >>> fz.find_rules(itemsets, min_confidence=0.9).sentence.tolist()
    ['If jam is bought, then tea is bought.']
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
