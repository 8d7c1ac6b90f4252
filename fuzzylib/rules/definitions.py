"""The saved form of a rule: its `definition`, which is JSON in one cell of text.

    {"baskets": true, "if": [CONDITION, ...], "then": CONDITION}

A condition has its `item`, the item's `code`, its `term`, and what `membership.as_saved` gives.
Anything that the data's `Notation` holds stands beside `baskets`. One flat cell survives CSV,
spreadsheets and pandas alike, where columns of lists do not.

Definitions would be most of a very long list. Such a list has each condition only once, in the
metadata of its DataFrame or Parquet file, and its rules refer to them by name.
"""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from fuzzylib.common.names import fold
from fuzzylib.core.membership import TERM, as_saved, from_points, from_saved
from fuzzylib.core.notation import Notation
from fuzzylib.core.terms import ANY, Terms, range_name
from fuzzylib.rules.ruleset import Rules, padded_antecedents

MOST_DEFINED = 100_000
"""A longer list of rules has no column of definitions."""
METADATA = "fuzzyrules.conditions"
"""The key in a DataFrame's `attrs` for the conditions of such a list."""

Condition = Mapping[str, Any]
Definition = Mapping[str, Any]


def conditions_as_json(terms: Terms) -> list[str]:
    return [_as_json(condition) for condition in _conditions(terms)]


def framing(terms: Terms) -> tuple[str, str, str, str]:
    """The JSON before a rule's conditions, between them, before its consequent, and after."""
    return _as_json(_of_the_data(terms)).removesuffix("}") + ', "if": [', ", ", '], "then": ', "}"


def metadata(rules: Rules) -> dict[str, str]:
    """The `attrs` of the rules' DataFrame."""
    if len(rules) <= MOST_DEFINED:
        return {}
    terms = rules.compact().terms
    return {METADATA: _as_json(_of_the_data(terms) | {"conditions": _conditions(terms)})}


def _as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def _of_the_data(terms: Terms) -> dict[str, Any]:
    notation = {key: value for key, value in vars(terms.notation).items() if value}
    return {"baskets": terms.of_baskets, **notation}


def _conditions(terms: Terms) -> list[Condition]:
    items = terms.table["item"].tolist()
    return [
        {"item": terms.labels[item], "code": terms.items[item], "term": name, **saved}
        for item, name, saved in zip(items, terms.names, as_saved(terms.table), strict=True)
    ]


def terms_of_metadata(text: str) -> Terms:
    saved = json.loads(text)
    return _terms(saved["conditions"], [saved])


def rules_of(definitions: Sequence[Definition]) -> Rules:
    """Rules without measures. Raises `ValueError`, `KeyError` or `TypeError` if these are none."""
    sides = [[tuple(c.items()) for c in [*rule["if"], rule["then"]]] for rule in definitions]
    if any(len(conditions) < 2 for conditions in sides):
        raise ValueError("a rule needs a condition")
    distinct = list(dict.fromkeys(condition for conditions in sides for condition in conditions))
    distinct.sort(key=lambda condition: fold(_code(dict(condition))))
    places = {condition: place for place, condition in enumerate(distinct)}
    antecedents = padded_antecedents([[places[c] for c in conditions[:-1]] for conditions in sides])
    consequents = np.array([places[conditions[-1]] for conditions in sides], np.int64)
    return Rules(_terms(list(map(dict, distinct)), definitions), antecedents, consequents, {})


def _code(condition: Condition) -> str:
    return str(condition.get("code", condition["item"]))


def _terms(conditions: Sequence[Condition], about: Iterable[Definition]) -> Terms:
    """`about` are the definitions, for what they say of the data."""
    said = {key: value for definition in about for key, value in definition.items()}
    notation = Notation(**{key: said[key] for key in vars(Notation()) if key in said})
    labels = {_code(condition): str(condition["item"]) for condition in conditions}
    items = {code: item for item, code in enumerate(labels)}
    records = [from_saved(items[_code(condition)], condition) for condition in conditions]
    table = np.concatenate([np.empty(0, TERM), *records], dtype=TERM)
    table["bought"] = bool(said.get("baskets"))
    names = [str(condition["term"]) for condition in conditions]
    return Terms(list(labels), list(labels.values()), names, table, notation=notation)


def definitions_of(
    pairs: Iterable[tuple[Mapping[str, Any], Mapping[str, Any]]],
) -> list[Definition]:
    """From another tool's rules, each a pair of mappings from items to their conditions.

    A condition is a category, the two ends of a range, or three or four corners. A rule with
    several consequents counts as one rule for each.
    """
    return [
        {"if": [_stated(*condition) for condition in before.items()], "then": _stated(*consequent)}
        for before, after in pairs
        for consequent in after.items()
    ]


def _stated(item: str, values: Any) -> Condition:
    if np.isscalar(values):
        return {"item": item, "term": str(values), "shape": "category"}
    points = [float(value) for value in values]
    if len(points) not in (2, 3, 4) or not all(a <= b for a, b in pairwise(points)):
        raise ValueError(f"expected a category or two to four rising numbers for '{item}'")
    if len(points) == 2:
        points = [points[0], points[0], points[1], points[1]]
    # The printed range is where the degree is a half or more.
    least, most = (points[0] + points[1]) / 2, (points[-2] + points[-1]) / 2
    is_any = math.isinf(least) and math.isinf(most)
    record = from_points([0], np.array([[-np.inf, 1, np.inf] if is_any else points]))
    record["least"], record["most"] = least, most
    return {"item": item, "term": ANY if is_any else range_name(least, most), **as_saved(record)[0]}
