"""The errors that users are meant to read."""

import os
from collections.abc import Iterable
from difflib import get_close_matches


class FuzzyRulesError(ValueError):
    """Bad settings or input. The message names the cause and what to change."""


class LimitError(FuzzyRulesError):
    """The result would pass `max_itemsets` or `max_rules`."""


class NoRowsError(FuzzyRulesError):
    """A table has nothing below its header."""


class NoValuesError(FuzzyRulesError):
    """There are rows, but no value in them is left to mine."""


class NoSuchTermError(FuzzyRulesError):
    """A setting names a term that its item does not have."""


def explain(error: BaseException) -> str:
    """One line for a fault that users can mend."""
    if isinstance(error, MemoryError):
        return "out of memory; raise min_support or set `sample`"
    if isinstance(error, OSError):
        cause = os.strerror(error.errno) if error.errno else str(error)
        return f"{cause}{f' ({error.filename})' if error.filename else ''}; mend that and run again"
    return str(error)


def suggest(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or else the first few."""
    spellings = {choice.casefold(): choice for choice in known}
    if nearest := get_close_matches(name.casefold(), spellings, n=1):
        return f"Did you mean '{spellings[nearest[0]]}'?"
    choices = list(spellings.values())
    return f"Choose from: {', '.join(choices[:12])}{', ...' if len(choices) > 12 else ''}."
