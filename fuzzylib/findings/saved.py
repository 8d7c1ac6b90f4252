"""A finding's `definition`: all that is needed to use it again, as JSON in one cell of text.

One flat cell survives CSV, spreadsheets and pandas alike, where columns of lists do not.
"""

import json
from typing import Any

import numpy as np

from fuzzylib.common.names import unguarded
from fuzzylib.core.notation import Notation
from fuzzylib.core.terms import CATEGORY, SHAPES, TERM, Terms
from fuzzylib.errors import FuzzyRulesError, NoRowsError
from fuzzylib.findings.discover import Findings
from fuzzylib.reading.formats import load
from fuzzylib.reading.numbers import numbers, parse
from fuzzylib.reading.sheet import as_text

_NUMBERS = {"left": -np.inf, "peak": np.nan, "right": np.inf, "least": -np.inf, "most": np.inf}
"""JSON has no infinities, so a number that is left out stands for these."""
_MEASURES = ("confidence", "chance", "typical")


def definitions(findings: Findings) -> list[str]:
    terms = findings.terms

    def condition(term: int) -> dict[str, Any]:
        row = terms.table[term]
        names = {"item": terms.label_of(term), "code": terms.items[row["item"]]}
        names |= {"term": terms.names[term], "shape": SHAPES[row["shape"]]}
        return names | {key: float(row[key]) for key in _NUMBERS if np.isfinite(row[key])}

    return [
        json.dumps(
            {
                "baskets": bool(terms.table["bought"][after]),
                "if": [condition(term) for term in before[before >= 0]],
                "then": condition(after),
            }
            | {key: value for key, value in vars(findings.notation).items() if value},
            ensure_ascii=False,
        )
        for before, after in zip(findings.antecedents, findings.consequents, strict=True)
    ]


def read_findings(saved: Any) -> tuple[Findings, list[str]]:
    """The findings of a DataFrame or a file, and their sentences."""
    try:
        sheet = load(saved)
    except NoRowsError:
        nothing = Terms([], [], [], np.empty(0, TERM)), np.empty((0, 1), int), np.empty(0, int)
        return Findings(*nothing, dict.fromkeys(_MEASURES, np.empty(0))), []
    if not sheet.has("definition"):
        raise FuzzyRulesError(
            f"{sheet.origin}: this is not a table of findings, as `discover` makes"
        )
    column = sheet.find("definition", "findings")
    sides, names, records, places = [], [], list[np.ndarray](), dict[tuple[str, str], int]()
    notation: dict[str, Any] = {}
    for row, text in enumerate(as_text(sheet.columns[column]).to_pylist()):
        try:
            definition = json.loads(text)
            first = len(records)
            for given in [*definition["if"], definition["then"]]:
                item = places.setdefault((given["code"], given["item"]), len(places))
                records.append(_record(item, given, definition["baskets"]))
                names.append(str(given["term"]))
            sides.append(range(first, len(records)))
            notation |= {key: definition[key] for key in vars(Notation()) if key in definition}
        except (ValueError, KeyError, TypeError):
            raise sheet.fault(row, column, "this is not a finding's definition") from None
    antecedents = np.full((len(sides), max(map(len, sides)) - 1), -1)
    for padded, side in zip(antecedents, sides, strict=True):
        padded[: len(side) - 1] = side[:-1]
    table = np.concatenate(records, dtype=TERM)
    terms = Terms([code for code, _ in places], [label for _, label in places], names, table)
    measures = {
        name: numbers(sheet, at := sheet.find(name, "findings"), parse(sheet, at, None))
        for name in _MEASURES
    }
    consequents = np.array([side[-1] for side in sides], np.int64)
    sentences = as_text(sheet.columns[sheet.find("sentence", "findings")]).to_pylist()
    findings = Findings(terms, antecedents, consequents, measures, Notation(**notation))
    return findings, list(map(unguarded, sentences))


def _record(item: int, given: dict[str, Any], bought: bool) -> np.ndarray:
    record = np.zeros(1, TERM)
    record["item"], record["shape"] = item, SHAPES.index(given["shape"])
    record["kept"], record["bought"] = True, bought
    for key, absent in _NUMBERS.items():
        record[key] = np.nan if record["shape"][0] == CATEGORY else float(given.get(key, absent))
    return record
