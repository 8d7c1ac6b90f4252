"""Cutting many texts into cells at once, where a separator between quotes does not count."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fuzzylib.reading.sheet import list_column, mask, matches

_CSV_QUOTED = '"(?:[^"]|"")*"'
QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
"""Text in either kind of quotes with backslash escapes, as Weka and Python write it."""
_CUT = "\x1f"


def split_cells(texts: pa.Array, separator: str, escapes: bool = False) -> pa.Array:
    """Each text as a list of trimmed cells. The separator " " stands for any run of white space.

    Quotes are those of CSV or, with `escapes`, those of `QUOTED`.
    """
    if separator == " ":
        texts = pc.utf8_trim_whitespace(texts)
        lists = pc.utf8_split_whitespace(texts)
    else:
        lists = pc.split_pattern(texts, separator)
    cells = pc.utf8_trim_whitespace(lists.flatten())
    opened = mask(pc.starts_with(cells, '"')) | (escapes and mask(pc.starts_with(cells, "'")))
    if opened.any():
        quoted = QUOTED if escapes else _CSV_QUOTED
        if not matches(cells.filter(opened), f"^(?:{quoted})$").all():
            lists = _split_outside_quotes(texts, separator, quoted)
            cells = pc.utf8_trim_whitespace(lists.flatten())
        cells = unquoted(cells, escapes)
    return list_column(lengths_of(lists), cells)


def unquoted(cells: pa.Array, escapes: bool) -> pa.Array:
    is_quoted = pc.match_substring_regex(cells, f"^(?:{QUOTED if escapes else _CSV_QUOTED})$")
    inner = pc.utf8_slice_codeunits(cells.filter(is_quoted), 1, -1)
    if escapes:
        inner = pc.replace_substring_regex(inner, r"\\[tnr]|\\(.)", r"\1")
    else:
        inner = pc.replace_substring(inner, '""', '"')
    return pc.replace_with_mask(cells, is_quoted, inner)


def lengths_of(lists: pa.Array) -> np.ndarray:
    return pc.list_value_length(lists).fill_null(0).to_numpy()


def parents_of(lists: pa.Array) -> np.ndarray:
    """For each cell of the flattened lists, the list that it came from."""
    return np.repeat(np.arange(len(lists)), lengths_of(lists))


def _split_outside_quotes(texts: pa.Array, separator: str, quoted: str) -> pa.Array:
    mark = r"\s" if separator == " " else re.escape(separator).replace("\\\t", r"\t")
    ended = pc.binary_join_element_wise(texts, *pa.array([separator, ""], texts.type))
    end = f"{mark}+" if separator == " " else mark
    cell = rf" *((?:{quoted}) *?|[^{mark}]*){end}"
    marked = pc.replace_substring_regex(ended, cell, rf"\1{_CUT}")
    return pc.split_pattern(pc.utf8_slice_codeunits(marked, 0, -1), _CUT)
