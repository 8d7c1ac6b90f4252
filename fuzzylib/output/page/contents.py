"""One method's rules, terms, items and findings, as the page's scripts take them."""

from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.colors import to_hex

from fuzzylib.core.membership import is_absence, is_inverted, is_numeric, outlines
from fuzzylib.core.terms import Terms
from fuzzylib.measures import Use, measures_for
from fuzzylib.output.excerpts import excerpt, measures_shown
from fuzzylib.output.figures import style
from fuzzylib.output.finding_sentences import stated_shares
from fuzzylib.output.page.illustrations import Histograms
from fuzzylib.output.tables import rule_table
from fuzzylib.output.wording import meaning, percent, values_text
from fuzzylib.rules.ruleset import Rules

_SAVED = ["sentence", "antecedent", "consequent", *measures_for(Use.FINDINGS)]


def contents(
    rules: Rules,
    findings: Rules,
    usual: Histograms,
    applying: np.ndarray,
    *,
    withheld: np.ndarray,
    most_rules: int,
    most_items: int,
) -> dict[str, Any]:
    """`applying` has each finding's histogram. Beyond `most_items`, only items in use are held.

    `withheld` marks the terms that the page must not hold, which none of the `rules` uses.
    """
    held, terms = excerpt(rules, most_rules), rules.terms
    members = np.vstack([held.consequents, held.antecedents.T])
    named = [terms.table["item"][members[members >= 0]], findings.terms.table["item"]]
    commonest = np.argsort(-usual.frequencies, kind="stable")[:most_items]
    items = np.flatnonzero(np.bincount(np.concatenate([commonest, *named])))
    mined = np.isin(terms.table["item"], items) & terms.table["kept"]
    shown = np.flatnonzero(mined & ~withheld)
    unshown = np.bincount(terms.table["item"][mined & withheld], minlength=len(terms.items))
    renumbered = np.full(len(terms) + 1, -1)
    renumbered[shown] = np.arange(len(shown))
    as_then = np.bincount(rules.consequents, minlength=len(terms))[shown]
    as_if = np.bincount(rules.antecedents[rules.antecedents >= 0], minlength=len(terms))[shown]
    return {
        "total": len(rules),
        "thens": renumbered[held.consequents],
        "ifs": [renumbered[column] for column in held.antecedents.T],
        "redundant": held.measures["redundant"],
        "measures": {name: held.measures[name] for name in measures_shown(held)},
        "terms": _terms(terms.select(shown), items, usual)
        | {"if": as_if, "then": as_then, "any": as_if + as_then},
        "items": {name: values[items] for name, values in vars(usual).items()}
        | {"name": [terms.labels[item] for item in items], "total": len(usual.frequencies)}
        | {"withheld": unshown[items]},
        "findings": rule_table(findings).select(_SAVED).to_pylist(),
        "evidence": [_evidence(findings, at, items, row) for at, row in enumerate(applying)],
    }


def _terms(terms: Terms, items: np.ndarray, usual: Histograms) -> dict[str, Any]:
    table, meanings = terms.table, [meaning(terms, term) for term in range(len(terms))]
    with rc_context(style.PALETTE):
        colours = [to_hex(line["color"]) for line in style.term_lines(terms)]
    start = usual.start[table["item"]]
    end = start + (usual.step * usual.bins)[table["item"]]
    values, degrees = outlines(table, np.column_stack([start, end])).swapaxes(0, 1)
    return {
        "item": np.searchsorted(items, table["item"]),
        "name": list(map(terms.name_of, range(len(terms)))),
        "word": [word for word, _ in meanings],
        "range": [values for _, values in meanings],
        "colour": colours,
        "support": table["support"],
        "nominal": ~is_numeric(table),
        "values": values,
        "degrees": degrees.round(2),
        "beyond": (table["peak"] > end).astype(int) - (table["peak"] < start),
    }


def _evidence(findings: Rules, at: int, items: np.ndarray, counts: np.ndarray) -> dict[str, Any]:
    """Of its `items`, the consequent's is first."""
    terms, before, after = findings.terms, findings.antecedents[at], findings.consequents[at]
    term = terms.table[after]
    ends = np.array([term["least"], term["most"]])
    has_range = counts.any() and np.isfinite(ends).any() and not is_inverted(term)
    shares = stated_shares(findings, at)
    return {
        "baskets": bool(term["bought"]),
        "avoids": bool(is_absence(term)),
        "shares": list(map(float, shares)),
        "percents": list(map(percent, shares)),
        "items": np.searchsorted(items, terms.table["item"][[after, *before[before >= 0]]]),
        "range": {"ends": ends, "text": values_text(terms, after)} if has_range else None,
        "counts": counts.tolist(),
    }
