"""The transaction files of SPMF and PAMI: items, then perhaps a total, and their quantities."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fuzzylib.errors import FuzzyRulesError
from fuzzylib.reading.sheet import Sheet, mask
from fuzzylib.reading.splitting import lengths_of, split_cells
from fuzzylib.reading.text import text_lines
from fuzzylib.settings.source import Source

_COMMENTS = "#%@"
_NUMBERS = r"[-+\d.eE\s,]"
_WITH_QUANTITIES = (
    rf"^(?P<items>[^:]+):(?:{_NUMBERS}*:)?(?P<quantities>{_NUMBERS}+)(?::{_NUMBERS}*)?$"
)
_PLAIN = r"^(?P<items>[\d\s]+)(?:\|\s*\d+\s*)?$"
"""SPMF may end a line with a timestamp."""
_SEQUENCE = r"\s-1\s+-2\b"


def is_spmf(text: str) -> bool:
    """Lines of plain numbers count only with SPMF's notes or marks. Without, they are FIMI's."""
    head = [line.strip() for line in text[:100_000].splitlines()[:200] if line.strip()]
    lines = [line for line in head if line[0] not in _COMMENTS][:50]
    if not lines or text.startswith(("@CONVERTED_FROM_TEXT", "@ITEM=")):
        return bool(head) and head[0].startswith("@")
    if re.match(_WITH_QUANTITIES, lines[0]):
        # A line that ends in a time of day has several cells, but one number after its colon.
        parts = [match for line in lines if (match := re.match(_WITH_QUANTITIES, line))]
        sizes = [[len(re.split(r"[\s,;]+", part.strip())) for part in m.groups()] for m in parts]
        paired = sum(
            items == quantities or items - 1 == quantities > 1 for items, quantities in sizes
        )
        return paired >= len(lines) / 2
    plain = all(re.match(_PLAIN, line) for line in lines[:-1] or lines)
    marked = len(head) > len(lines) and head[0][0] in _COMMENTS
    timed = all("|" in line for line in lines) and any(re.search(r"\d \d", line) for line in lines)
    return bool(re.search(_SEQUENCE, lines[0])) or (plain and (marked or timed))


def read_spmf(text: str, origin: str, source: Source) -> Sheet:
    """Lines of `items`, `items:quantities` or `items:total:quantities`. `@ITEM=1=tea` names one."""
    lines, numbers = text_lines(text, _COMMENTS)
    if not len(lines):
        raise FuzzyRulesError(f"{origin}: there are no rows of data")
    first = lines[0].as_py()
    if re.search(_SEQUENCE, first):
        raise FuzzyRulesError(f"{origin}: these are sequences, whose order rules cannot express")
    parts = pc.extract_regex(lines, _WITH_QUANTITIES if ":" in first else _PLAIN)
    wrong, texts = mask(parts.is_null()), [part.fill_null("") for part in parts.flatten()]
    tabs = pc.any(pc.match_substring(texts[0], "\t")).as_py()
    commas = pc.any(pc.match_substring(texts[0], ",")).as_py()
    separator = source.separator or ("\t" if tabs else "," if commas else " ")
    lists = [split_cells(pc.utf8_trim_whitespace(field), separator) for field in texts]
    lengths = lengths_of(lists[0])
    if len(lists) > 1 and (lengths == lengths_of(lists[1]) + 1).all():  # PAMI's timestamps.
        lists[0], lengths = pc.list_slice(lists[0], 1), lengths - 1
    if (wrong := wrong | (lengths != lengths_of(lists[-1]))).any():
        problem = "expected items:total:quantities, with one quantity for each item"
        problem = problem if ":" in first else "expected the numbers of items"
        raise FuzzyRulesError(f"{origin}, line {numbers[wrong.argmax()]}: {problem}")

    transaction = np.repeat(np.arange(len(lines)), lengths)
    flat = zip(("item", "quantity"), (part.flatten() for part in lists), strict=False)
    columns = {"transaction": pa.array(transaction + 1), **dict(flat)}
    if labels := dict(re.findall(r"^@ITEM=(\d+)=(.*?)\s*$", text, re.MULTILINE)):
        known = pc.index_in(columns["item"], pa.array(list(labels)))
        columns["label"] = pa.array(labels.values()).take(known)
    return Sheet(
        origin,
        list(columns),
        list(columns.values()),
        lambda row: f"line {numbers[transaction[row]]}",
        layout="baskets",
        declared=True,
        decimal=".",
    )
