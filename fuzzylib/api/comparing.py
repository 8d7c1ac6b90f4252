"""Comparing methods on one data set or on several, as the workflow does."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import pandas as pd

from fuzzylib.api.checks import checked, expect
from fuzzylib.common.compiled import usable_cores
from fuzzylib.common.notebook import as_text_only
from fuzzylib.core.transactions import Transactions
from fuzzylib.errors import FuzzyRulesError, suggest
from fuzzylib.evaluation import gathering
from fuzzylib.evaluation.results import Comparison
from fuzzylib.evaluation.study import Study, study_of
from fuzzylib.evaluation.trials import run_trials
from fuzzylib.output.latex import tabular
from fuzzylib.output.small_tables import SmallTable, comparison_tables
from fuzzylib.output.study_tables import study_tables
from fuzzylib.settings.config import CompareSettings, Setup, merge
from fuzzylib.settings.method import Settings
from fuzzylib.settings.plugins import check_options
from fuzzylib.settings.recipe import refuse_idle
from fuzzylib.settings.source import Source
from fuzzylib.settings.trials import Trial, trials_for

_ALLOWED = [name for name in Settings.model_fields if name not in ("score", "public")]
_DISPLAYED = ("explained", "held-out", "rule-sets")


@dataclass(frozen=True, repr=False)
class Compared:
    """What `compare` returns. Its DataFrames have the columns of the files of the same names."""

    comparisons: dict[str, Comparison]
    study: Study

    @property
    def only(self) -> Comparison | None:
        """The comparison on the one data set, if there are no others."""
        first, *others = self.comparisons.values()
        return None if others else first

    @property
    def verdict(self) -> str:
        return (self.only or self.study).verdict

    @property
    def summary(self) -> pd.DataFrame:
        return pd.DataFrame(self.study.summary)

    @property
    def splits(self) -> pd.DataFrame:
        named = self.comparisons.items()
        return pd.DataFrame(
            {"dataset": name} | row for name, comparison in named for row in comparison.splits
        )

    @property
    def ranks(self) -> pd.DataFrame:
        return pd.DataFrame(self.study.ranks)

    @property
    def tests(self) -> pd.DataFrame:
        """Over the data sets or, if there is only one, over its splits."""
        return pd.DataFrame((self.only or self.study).tests)

    def to_latex(self, table: str) -> str:
        """A booktabs `tabular`, by the name of its file in the workflow's results."""
        if table not in (tables := self._tables()):
            raise FuzzyRulesError(f"there is no table '{table}'. {suggest(table, tables)}")
        return tabular(tables[table])

    def _tables(self) -> dict[str, SmallTable]:
        return comparison_tables(self.only) if self.only else study_tables(self.study)

    def _displayed(self) -> list[tuple[SmallTable, pd.DataFrame]]:
        tables = [table for name, table in self._tables().items() if name in _DISPLAYED]
        return [(table, pd.DataFrame(table.cells, columns=table.headings)) for table in tables]

    def __repr__(self) -> str:
        tables = (
            f"{table.title}\n{frame.to_string(index=False)}" for table, frame in self._displayed()
        )
        return "\n\n".join([self.verdict, *tables])

    def _repr_html_(self) -> str:
        tables = "".join(
            f"<p><b>{escape(table.title)}.</b> {escape(table.caption)}</p>"
            + frame.to_html(index=False, border=0)
            for table, frame in self._displayed()
        )
        return as_text_only(f"<p>{escape(self.verdict)}</p>{tables}")


def compare(
    data: Transactions | Mapping[str, Transactions],
    methods: Sequence[str] | Mapping[str, Mapping[str, Any]] = ("ga", "quantile"),
    *,
    repeats: int = 3,
    holdout: float | None = None,
    folds: int | None = None,
    rules_compared: int = 100,
    threads: int | None = None,
    **settings: Any,
) -> Compared:
    """Judge methods on the same held-out splits of a data set, or of several.

    Parameters
    ----------
    data : Transactions, or dict of them by name
        What `read` returns.
    methods : list or dict
        Names of term methods, or your own names with the settings of each.
    repeats : int
        How many times the rows are split.
    holdout : float, default 0.3
        The share of the rows that is held out.
    folds : int, optional
        In place of `holdout`: each repeat is a cross-validation with so many folds.
    rules_compared : int
        The most rules of each method that are measured on the held-out rows.
    threads : int, optional
        By default, all cores.
    **settings
        Settings for all the methods, such as `min_support`.

    Returns
    -------
    Compared
        With a `verdict`, and the DataFrames `summary`, `splits`, `ranks` and `tests`.

    Examples
    --------
    >>> birds = fz.read("data/penguins.csv", layout="table")
    >>> fz.compare(birds, ["ga", "quantile"], min_support=0.1).summary.method.tolist()
    ['ga', 'quantile']
    """
    datasets = data if isinstance(data, Mapping) else {"data": data}
    if not isinstance(methods, Mapping):
        names = [methods] if isinstance(methods, str) else methods
        methods = {name: {"terms": name} for name in names}
    if not datasets or not methods:
        raise FuzzyRulesError("give at least one data set and one method")
    for name, given in methods.items():
        if not isinstance(name, str) or not isinstance(given, Mapping):
            raise FuzzyRulesError("methods: give names, or a dict like {'mine': {'terms': spread}}")
    for transactions in datasets.values():
        expect(transactions, Transactions, "read")
    splitting = {"repeats": repeats, "folds": folds, "rules": rules_compared, "miners": False}
    how = CompareSettings.parse(splitting | ({} if holdout is None else {"holdout": holdout}))
    setups = _setups(methods, settings, next(iter(datasets.values())))
    comparisons = {
        str(name): _comparison(transactions, setups, how, threads or usable_cores())
        for name, transactions in datasets.items()
    }
    return Compared(comparisons, study_of(comparisons))


def _setups(
    methods: Mapping[str, Mapping[str, Any]], shared: Mapping[str, Any], data: Transactions
) -> list[Setup]:
    runs = {
        name: checked(merge([shared, given]), _ALLOWED, data) for name, given in methods.items()
    }
    for name, given in methods.items():
        refuse_idle(given, [runs[name]], f"methods.{name}: ")
    refuse_idle(shared, list(runs.values()))
    options = {option for settings in runs.values() for option in settings.options}
    check_options(options, [plugin for settings in runs.values() for plugin in settings.plugins])
    return [Setup("", name, Source(), None, settings, {}) for name, settings in runs.items()]


def _comparison(
    data: Transactions, setups: list[Setup], how: CompareSettings, threads: int
) -> Comparison:
    main = [Trial(place, "main", setup, timed=True) for place, setup in enumerate(setups)]
    splits = trials_for(setups, [], how, timing=False)
    done = run_trials([*main, *splits], lambda _: data, threads=threads)
    runs = {trial.setup.method: summary for trial, summary in done if trial.purpose == "main"}
    return gathering.compare(data, [(setup, runs[setup.method]) for setup in setups], done, {})
