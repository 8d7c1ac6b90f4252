"""What a column's name says of its part: an outcome, or something that is given from the start.

A link reads the same both ways to a test, but not to a person. They ask which passengers survived,
and not which survivors were women.
"""

import re

from fuzzylib.common.names import bare
from fuzzylib.core.transactions import Transactions

# Patterns for a column's name, in lower case and without punctuation.
_OUTCOME = (
    "(is|has|was)?(class|target|label|outcome|result|diagnosis|churn(ed)?|exited|attrition"
    "|surviv(ed|al)|died|default(ed)?|fraud|spam|admit(ted)?|approved|converted|cancell?ed"
    "|(net|gross)?profit|(sale|selling)?price|sales|revenue|total|cnt)"
)
_GIVEN = (
    "sex|gender|age|agegroup|species|race|ethnicity|country|region|state|city|latitude|longitude"
    "|year|quarter|month|weekday|hour|season|segment|category|subcategory"
)


def outcomes(data: Transactions) -> frozenset[int]:
    """The columns that the owner of a table would want explained."""
    return _named(data, _OUTCOME)


def givens(data: Transactions) -> frozenset[int]:
    """The columns of a table that the others cannot well have brought about."""
    return _named(data, _GIVEN)


def _named(data: Transactions, pattern: str) -> frozenset[int]:
    names = () if data.quantities else data.labels
    return frozenset(item for item, name in enumerate(names) if re.fullmatch(pattern, bare(name)))
