"""A finding as a sentence with whole counts, which its reader can check."""

import re

import numpy as np

from fuzzylib.core.membership import CATEGORY, is_absence, is_numeric
from fuzzylib.core.terms import Terms
from fuzzylib.output.wording import percent, range_text, takes_any_value, values_text, written
from fuzzylib.rules.ruleset import Rules

_PLAIN_CATEGORY = 2
"""A category of more words, or with punctuation between them, is put in quotes."""


def sentences(findings: Rules) -> list[str]:
    return [_sentence(findings, at) for at in range(len(findings))]


def stated_shares(findings: Rules, at: int) -> tuple[float, float]:
    """The two that a sentence compares. That an item is avoided is told by how few have it."""
    here, elsewhere = (findings.measures[name][at] for name in ("confidence", "elsewhere"))
    avoids = is_absence(findings.terms.table[findings.consequents[at]])
    return (1 - here, 1 - elsewhere) if avoids else (here, elsewhere)


def _sentence(findings: Rules, at: int) -> str:
    terms, consequent = findings.terms, findings.consequents[at]
    conditions = [term for term in findings.antecedents[at] if term >= 0]
    matches, hits, left_out = (findings.measures[n][at] for n in ("matches", "hits", "left_out"))
    subject = _subject(terms, conditions, matches)
    aside = _left_out(terms, [*conditions, consequent], left_out)
    if not matches:
        return f"There are no {subject}{aside}."
    share, elsewhere = stated_shares(findings, at)
    has_goods = any(_is_of_goods(terms, c) and not terms.table["negated"][c] for c in conditions)
    have = "also have" if has_goods else "have"
    if is_absence(terms.table[consequent]):
        how_many = f"{matches - hits:,} ({percent(share)})" if hits < matches else "none"
        how_many = f"only {how_many}" if 0 < share < elsewhere else how_many
        outcome, others = f"{how_many} {have} {terms.label_of(consequent)}", "the other baskets"
    else:
        outcome = f"{hits:,} ({percent(share)}) {_outcome(terms, consequent, have)}"
        others = "the other baskets of their size" if terms.of_baskets else "the other rows"
    against = "" if np.isnan(elsewhere) else f", against {percent(elsewhere)} of {others}"
    return f"Of the {matches:,} {subject}, {outcome}{against}{aside}."


def _left_out(terms: Terms, conditions: list[int], count: int) -> str:
    """Such as " (leaving out 177 rows where Age is blank)"."""
    if not count:
        return ""
    columns_by_marks: dict[str, list[str]] = {}
    for column in map(terms.label_of, conditions):
        apart = terms.notation.apart.get(column, [])
        marks = [f"“{value}”" if isinstance(value, str) else written(value) for value in apart]
        marks += ["blank"] * (column in terms.notation.gapped)
        columns_by_marks.setdefault(" or ".join(marks), []).append(_column(column))
    if len(columns_by_marks) == 1:  # The columns need not be named.
        why = "with " + re.sub("blank$", "a blank", next(iter(columns_by_marks)))
    else:
        reasons = (f"{' or '.join(names)} is {m}" for m, names in columns_by_marks.items() if m)
        why = "where " + " or ".join(reasons)
    return f" (leaving out {count:,} {_noun(terms, count)} {why})"


def _noun(terms: Terms, count: int) -> str:
    return ("basket" if terms.of_baskets else "row") + ("" if count == 1 else "s")


def _subject(terms: Terms, conditions: list[int], count: int) -> str:
    """Such as "baskets with tea and without jam where country is France"."""
    goods = [condition for condition in conditions if _is_of_goods(terms, condition)]
    held = [_goods_text(terms, term) for term in goods if not terms.table["negated"][term]]
    lacked = [_goods_text(terms, term) for term in goods if terms.table["negated"][term]]
    states = [
        f"{_column(terms.label_of(c))} is {_values(terms, c)}" for c in conditions if c not in goods
    ]
    words = [_noun(terms, count)]
    if held:
        words += ["with", " and ".join(held)]
    if lacked:
        words += ["and without" if held else "without", " or ".join(lacked)]
    if states:
        words += ["where", " and ".join(states)]
    return " ".join(words)


def _column(label: str) -> str:
    return f"the answer to “{label}”" if _is_question(label) else label


def _outcome(terms: Terms, term: int, have: str) -> str:
    row, label = terms.table[term], terms.label_of(term)
    if _is_of_goods(terms, term):
        return f"{'do not have' if row['negated'] else have} {_goods_text(terms, term)}"
    values = _values(terms, term)
    if _is_question(label):
        return f"answer {values} to “{label}”"
    is_range = is_numeric(row) and not row["negated"] and row["least"] < row["most"]
    joint = "of " if is_range and not values.startswith(("below", "over")) else ""
    return f"have {label} {joint}{values}"


def _values(terms: Terms, term: int) -> str:
    """A column that "is 1" needs no "exactly", as an amount of goods does."""
    row, values = terms.table[term], values_text(terms, term)
    if row["shape"] != CATEGORY:
        return values.removeprefix("exactly ")
    name = terms.names[term]
    is_plain = not re.search(r"[,.;:] ", name) and len(name.split()) <= _PLAIN_CATEGORY
    shown = name if is_plain and not _is_question(terms.label_of(term)) else f"“{name}”"
    return f"not {shown}" if row["negated"] else shown


def _is_question(label: str) -> bool:
    """Whether a column is named as in a survey. A lone word such as `bruises?` is no question."""
    return "?" in label and " " in label


def _is_of_goods(terms: Terms, term: int) -> bool:
    return terms.of_baskets and bool(is_numeric(terms.table[term]))


def _goods_text(terms: Terms, term: int) -> str:
    row, label = terms.table[term], terms.label_of(term)
    return label if takes_any_value(row) else f"{range_text(row)} of {label}"
