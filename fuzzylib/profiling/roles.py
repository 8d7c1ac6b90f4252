"""What a column's name says of its part: an outcome, or something that is given from the start.

A link reads the same both ways to a test, but not to a person. They ask which passengers survived,
and not which survivors were women.
"""

import re

from fuzzylib.common.names import bare
from fuzzylib.core.transactions import Transactions

# Patterns for a column's name, in lower case and without punctuation.
_RESULT = (
    "target|label|outcome|result|decision|diagnosis|churn(ed)?|exited|attrition|surviv(ed|al)|died"
    "|default(ed)?|fraud|spam|admit(ted)?|approved|converted|purchased?|tip|cancell?ed|profit|price|sales|revenue"
)
_OUTCOME = f"(is|has|was)?({_RESULT}|class|total|cnt)"
_LIKELY_OUTCOME = f".*({_RESULT}|value)|(class|target).*"
_MOST_LIKELY = 2
"""If more columns have such names, those are of measurements."""
_GIVEN = (
    "sex|gender|age|agegroup|species|race|ethnicity|country|region|state|city"
    "|year|quarter|month|week|weekday|hour|season|segment|category|subcategory"
    "|site|treatment|dose"
)
_COORDINATE = "lat(itude)?|lon(g|gitude)?|lng"


def outcomes(data: Transactions) -> frozenset[int]:
    """The columns that the owner of a table would want explained."""
    likely = _named(data, _LIKELY_OUTCOME)
    return _named(data, _OUTCOME) or (likely if len(likely) <= _MOST_LIKELY else frozenset())


def givens(data: Transactions) -> frozenset[int]:
    """The columns of a table that the others cannot well have brought about."""
    dates = () if data.quantities else data.dependence.calendar
    return _named(data, _GIVEN) | {item for item, name in enumerate(data.items) if name in dates}


def coordinates(data: Transactions) -> frozenset[int]:
    """The columns that say where on the map a row is. Nothing explains that."""
    return _named(data, _COORDINATE)


def _named(data: Transactions, pattern: str) -> frozenset[int]:
    names = () if data.quantities else data.labels
    return frozenset(item for item, name in enumerate(names) if re.fullmatch(pattern, bare(name)))
