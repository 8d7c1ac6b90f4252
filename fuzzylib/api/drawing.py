"""The workflow's figures, on Axes of your own. Each function returns the Axes that it drew on."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
import pandas as pd
from matplotlib.axes import Axes

from fuzzylib.api.arguments import RuleSet, terms_in
from fuzzylib.api.checks import expect
from fuzzylib.api.comparing import Compared
from fuzzylib.core.terms import HISTORY, Terms
from fuzzylib.core.transactions import Transactions
from fuzzylib.errors import FuzzyRulesError, suggest
from fuzzylib.output.figures import comparisons, structures, studies, style
from fuzzylib.output.figures.terms import draw_courses, draw_item, item_named
from fuzzylib.rules.predict import track_record
from fuzzylib.rules.saved import open_rules


def plot_terms(data: Transactions, terms: Terms, item: str, *, ax: Axes | None = None) -> Axes:
    """Draw an item's terms over the histogram of its values.

    Parameters
    ----------
    data : Transactions
        The data of the histogram.
    terms : Terms
        What `learn` returns.
    item : str
        The name of a numeric item.
    ax : Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    >>> birds = fz.read("data/penguins.csv", layout="table")
    >>> fz.plot_terms(birds, fz.learn(birds), "body_mass_g").get_title()
    'body_mass_g'
    """
    expect(data, Transactions, "read")
    expect(terms, Terms, "learn")
    number = item_named(data, item, "item")
    with _drawing(ax) as panel:
        draw_item(panel, data, terms, number)
        panel.set_ylabel("Degree")
        lines = style.labelled(panel)
        below: dict[str, Any] = {"loc": "upper center", "bbox_to_anchor": (0.5, -0.12), "ncols": 4}
        panel.legend(lines.values(), lines, fontsize=style.small(), frameon=False, **below)
    return panel


def plot_convergence(terms: Terms, measure: str = "fitness", *, ax: Axes | None = None) -> Axes:
    """Draw each generation's best chromosome: the mean over the items, and a band for their range.

    Parameters
    ----------
    terms : Terms
        Terms that a GA learned.
    measure : {"fitness", "suitability", "large_terms"}
        What to draw.
    ax : Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    >>> birds = fz.read("data/penguins.csv", layout="table")
    >>> fz.plot_convergence(fz.learn(birds)).get_xlabel()
    'Generation'
    """
    expect(terms, Terms, "learn")
    if not terms.history:
        raise FuzzyRulesError("these terms were not learned by a GA, so they have no generations")
    _check("measure", measure, HISTORY.names or ())
    with _drawing(ax) as panel:
        draw_courses(panel, list(terms.history.values()), measure)
    return panel


def plot_rules(
    rules: RuleSet, terms: Terms | None = None, count: int = 10, *, ax: Axes | None = None
) -> Axes:
    """Draw the first rules or findings as a graph.

    Parameters
    ----------
    rules : DataFrame, path or list
        Any rule set, as for `score`.
    terms : Terms, optional
        The terms that the rules were mined with, if they do not carry their own conditions.
    count : int
        How many are drawn.
    ax : Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    >>> birds = fz.read("data/penguins.csv", layout="table")
    >>> len(fz.plot_rules(fz.discover(birds), count=3).patches)  # A box for each.
    3
    """
    rules = rules.head(count) if isinstance(rules, pd.DataFrame) else rules
    if not len(known := open_rules(rules).rules(terms_in(None, terms))[:count]):
        raise FuzzyRulesError("there are no rules to draw")
    if "confidence" not in known.measures:
        known = known.with_measures(confidence=track_record(known)["confidence"])
    with _drawing(ax) as panel:
        structures.draw_rules(panel, known)
    return panel


def plot_scores(
    compared: Compared,
    measure: str = "explained",
    dataset: str | None = None,
    *,
    ax: Axes | None = None,
) -> Axes:
    """Draw each method's held-out mean and its 95% interval.

    Parameters
    ----------
    compared : Compared
        What `compare` returns.
    measure : str
        A held-out measure, such as "explained" or "heldout_lift".
    dataset : str, optional
        Which data set, if there are several.
    ax : Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    >>> birds = fz.read("data/penguins.csv", layout="table")
    >>> fz.plot_scores(fz.compare(birds, min_support=0.1)).get_xlabel()
    'Explained'
    """
    expect(compared, Compared, "compare")
    if dataset is not None or not (comparison := compared.only):
        _check("dataset", dataset, compared.comparisons)
        comparison = compared.comparisons[str(dataset)]
    rows = comparison.methods
    _check("measure", measure, {name: None for row in rows for name in row if f"{name}_low" in row})
    with _drawing(ax) as panel:
        comparisons.draw_means(panel, rows, measure)
    return panel


def plot_ranks(compared: Compared, measure: str = "explained", *, ax: Axes | None = None) -> Axes:
    """Draw the critical-difference diagram of a comparison on several data sets.

    Parameters
    ----------
    compared : Compared
        What `compare` returns.
    measure : str
        The held-out measure by which the methods are ranked.
    ax : Axes, optional
        Where to draw. By default, on a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    >>> made_up = {seed: fz.read(simulate={"transactions": 200, "seed": seed}) for seed in (0, 1)}
    >>> fz.plot_ranks(fz.compare(made_up, repeats=1, min_support=0.1)).get_xlabel()
    'Mean rank'
    """
    expect(compared, Compared, "compare")
    if not compared.study.rankings:
        raise FuzzyRulesError("ranks need two methods with held-out splits on two data sets")
    _check("measure", measure, compared.study.rankings)
    with _drawing(ax) as panel:
        studies.draw_ranks(panel, compared.study.rankings[measure])
    return panel


def _check(key: str, name: str | None, known: Collection[str]) -> None:
    if name not in known:
        hint = suggest(str(name), known) if known else "There is none without held-out splits."
        raise FuzzyRulesError(f"{key}: there is no '{name}' to draw. {hint}")


@contextmanager
def _drawing(ax: Axes | None) -> Iterator[Axes]:
    """Your own style holds, apart from the colours. Without Axes, pyplot makes a new figure."""
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.figure(figsize=(6, 3.4), layout="constrained").add_subplot()
    with matplotlib.rc_context(style.PALETTE):
        yield ax
