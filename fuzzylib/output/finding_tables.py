"""Findings as sentences and as tables."""

import numpy as np
import pyarrow as pa

from fuzzylib.common.names import AND
from fuzzylib.core.ids import Ids
from fuzzylib.core.terms import CATEGORY, Terms
from fuzzylib.findings.discover import Findings
from fuzzylib.findings.saved import definitions
from fuzzylib.output.meanings import range_text, written

NOTHING = "Nothing was found that chance alone would not give."
_TEXTS, _CORNERS = pa.list_(pa.string()), pa.list_(pa.float64())


def sentences(findings: Findings) -> list[str]:
    return [_sentence(findings, at) for at in range(len(findings))]


def _sentence(findings: Findings, at: int) -> str:
    terms, before, after = findings.terms, findings.antecedents[at], findings.consequents[at]
    matches, hits, chance = (findings.measures[n][at] for n in ("matches", "hits", "chance"))
    in_baskets = terms.table["bought"][after]
    held = [_holding(terms, term) for term in before[before >= 0] if _is_bought(terms, term)]
    states = [_state(terms, term) for term in before[before >= 0] if not _is_bought(terms, term)]
    subject = "baskets" if in_baskets else "rows"
    subject += f" with {' and '.join(held)}" * bool(held)
    subject += f" where {' and '.join(states)}" * bool(states)
    if _is_bought(terms, after):
        outcome = f"{'also ' * bool(held)}have {_holding(terms, after)}"
    else:
        joint = "" if terms.table["shape"][after] == CATEGORY else "of "
        outcome = f"have {terms.label_of(after)} {joint}{values_text(terms, after)}"
    return (
        f"Of the {matches:,} {subject}, {hits:,} ({percent(hits / matches)}) {outcome}, "
        f"against {percent(chance)} of {'baskets of their size' if in_baskets else 'all rows'}."
    )


def _is_bought(terms: Terms, term: int) -> bool:
    return bool(terms.table["bought"][term] and terms.table["shape"][term] != CATEGORY)


def values_text(terms: Terms, term: int) -> str:
    """A category's name, or a range such as "1 to 4"."""
    row = terms.table[term]
    if row["shape"] == CATEGORY:
        return terms.names[term]
    if row["bought"] and row["least"] == -np.inf:
        return "any amount" if row["most"] == np.inf else f"up to {written(row['most'])}"
    return range_text(row["least"], row["most"])


def _holding(terms: Terms, term: int) -> str:
    row, label = terms.table[term], terms.label_of(term)
    any_amount = (row["least"], row["most"]) == (-np.inf, np.inf)
    return label if any_amount else f"{values_text(terms, term)} of {label}"


def _state(terms: Terms, term: int) -> str:
    return f"{terms.label_of(term)} is {values_text(terms, term)}"


def percent(share: float) -> str:
    """Whole, unless that would say 0% or 100% of what is neither."""
    for decimals in range(6):
        text = f"{100 * share:.{decimals}f}"
        if share in (0, 1) or (
            float(text) < 100 and float(text) >= (3 if decimals == 0 else 10.0**-decimals)
        ):
            break
    return f"{text}%"


def findings_table(findings: Findings) -> pa.Table:
    terms, measures = findings.terms, dict(findings.measures)
    befores = [before[before >= 0].tolist() for before in findings.antecedents]
    afters = findings.consequents.tolist()

    def corners(term: int) -> list[float] | None:
        row = terms.table[term]
        return None if row["shape"] == CATEGORY else [row["left"], row["peak"], row["right"]]

    def texts(values: list[str]) -> pa.Array:
        return pa.array(values, pa.string())

    return pa.table(
        {
            "group": measures.pop("group"),
            "sentence": texts(sentences(findings)),
            "antecedent": texts([AND.join(map(terms.text_of, before)) for before in befores]),
            "consequent": texts(list(map(terms.text_of, afters))),
            **{name: pa.array(values, from_pandas=True) for name, values in measures.items()},
            "antecedent_items": pa.array([list(map(terms.label_of, b)) for b in befores], _TEXTS),
            "antecedent_terms": pa.array([[terms.names[t] for t in b] for b in befores], _TEXTS),
            "antecedent_corners": pa.array(
                [list(map(corners, before)) for before in befores], pa.list_(_CORNERS)
            ),
            "consequent_item": texts(list(map(terms.label_of, afters))),
            "consequent_term": texts([terms.names[term] for term in afters]),
            "consequent_corners": pa.array(list(map(corners, afters)), _CORNERS),
            "definition": texts(definitions(findings)),
        }
    )


def predictions_table(
    findings: Findings, said: list[str], ids: Ids, rows: np.ndarray, speaking: np.ndarray
) -> pa.Table:
    """What `findings.predict` gave. `said` has the findings' sentences."""
    terms, afters = findings.terms, findings.consequents.tolist()

    def of_each(texts: list[str]) -> pa.Array:
        return pa.array(texts, pa.string()).take(speaking)

    return pa.table(
        {
            "transaction": ids.names.take(rows).cast(pa.string()),
            "item": of_each(list(map(terms.label_of, afters))),
            "term": of_each([terms.names[term] for term in afters]),
            "value": of_each([values_text(terms, term) for term in afters]),
            **{
                name: pa.array(findings.measures[name][speaking], from_pandas=True)
                for name in ("typical", "confidence", "chance")
            },
            "finding": speaking,
            "sentence": of_each(said),
        }
    )
