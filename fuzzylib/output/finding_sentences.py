"""A finding as a sentence with whole counts, which its reader can check."""

from fuzzylib.core.membership import is_numeric
from fuzzylib.core.terms import Terms
from fuzzylib.output.wording import percent, range_text, takes_any_value, values_text
from fuzzylib.rules.ruleset import Rules

NOTHING = "Nothing was found that chance alone would not give."


def sentences(findings: Rules) -> list[str]:
    return [_sentence(findings, at) for at in range(len(findings))]


def _sentence(findings: Rules, at: int) -> str:
    terms, consequent = findings.terms, findings.consequents[at]
    conditions = [term for term in findings.antecedents[at] if term >= 0]
    matches, hits, chance = (findings.measures[n][at] for n in ("matches", "hits", "chance"))
    subject = _subject(terms, conditions)
    if not matches:
        return f"There are no {subject}."
    has_goods = any(_is_of_goods(terms, c) and not terms.table["negated"][c] for c in conditions)
    outcome = _outcome(terms, consequent, also=has_goods)
    others = "baskets of their size" if terms.of_baskets else "all rows"
    return (
        f"Of the {matches:,} {subject}, {hits:,} ({percent(hits / matches)}) {outcome}, "
        f"against {percent(chance)} of {others}."
    )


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
        return f"have {terms.label_of(term)} {'of ' if is_range else ''}{values_text(terms, term)}"
    if terms.table["negated"][term]:
        return f"do not have {_goods_text(terms, term)}"
    return f"{'also have' if also else 'have'} {_goods_text(terms, term)}"


def _is_of_goods(terms: Terms, term: int) -> bool:
    return terms.of_baskets and bool(is_numeric(terms.table[term]))


def _goods_text(terms: Terms, term: int) -> str:
    row, label = terms.table[term], terms.label_of(term)
    return label if takes_any_value(row) else f"{range_text(row)} of {label}"
