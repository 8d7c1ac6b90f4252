"""What `read` and `init` each make of the ranked readings."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from fuzzylib.common.names import printable
from fuzzylib.errors import FuzzyRulesError
from fuzzylib.reading.guessing import words
from fuzzylib.reading.guessing.columns import head, profiles
from fuzzylib.reading.guessing.readings import ranked_readings, rivals
from fuzzylib.reading.guessing.roles import could_group_lines, set_aside
from fuzzylib.reading.guessing.scale import CELLS_FOR_READ, NARROW
from fuzzylib.reading.sheet import Sheet
from fuzzylib.reading.splitting import lengths_of
from fuzzylib.settings.source import Source

_COLUMNS_SHOWN = 12


def is_clearly_a_table(sheet: Sheet, source: Source, layouts: Sequence[str]) -> bool:
    """For `read`. Any file may be a table, so it is not enough that a table leads: the shape of the
    file must also rule out the other layouts, whatever its columns are called."""
    sheet = head(sheet, CELLS_FOR_READ)
    ranked = ranked_readings(sheet, source, layouts)
    if not ranked or rivals(ranked) or ranked[0].keys["layout"] != "table":
        return False
    if any(other.score > 0 and other.keys["layout"] != "baskets" for other in ranked[1:]):
        return False
    columns = profiles(sheet, source)
    # Numbered columns, such as `column 2` or `item 2`, may be the places in a basket.
    numbered = all(words.says(name, words.PLACE_IN_BASKET) for name in sheet.names[-2:])
    are_text = [column.numbers is None for column in columns]
    is_mixed = len(columns) > NARROW and any(are_text) and not all(are_text)
    return is_mixed and not numbered and not any(map(could_group_lines, columns))


def request_for_keys(sheet: Sheet, source: Source, layouts: Sequence[str]) -> FuzzyRulesError:
    """The error of `read`, which names the likely readings by the keys that settle each."""
    ranked = ranked_readings(head(sheet, CELLS_FOR_READ), source, layouts)
    choices = [_as_settings(keys) for keys, score in [*ranked[:1], *rivals(ranked)] if score > 0]
    likely = f"this may be {', or '.join(choices)}. To say what it is, " if choices else ""
    return FuzzyRulesError(
        f"{sheet.origin}: {printable(likely)}set `layout` to lists, matrix or table, or for "
        f"baskets set `transaction` and `item`. {_columns(sheet)}"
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
