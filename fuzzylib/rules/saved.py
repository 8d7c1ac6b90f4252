"""Opening a rule set: mined rules, findings or another tool's, from a DataFrame, file or list."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet

from fuzzylib.common.names import AND, FORMULA, fold
from fuzzylib.core.terms import Terms
from fuzzylib.errors import FuzzyRulesError, NoRowsError
from fuzzylib.reading.formats import PARQUET, load, reading
from fuzzylib.reading.numbers import numbers, parse
from fuzzylib.reading.sheet import as_text, distinct_cells, whole
from fuzzylib.rules import definitions
from fuzzylib.rules.ruleset import Rules

_LISTS = ["antecedent_items", "antecedent_terms", "consequent_item", "consequent_term"]
_TEXTS = ["antecedent", "consequent", "definition", "sentence"]
_MEASURES = ["group", "matches", "hits", "confidence", "chance", "typical", "support"]
_MEASURES += ["plain_support", "plain_confidence", "chance_support"]
_MEASURES += ["antecedent_support", "consequent_support"]
"""Those that a verb may need. The others are not read."""
_WANTED = [*_LISTS, *_TEXTS, *_MEASURES]


@dataclass(frozen=True)
class RuleTable:
    """The columns of a saved rule set, before its conditions are given a meaning.

    `attrs` are those of its DataFrame or Parquet file.
    """

    origin: str
    columns: dict[str, pa.Array]
    attrs: Mapping[str, Any] = field(default_factory=dict)

    def __len__(self) -> int:
        return max(map(len, self.columns.values()), default=0)

    @property
    def holds_findings(self) -> bool:
        return "hits" in self.columns and "definition" in self.columns

    def rules(self, terms: Terms | None = None) -> Rules:
        """With the conditions that they carry or, if `terms` are given, those of the same names.

        Findings have conditions that no terms do, and so always keep their own.
        """
        has_names = {"antecedent", "consequent"} <= self.columns.keys() or self._has_lists
        if terms is not None and has_names and not self.holds_findings:
            rules = self._named(terms)
        elif "definition" in self.columns or not len(self):
            rules = self._defined()
        elif has_names and definitions.METADATA in self.attrs:
            rules = self._named(definitions.terms_of_metadata(self.attrs[definitions.METADATA]))
        else:
            raise FuzzyRulesError(
                f"{self.origin}: these rules have no `definition`, so give the terms that they "
                f"were mined with. If they are over {definitions.MOST_DEFINED:,}, their Parquet "
                "file will do."
            )
        return replace(rules, measures=self.measures)

    @property
    def measures(self) -> dict[str, np.ndarray]:
        return {
            name: self.columns[name].cast(pa.float64()).to_numpy(zero_copy_only=False)
            for name in _MEASURES
            if name in self.columns
        }

    def term_texts(self) -> tuple[list[list[str]], list[str]]:
        """The `item=Term` texts of each antecedent, and of each consequent."""
        if self._has_lists and len(self):
            items, names, item, name = (self.columns[column].to_pylist() for column in _LISTS)
            spelled = "{}={}".format
            antecedents = [list(map(spelled, *pair)) for pair in zip(items, names, strict=True)]
            return antecedents, list(map(spelled, item, name))
        if len(self) and "definition" not in self.columns and not self.attrs:
            raise FuzzyRulesError(
                f"{self.origin}: these rules have no `definition`, so give their Parquet file"
            )
        rules = self.rules()
        texts = list(map(rules.terms.text_of, range(len(rules.terms))))
        antecedents = [[texts[t] for t in row if t >= 0] for row in rules.antecedents.tolist()]
        return antecedents, [texts[term] for term in rules.consequents]

    @property
    def _has_lists(self) -> bool:
        return all(name in self.columns for name in _LISTS)

    def _defined(self) -> Rules:
        cells = as_text(self.columns["definition"]).to_pylist() if len(self) else []
        try:
            return definitions.rules_of(list(map(json.loads, cells)))
        except (ValueError, KeyError, TypeError, AttributeError):
            row = next(row for row, cell in enumerate(cells, 1) if not _is_definition(cell))
            problem = "this is not a rule's definition"
            raise FuzzyRulesError(f"{self.origin}, row {row}: {problem}") from None

    def _named(self, terms: Terms) -> Rules:
        if not len(self):
            return Rules(terms, np.empty((0, 1), np.int32), np.empty(0, np.int64), {})
        if self._has_lists:
            items, names, item, name = (self.columns[column] for column in _LISTS)
            members, lengths = (
                _spelled(items.flatten(), names.flatten()),
                pc.list_value_length(items),
            )
            consequents = _spelled(item, name)
        else:
            members, lengths = _split(as_text(self.columns["antecedent"]), terms)
            consequents = as_text(self.columns["consequent"])
        lengths = lengths.to_numpy()
        antecedents = np.full((len(lengths), lengths.max()), -1, np.int32)
        antecedents[np.arange(lengths.max()) < lengths[:, None]] = _indexes(members, terms)
        return Rules(terms, antecedents, _indexes(consequents, terms), {})


def open_rules(given: Any) -> RuleTable:
    """From a file, a DataFrame, one of its rows, or a list of pairs as `definitions_of` takes."""
    if isinstance(given, str | PathLike):
        path = Path(given)
        table = _from_parquet(path) if path.suffix.lower() in PARQUET else _from_text(path)
    elif isinstance(given, list):
        table = _from_pairs(given)
    elif hasattr(given, "attrs"):
        table = _from_pandas(given)
    else:
        expected = "a DataFrame, a file or a list of (antecedent, consequent) pairs"
        raise FuzzyRulesError(f"expected rules as {expected}, not a {type(given).__name__}")
    if not table.columns.keys() & {"definition", "antecedent", "antecedent_items"}:
        raise FuzzyRulesError(f"{table.origin}: this is not a table of findings or rules")
    return _of_one_kind(table)


def _of_one_kind(table: RuleTable) -> RuleTable:
    """Rows that were taken from a mix of findings and other rules have the other kind's columns,
    with nothing in them."""
    if "hits" not in table.columns or not len(table):
        return table
    is_blank = {name: np.isnan(values) for name, values in table.measures.items()}
    if is_blank["hits"].any() and not is_blank["hits"].all():
        raise FuzzyRulesError(
            f"{table.origin}: findings and other rules are counted in different ways, "
            "so give each kind on its own"
        )
    empty = {name for name, blanks in is_blank.items() if blanks.all()}
    return replace(table, columns={n: c for n, c in table.columns.items() if n not in empty})


def _from_pandas(given: Any) -> RuleTable:
    import pandas as pd  # Slow to load, and of no use to a job that reads a file.

    frame = pd.DataFrame([given.to_dict()]) if isinstance(given, pd.Series) else given
    wanted = frame[[name for name in _WANTED if name in frame.columns]]
    columns = _columns(pa.Table.from_pandas(wanted, preserve_index=False))
    return RuleTable("the DataFrame", _unguarded(columns), given.attrs)


def _from_parquet(path: Path) -> RuleTable:
    with reading(path):
        schema = pyarrow.parquet.read_schema(path)
        table = pyarrow.parquet.read_table(path, columns=[n for n in _WANTED if n in schema.names])
        attrs = json.loads((schema.metadata or {}).get(b"PANDAS_ATTRS", "{}"))
    return RuleTable(path.name, _columns(table), attrs)


def _from_text(path: Path) -> RuleTable:
    try:
        sheet = load(path)
    except NoRowsError:
        return RuleTable(path.name, {"definition": pa.array([], pa.string())})
    columns = {n: whole(sheet.columns[sheet.find(n, "rules")]) for n in _TEXTS if sheet.has(n)}
    for name in filter(sheet.has, _MEASURES):
        column = sheet.find(name, "rules")
        columns[name] = pa.array(numbers(sheet, column, parse(sheet, column, None)))
    return RuleTable(path.name, _unguarded(columns))


def _from_pairs(pairs: list[Any]) -> RuleTable:
    try:
        texts = [json.dumps(definition) for definition in definitions.definitions_of(pairs)]
    except (ValueError, TypeError, AttributeError) as error:
        example = '({"bmi": (30, 45), "sex": "f"}, {"glucose": (140, 200)})'
        raise FuzzyRulesError(f"expected rules such as {example}: {error}") from None
    return RuleTable("the list", {"definition": pa.array(texts, pa.string())})


def _columns(table: pa.Table) -> dict[str, pa.Array]:
    """pandas writes a list to CSV as text, which is of no use when it has been read back."""
    columns = {name: table[name].combine_chunks() for name in table.column_names}
    items = columns.get("antecedent_items")
    if items is not None and not pa.types.is_nested(items.type):
        del columns["antecedent_items"]
    return columns


def _unguarded(columns: dict[str, pa.Array]) -> dict[str, pa.Array]:
    """Without the apostrophes that kept the cells of a CSV file from being formulas."""
    return columns | {
        name: pc.replace_substring_regex(as_text(columns[name]), f"^'({FORMULA})", r"\1")
        for name in ("antecedent", "consequent")
        if name in columns
    }


def _is_definition(cell: str) -> bool:
    try:
        definitions.rules_of([json.loads(cell)])
    except (ValueError, KeyError, TypeError, AttributeError):
        return False
    return True


def _spelled(items: pa.Array, names: pa.Array) -> pa.Array:
    equals = pa.scalar("=", pa.large_string())
    return pc.binary_join_element_wise(as_text(items), as_text(names), equals)


def _split(antecedents: pa.Array, terms: Terms) -> tuple[pa.Array, pa.Array]:
    """The `item=Term` texts of all antecedents, and how many each has."""
    # A name may itself hold the " & " that joins terms. Those are hidden while splitting.
    joined = {name for name in [*terms.labels, *terms.names] if AND in name}
    for name in sorted(joined, key=len, reverse=True):
        antecedents = pc.replace_substring(antecedents, name, name.replace(AND, "\0"))
    pieces = pc.split_pattern(antecedents, AND)
    return pc.replace_substring(pc.list_flatten(pieces), "\0", AND), pc.list_value_length(pieces)


def _indexes(texts: pa.Array, terms: Terms) -> np.ndarray:
    """The term of each `item=Term` text. An item may go by its label or its code."""
    kept = np.flatnonzero(terms.table["kept"]).tolist()
    known = {
        fold(f"{spellings[terms.table['item'][term]]}={terms.name_of(term)}"): term
        for spellings in (terms.items, terms.labels)
        for term in kept
    }
    codes, distinct = distinct_cells(texts)
    for text in distinct.to_pylist():
        if fold(text) not in known:
            raise FuzzyRulesError(
                f"the rules use '{text}', which is not among the kept terms; "
                "score them with the terms that they were mined with"
            )
    return np.array([known[fold(text)] for text in distinct.to_pylist()])[codes]
