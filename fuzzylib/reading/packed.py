"""Text cells that each hold a whole basket: `tea, jam`, `['tea', 'jam']` or `{"tea": 2}`."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fuzzylib.reading.header import SAMPLE
from fuzzylib.reading.sheet import as_text, distinct_cells, is_blank, mask, matches, whole
from fuzzylib.reading.splitting import QUOTED, split_cells

BRACKETED = r"^\s*(?:\[.*\]|\{.*\}|\(.*,.*\))\s*$"
_QUANTITY = r"[-+]?(?:\d+(?:[.,]\d*)?|\.\d+)"
INTERVAL = rf"\W{_QUANTITY}\s*[,-]\s*{_QUANTITY}\W"
"""A binned value such as [0, 5], which is no basket of two items."""
_TIMES = "[x\u00d7]"
_WITH_QUANTITY = {
    rf"^(?P<item>.*\S)\s*=\s*(?P<quantity>{_QUANTITY})$": 0,
    rf"^(?P<quantity>{_QUANTITY}) ?{_TIMES} (?P<item>\D.*)$": 0.02,
    rf"^(?P<item>.*\S)\s*:\s*(?P<quantity>{_QUANTITY})$": 1,
    rf"^(?P<item>.*\S)\s*\((?P<quantity>{_QUANTITY})\)$": 1,
}
"""Each spelling, and the share of the items that must have it, as names may look the same."""
_MARK = re.compile(r"[=:(x\u00d7]")


def unpack(column: pa.Array, separator: str) -> pa.Array:
    """Each cell as a list of items. A mapping's pairs are written as `item=quantity`."""
    texts = whole(as_text(column))
    bracketed = matches(texts, BRACKETED)
    if bracketed.sum() <= len(texts) / 2:
        return split_cells(texts, separator)
    inner = pc.utf8_slice_codeunits(pc.utf8_trim_whitespace(texts), 1, -1)
    texts = pc.if_else(bracketed, inner, texts)
    if matches(texts[:SAMPLE], rf"(?:{QUOTED})\s*:\s*{_QUANTITY}").any():
        # Each quantity moves inside the quotes of its item.
        for quote in "'\"":
            pair = rf"{quote}\s*:\s*([-+]?[\d.]+)"
            texts = pc.replace_substring_regex(texts, pair, rf"=\1{quote}")
    return split_cells(texts, separator, escapes=True)


def with_quantities(cells: pa.Array) -> tuple[pa.Array, pa.Array | None]:
    """Items apart from their quantities, if they are written with any."""
    codes, texts = distinct_cells(cells)
    uses = np.bincount(codes) * ~is_blank(texts)
    for pattern, least in _WITH_QUANTITY.items():
        pairs = pc.extract_regex(texts, pattern)
        share = uses[mask(pairs.is_valid())].sum() / max(uses.sum(), 1)
        # Where every item is like `sex=male` or `age=3`, the number is part of the name.
        are_attributes = share < 1 and matches(texts, "=|^$").all()
        if share > 0 and share >= least and not are_attributes:
            items, quantities = (pc.struct_field(pairs, name) for name in ("item", "quantity"))
            return pc.coalesce(items, texts).take(codes), quantities.fill_null("1").take(codes)
    return cells, None


def item_name(cell: str) -> str:
    """A cell without its quantity."""
    found = (re.match(pattern, cell) for pattern in _WITH_QUANTITY)
    return next((match["item"] for match in found if match), cell) if _MARK.search(cell) else cell
