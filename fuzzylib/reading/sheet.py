"""`Sheet`: the cells of any file, before they are given a meaning."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from string import punctuation
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fuzzylib.common.names import fold
from fuzzylib.errors import FuzzyRulesError, suggest


@dataclass(frozen=True)
class Sheet:
    """Named Arrow columns of numbers, text (plain or dictionary-encoded) or lists of items.

    Attributes
    ----------
    origin : the file's name, for messages.
    locate : where a row stands in the file, such as "line 7".
    layout, nominal, dates, index : what the format itself declares. `index` names the rows.
    row_dates : a frame's index, if it holds dates and has no name. It is no column.
    measured : the columns that existing rules take as numbers, so that none is a subject.
    declared : whether the format declares its columns, so that every row is one of data.
    stored : for a column of text, the value of each cell that the format holds as a number.
    added : the columns that lookups and parts of dates gave, which are mined only if named.
    numbering : which row of data each row was, if some have since been dropped or repeated.
    decimal : the decimal mark that the file as a whole shows, if it does.
    favours_point : whether 1.234 is a decimal unless shown otherwise, as where commas separate.
    cleaning : counts of what was dropped or merged, which each later step adds to.
    """

    origin: str
    names: list[str]
    columns: list[pa.Array]
    locate: Callable[[int], str]
    layout: str | None = None
    nominal: Sequence[str] = ()
    dates: Sequence[str] = ()
    index: Sequence[str] = ()
    row_dates: pa.Array | None = None
    measured: Sequence[str] = ()
    declared: bool = False
    stored: Mapping[int, np.ndarray] = field(default_factory=dict)
    added: Sequence[int] = ()
    numbering: np.ndarray | None = None
    decimal: str | None = None
    favours_point: bool = False
    cleaning: Counter[str] = field(default_factory=Counter)

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    def has(self, name: str) -> bool:
        return fold(name) in map(fold, self.names)

    def find(self, name: str, key: str) -> int:
        """The column that the config's `key` names."""
        found = [at for at, other in enumerate(self.names) if fold(other) == fold(name)]
        if not found:
            raise no_such_column(self.origin, name, key, self.names)
        if len(found) > 1:
            raise FuzzyRulesError(f"{self.origin}: two columns are named '{name}'; rename one")
        if is_list(self.columns[found[0]]) and key not in ("item", "quantity", "ignore"):
            raise FuzzyRulesError(f"{self.origin}: the column '{name}' for `{key}` holds lists")
        return found[0]

    def fault(self, row: int | np.integer, column: int, problem: str) -> FuzzyRulesError:
        where = f"{self.origin}, {self.locate(int(row))}, column '{self.names[column]}'"
        return FuzzyRulesError(f"{where}: {problem}")

    def take(self, rows: np.ndarray) -> Self:
        """These rows, which are in rising order and may repeat."""
        locate = self.locate  # The new sheet must not keep this one's columns alive.
        return replace(
            self,
            columns=[column.take(rows) for column in self.columns],
            locate=lambda row: locate(int(rows[row])),
            row_dates=None if self.row_dates is None else self.row_dates.take(rows),
            stored={column: values[rows] for column, values in self.stored.items()},
            numbering=rows if self.numbering is None else self.numbering[rows],
        )

    def first(self, rows: int) -> Self:
        """At most so many rows from the top, without a copy."""
        return replace(
            self,
            columns=[column[:rows] for column in self.columns],
            row_dates=None if self.row_dates is None else self.row_dates[:rows],
            stored={column: values[:rows] for column, values in self.stored.items()},
            numbering=None if self.numbering is None else self.numbering[:rows],
        )

    def select(self, columns: Sequence[int]) -> Self:
        return replace(
            self,
            names=[self.names[column] for column in columns],
            columns=[self.columns[column] for column in columns],
            stored={at: self.stored[old] for at, old in enumerate(columns) if old in self.stored},
        )

    def with_column(self, name: str, cells: pa.Array, stored: np.ndarray | None = None) -> Self:
        return replace(
            self,
            names=[*self.names, name],
            columns=[*self.columns, cells],
            added=[*self.added, len(self.names)],
            stored=self.stored if stored is None else {**self.stored, len(self.names): stored},
        )


def needed_columns(names: Sequence[str], wanted: Sequence[str], useful: Sequence[str]) -> list[int]:
    """The wanted columns and the useful ones. If a wanted one is absent they are all kept, for the
    error to choose from."""
    folded = set(map(fold, wanted))
    if not folded or not folded <= set(map(fold, names)):
        return list(range(len(names)))
    return [at for at, name in enumerate(names) if fold(name) in folded or name in useful]


