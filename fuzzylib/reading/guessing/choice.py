"""What `read` and `init` each make of the ranked readings."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from fuzzylib.common.names import fold, printable
from fuzzylib.errors import FuzzyRulesError
from fuzzylib.reading.grouping import key_names
from fuzzylib.reading.guessing import words
from fuzzylib.reading.guessing.columns import head, profiles
from fuzzylib.reading.guessing.readings import PLAIN, TABLE, ranked_readings, rivals
from fuzzylib.reading.guessing.roles import set_aside
from fuzzylib.reading.guessing.scale import CELLS_FOR_READ, FEW_ROWS, NARROW
from fuzzylib.reading.sheet import Sheet
from fuzzylib.reading.splitting import lengths_of
from fuzzylib.settings.source import Source

_COLUMNS_SHOWN = 12


def clear_layout(sheet: Sheet, source: Source, layouts: Sequence[str]) -> str | None:
    """For `read`: the leader's layout, if it is clearly ahead and needs no column to be named."""
    ranked = ranked_readings(head(sheet, CELLS_FOR_READ), source, layouts)
    # Numbered columns, such as `column 2` or `item 2`, may be the places in a basket.
    numbered = all(words.says(name, words.PLACE_IN_BASKET) for name in sheet.names[-2:])
    if not ranked or rivals(ranked) or numbered:
        return None
    keys, score = ranked[0]
    if keys["layout"] == "matrix" and score >= PLAIN:
        aside = set(map(fold, [*keys.get("transaction", ()), *keys.get("ignore", ())]))
        return "matrix" if aside <= set(map(fold, key_names(sheet, source))) else None
    # A table needs no other key, as it leaves out its identifiers unasked.
    if keys["layout"] == "table" and score >= TABLE and _shows_enough(sheet, source):
        return None if any(other.keys == {"layout": "lists"} for other in ranked) else "table"
    return None


def _shows_enough(sheet: Sheet, source: Source) -> bool:
    """Any file may be a table. So it needs rows enough for another reading to have shown, or else
    several columns, of both text and numbers."""
    if len(sheet) >= FEW_ROWS:
        return True
    are_text = [column.numbers is None for column in profiles(sheet, source)]
    return len(are_text) > NARROW and any(are_text) and not all(are_text)


def request_for_keys(sheet: Sheet, source: Source, layouts: Sequence[str]) -> FuzzyRulesError:
    """The error of `read`, which names the likely readings by the keys that settle each."""
    ranked = ranked_readings(head(sheet, CELLS_FOR_READ), source, layouts)
    choices = [_as_settings(keys) for keys, score in [*ranked[:1], *rivals(ranked)] if score > 0]
    likely = f" It may be {', or '.join(choices)}." if choices else ""
    return FuzzyRulesError(
        f"{sheet.origin}: set `layout` to lists, matrix or table, or for baskets set "
        f"`transaction` and `item`.{printable(likely)} {_columns(sheet)}"
    )


def _as_settings(keys: dict[str, Any]) -> str:
    settings = []
    for key, value in keys.items():
        if key == "layout" or keys["layout"] != "table":
            if isinstance(value, list):
                value = value[0] if len(value) == 1 else f"[{', '.join(value)}]"
            settings.append(f"`{key}: {value}`")
    return f"{settings[0]} with {', '.join(settings[1:])}" if settings[1:] else settings[0]


def likeliest_keys(sheet: Sheet, source: Source, layouts: Sequence[str]) -> list[dict[str, Any]]:
    """For `init`: the keys of the leader, and then those of its rivals."""
    stated = source.layout or sheet.layout
    if sheet.layout in ("baskets", "lists"):
        # Rows that were taken for baskets might be a table's, if they all have one length.
        guessed = sheet.layout == "lists" and not source.layout
        if guessed and not np.ptp(lengths_of(sheet.columns[-1])):
            return [{"layout": "lists"}, {"layout": "table"}]
        return [{"layout": stated}]
    if ranked := ranked_readings(sheet, source, [stated] if stated else layouts):
        return [_with_key(reading.keys, sheet, source) for reading in [ranked[0], *rivals(ranked)]]
    if stated == "lists" or source.item_separator:
        return [{"layout": "lists"}]
    problem = "set `transaction` and `item` to the columns that make up the baskets"
    raise FuzzyRulesError(f"{sheet.origin}: {problem}. {_columns(sheet)}")


def _with_key(keys: dict[str, Any], sheet: Sheet, source: Source) -> dict[str, Any]:
    """Lists get a column that names their rows. It is no evidence, so `read` never looks for it."""
    if keys["layout"] != "lists" or "item" not in keys:
        return keys
    key = set_aside(sheet, source)[0]["transaction"]
    return keys if key in ([], [keys["item"]]) else keys | {"transaction": key}


def _columns(sheet: Sheet) -> str:
    return f"The columns are {', '.join(sheet.names[:_COLUMNS_SHOWN])}."
