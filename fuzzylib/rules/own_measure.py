"""A measure from a user's function, which sees the supports of all the rules at once."""

from typing import Any

import numpy as np

from fuzzylib.common.names import AND
from fuzzylib.errors import FuzzyRulesError
from fuzzylib.measures import RANKINGS, Supports
from fuzzylib.rules.ruleset import Rules
from fuzzylib.settings.plugins import Plugin

_BUILT_IN = {*RANKINGS, "redundant"}
_TEXT_COLUMNS = ("antecedent", "consequent", "sentence", "support_words", "confidence_words")


def column_of(rank_by: str) -> str:
    """A user's measure goes by its function's name, unless a column has that name already."""
    if not isinstance(rank_by, Plugin):
        return rank_by
    name = rank_by.short_name
    return str(rank_by) if name in _BUILT_IN or name.startswith(_TEXT_COLUMNS) else name


def own_columns(rules: Rules) -> list[str]:
    """The names of those of the rules' measures that are a user's."""
    return [name for name in rules.measures if name not in _BUILT_IN]


def with_own_measure(
    rules: Rules, plugin: Plugin, options: dict[str, Any], transactions: int
) -> Rules:
    known = ("antecedent_support", "consequent_support", "plain_support", "chance_support")
    supports = Supports._make([*(rules.measures[name].copy() for name in known), transactions])
    function, keywords = plugin.function, plugin.keywords(options)
    with plugin.blamed("failed"), np.errstate(divide="ignore", invalid="ignore"):
        returned = function(supports, **keywords)
    with plugin.blamed("returned something other than numbers"):
        values = np.array(returned, float)
    if values.shape != (len(rules),):
        raise FuzzyRulesError(
            f"{plugin} returned {'nothing' if returned is None else f'the shape {values.shape}'}; "
            f"expected one number for each of the {len(rules):,} rules"
        )
    if np.isnan(values).any():
        first, text_of = np.isnan(values).argmax(), rules.terms.text_of
        before = AND.join(text_of(term) for term in rules.antecedents[first] if term >= 0)
        raise FuzzyRulesError(
            f"{plugin} returned NaN for the rule {before} -> {text_of(rules.consequents[first])}; "
            "give such a rule a number, or -inf to rank it last"
        )
    return rules.with_measures(**{column_of(plugin): values})
