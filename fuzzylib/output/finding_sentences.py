"""A finding as a sentence with whole counts, which its reader can check."""

import numpy as np

from fuzzylib.core.membership import is_absence, is_numeric
from fuzzylib.core.terms import Terms
from fuzzylib.output.wording import percent, range_text, takes_any_value, values_text, written
from fuzzylib.rules.ruleset import Rules

NOTHING = "Nothing was found that chance alone would not give."


def sentences(findings: Rules) -> list[str]:
    return [_sentence(findings, at) for at in range(len(findings))]


def _sentence(findings: Rules, at: int) -> str:
    terms, consequent = findings.terms, findings.consequents[at]
    conditions = [term for term in findings.antecedents[at] if term >= 0]
    matches, hits, elsewhere, left_out = (
        findings.measures[name][at] for name in ("matches", "hits", "elsewhere", "left_out")
    )
    subject = _subject(terms, conditions)
    aside = _left_out(terms, [*conditions, consequent], left_out)
    if not matches:
        return f"There are no {subject}{aside}."
    has_goods = any(_is_of_goods(terms, c) and not terms.table["negated"][c] for c in conditions)
    if is_absence(terms.table[consequent]):  # It is told by the few baskets that have both.
        both, elsewhere = matches - hits, 1 - elsewhere
        how_many = f"only {both:,} ({percent(both / matches)})" if both else "none"
        outcome = f"{how_many} {'also have' if has_goods else 'have'} {terms.label_of(consequent)}"
        others = "the other baskets"
    else:
        outcome = (
            f"{hits:,} ({percent(hits / matches)}) {_outcome(terms, consequent, also=has_goods)}"
        )
        others = "the other baskets of their size" if terms.of_baskets else "the other rows"
    against = "" if np.isnan(elsewhere) else f", against {percent(elsewhere)} of {others}"
    return f"Of the {matches:,} {subject}, {outcome}{against}{aside}."


def _left_out(terms: Terms, conditions: list[int], count: int) -> str:
    """Such as " (leaving out 366 rows with -200 or a blank)"."""
    if not count:
        return ""
    columns, notation = list(map(terms.label_of, conditions)), terms.notation
    apart = dict.fromkeys(value for column in columns for value in notation.apart.get(column, []))
    marks = [f"“{value}”" if isinstance(value, str) else written(value) for value in apart]
    if not set(columns).isdisjoint(notation.gapped):
        marks.append("a blank")
    noun = ("basket" if terms.of_baskets else "row") + ("s" if count > 1 else "")
    return f" (leaving out {count:,} {noun} with {' or '.join(marks)})"


def _subject(terms: Terms, conditions: list[int]) -> str:
    """Such as "baskets with tea and without jam where country is France"."""
    goods = [condition for condition in conditions if _is_of_goods(terms, condition)]
    held = [_goods_text(terms, term) for term in goods if not terms.table["negated"][term]]
    lacked = [_goods_text(terms, term) for term in goods if terms.table["negated"][term]]
    states = [
        f"{terms.label_of(c)} is {values_text(terms, c)}" for c in conditions if c not in goods
    ]
    words = ["baskets" if terms.of_baskets else "rows"]
    if held:
        words += ["with", " and ".join(held)]
    if lacked:
        words += ["and without" if held else "without", " or ".join(lacked)]
    if states:
        words += ["where", " and ".join(states)]
    return " ".join(words)


def _outcome(terms: Terms, term: int, *, also: bool) -> str:
    if not _is_of_goods(terms, term):
        is_range = is_numeric(terms.table[term]) and not terms.table["negated"][term]
        values = values_text(terms, term)
        joint = "of " if is_range and not values.startswith(("below", "over")) else ""
        return f"have {terms.label_of(term)} {joint}{values}"
    if terms.table["negated"][term]:
        return f"do not have {_goods_text(terms, term)}"
    return f"{'also have' if also else 'have'} {_goods_text(terms, term)}"


def _is_of_goods(terms: Terms, term: int) -> bool:
    return terms.of_baskets and bool(is_numeric(terms.table[term]))


def _goods_text(terms: Terms, term: int) -> str:
    row, label = terms.table[term], terms.label_of(term)
    return label if takes_any_value(row) else f"{range_text(row)} of {label}"