def no_such_column(origin: str, name: str, key: str, names: Sequence[str]) -> FuzzyRulesError:
    return FuzzyRulesError(
        f"{origin}: there is no column '{name}' for `{key}`. {suggest(name, names)}"
    )


def is_text(column: pa.Array) -> bool:
    return not pa.types.is_floating(column.type) and not pa.types.is_integer(column.type)


def is_list(column: pa.Array) -> bool:
    return pa.types.is_large_list(column.type)


def lowered(cells: pa.Array) -> pa.Array:
    return pc.utf8_lower(pc.utf8_trim_whitespace(as_text(cells)))


def as_text(column: pa.Array) -> pa.Array:
    """Cells as they would be typed, with "" for an empty one."""
    if pa.types.is_floating(column.type):
        column = pc.if_else(pc.is_nan(column), None, column)
        # Whole numbers are often codes, and must not turn into 5.01e+12.
        exact = pc.and_(pc.equal(pc.floor(column), column), pc.less(pc.abs(column), 2.0**62))
        digits = pc.if_else(exact, column, None).cast(pa.int64(), safe=False).cast(pa.string())
        column = pc.coalesce(digits, column.cast(pa.string()))
    return column.cast(pa.large_string()).fill_null("")


def is_blank(column: pa.Array) -> np.ndarray:
    if is_list(column) or not is_text(column):
        return mask(pc.is_null(column, nan_is_null=True))
    return each_cell(
        column, lambda cells: equal(cells.fill_null(""), "") | mask(pc.utf8_is_space(cells))
    )


def is_filler(sheet: Sheet, column: int) -> bool:
    """Whether its name and cells are only punctuation, as when an export pads lines with commas."""
    name, cells = sheet.names[column], sheet.columns[column]
    if not name or name.strip(punctuation + " ") or is_list(cells) or not is_text(cells):
        return False
    return bool(matches(as_text(distinct_cells(cells)[1]), r"^[[:punct:]\s]*$").all())


def each_cell(column: pa.Array, test: Callable[[pa.Array], np.ndarray]) -> np.ndarray:
    """A test of plain text, applied without unpacking a column that is dictionary-encoded."""
    if not pa.types.is_dictionary(column.type):
        return test(column)
    codes, cells = distinct_cells(column)
    return test(cells)[codes]


def equal(texts: pa.Array, text: str) -> np.ndarray:
    return mask(pc.equal(texts, text))


def distinct_cells(column: pa.Array) -> tuple[np.ndarray, pa.Array]:
    """Each cell as an index into the different ones, which are often so few as to cost nothing."""
    if pa.types.is_dictionary(column.type):
        # Dropping rows leaves entries that no cell uses.
        blank = len(column.dictionary)
        codes = (
            column.indices.fill_null(blank) if column.null_count else column.indices
        ).to_numpy()
        cells = pa.concat_arrays([column.dictionary, pa.array([""], column.dictionary.type)])
        used = np.zeros(len(cells), bool)
        used[codes] = True
        if used[:-1].all():
            return codes, cells[: used.sum()]
        return (np.cumsum(used, dtype=np.int32) - 1)[codes], cells.filter(used)
    encoded = whole(
        pc.dictionary_encode(column.fill_null("") if is_text(column) else column, "encode")
    )
    return encoded.indices.to_numpy(), encoded.dictionary


def counted(codes: np.ndarray, size: int) -> np.ndarray:
    """How often each code occurs. `np.bincount` would first copy them all to 64 bits."""
    counts = np.zeros(size, np.int64)
    np.add.at(counts, codes, 1)
    return counts


def coded_column(codes: np.ndarray, names: Any) -> pa.Array:
    """The text column in which each cell is one of the `names`, or blank where its code is -1."""
    indices = pa.array(codes, pa.int32(), mask=codes < 0)
    return pa.DictionaryArray.from_arrays(indices, pa.array(names, pa.large_string()))


def list_column(lengths: np.ndarray, cells: pa.Array) -> pa.Array:
    return pa.LargeListArray.from_arrays(np.append(0, np.cumsum(lengths, dtype=np.int64)), cells)


def whole(column: pa.Array) -> pa.Array:
    return column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column


def matches(texts: pa.Array, pattern: str) -> np.ndarray:
    return mask(pc.match_substring_regex(texts, pattern))


def mask(flags: pa.Array) -> np.ndarray:
    return flags.fill_null(False).to_numpy(zero_copy_only=False)


def columns_of(rows: Sequence[Sequence[Any]], width: int) -> list[pa.Array]:
    """Rows of text as columns. Short rows end in empty cells."""
    columns = list(zip_longest(*rows, fillvalue=""))[:width]
    columns += [("",) * len(rows)] * (width - len(columns))
    return [pa.array(cells, pa.large_string()) for cells in columns]
