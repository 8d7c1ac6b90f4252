"""What a term means, in the data's own units. Every sentence takes its ranges from here."""

import numpy as np

from fuzzylib.core.membership import BLANK, CATEGORY, is_numeric
from fuzzylib.core.terms import ANY, Terms


def written(value: float) -> str:
    """With every digit that the number has. A year gets no thousands separator."""
    return f"{float(value):{',' if abs(value) >= 10_000 else ''}}".removesuffix(".0")


def values_text(terms: Terms, term: int) -> str:
    """The values in which a term holds as it is printed, such as "1 to 4", "not red" or "blank"."""
    row = terms.table[term]
    if row["shape"] == CATEGORY:
        return terms.name_of(term)
    if row["shape"] == BLANK:
        return "known" if row["negated"] else "blank"
    return _outside(row) if row["negated"] else range_text(_opened(terms, term))


def _opened(terms: Terms, term: int) -> np.void:
    """The term, without an end that only keeps out a value that its sentence leaves out anyway."""
    row, apart = terms.table[term].copy(), terms.notation.apart.get(terms.label_of(term), ())
    for end, outwards in (("least", -np.inf), ("most", np.inf)):
        if apart and np.nextafter(row[end], outwards) in apart:
            row[end] = outwards
    return row


def range_text(term: np.void) -> str:
    """A numeric term's printed range, before any negation."""
    least, most = term["least"], term["most"]
    if least > most:
        return "fits no value well"
    if least == most:
        return f"exactly {written(least)}"
    if takes_any_value(term):
        return "any amount" if term["bought"] else "any value"
    above, below = _excluded(least, -np.inf), _excluded(most, np.inf)
    if np.isinf(least):
        return f"{written(most)} or less" if below is None else f"below {written(below)}"
    if np.isinf(most):
        return f"{written(least)} or more" if above is None else f"over {written(above)}"
    if above is None and below is None:
        return f"{written(least)} to {written(most)}"
    start = f"at least {written(least)}" if above is None else f"over {written(above)}"
    stop = f"at most {written(most)}" if below is None else f"below {written(below)}"
    return f"{start} but {stop}"


def _excluded(end: float, outwards: float) -> float | None:
    """The round number just outside a range's end, if the end stands for one; see `core.ranges`."""
    if np.isinf(end):
        return None
    neighbour = float(np.nextafter(end, outwards)) + 0.0
    return neighbour if len(repr(neighbour)) + 2 < len(repr(float(end))) else None


def _outside(term: np.void) -> str:
    least, most = term["least"], term["most"]
    if least > most:
        return "any value"
    if takes_any_value(term):
        return "none" if term["bought"] else "no value"
    above, below = _excluded(least, -np.inf), _excluded(most, np.inf)
    if np.isinf(least):
        rest = f"over {written(most)}" if below is None else f"{written(below)} or more"
        return f"none or {rest}" if term["bought"] else rest
    if np.isinf(most):
        return f"below {written(least)}" if above is None else f"{written(above)} or less"
    return f"other than {written(least)}" if least == most else f"outside {range_text(term)}"


def takes_any_value(term: np.void) -> bool:
    return term["least"] == -np.inf and term["most"] == np.inf


def meaning(terms: Terms, term: int) -> tuple[str, str]:
    """What a rule's sentence calls a term, and its values if the name does not give them.

    Such as ("High", "4 or more"), or ("bought", "") if the amount plays no part.
    """
    row, values = terms.table[term], values_text(terms, term)
    if not is_numeric(row) or terms.is_named_by_range(term):
        return values, ""
    if takes_any_value(row) and (row["bought"] or terms.names[term] == ANY):
        word = "bought" if row["bought"] else "known"
        return f"not {word}" if row["negated"] else word, ""
    return terms.name_of(term), values


def phrase(terms: Terms, term: int) -> str:
    """Such as "milk is High (4 or more)"."""
    name, values = meaning(terms, term)
    return f"{terms.label_of(term)} is {name}" + (f" ({values})" if values else "")


def percent(share: float) -> str:
    """Whole, unless that would say 0% or 100% of what is neither, or be coarse below 3%."""
    for decimals in range(6):
        text, least = f"{100 * share:.{decimals}f}", 10.0**-decimals if decimals else 3
        if share in (0, 1) or least <= float(text) < 100:
            break
    return f"{text}%"
