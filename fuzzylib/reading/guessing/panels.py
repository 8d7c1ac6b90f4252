"""Which columns may be a subject or a time, and whether two of them make a panel."""

from collections.abc import Sequence

import numpy as np

from fuzzylib.common.names import fold
from fuzzylib.reading.cases import Cases
from fuzzylib.reading.dates import date_part, looks_temporal
from fuzzylib.reading.guessing import words
from fuzzylib.reading.guessing.columns import count_pairs
from fuzzylib.reading.guessing.scale import HALF, NEARLY_ALL
from fuzzylib.reading.header import TextRows
from fuzzylib.reading.sheet import is_list
from fuzzylib.settings.source import Source

_TIMES = f"{words.ANY_TIME}|{words.ANY_DATE}"


def worth_loading(names: Sequence[str], rows: TextRows, source: Source) -> list[str]:
    """The columns that a guess may want, by their names or by dates in the first `rows`."""
    found = []
    for at, name in enumerate(names):
        is_subject = source.subject is None and words.may_be_subject(name)
        is_time = source.time is None and not words.says(name, words.NOT_THE_TIME)
        is_dated = (looks_temporal(row[at]) for row in rows if at < len(row))
        if is_subject or (is_time and (words.says(name, _TIMES) or any(is_dated))):
            found.append(name)
    return found


def free_columns(cases: Cases) -> list[int]:
    """Those that do not hold lists, or what was bought."""
    sheet, source = cases.sheet, cases.source
    columns = [at for at, cells in enumerate(sheet.columns) if not is_list(cells)]
    if source.layout == "matrix":
        named = [*source.ignore, *(date_part(name)[1] for name in source.named_columns())]
        aside = {"", *map(fold, named), *(fold(sheet.names[at]) for at in cases.key.columns)}
        goods = set(map(fold, source.columns or sheet.names)) - aside
        return [at for at in columns if at in sheet.added or fold(sheet.names[at]) not in goods]
    roles = [source.item, source.quantity, source.price, source.label, source.category]
    goods = {fold(name) for name in roles if name}
    return [at for at in columns if fold(sheet.names[at]) not in goods]


def count_different(codes: np.ndarray) -> int:
    """Of the codes that are not blank."""
    return int(np.count_nonzero(np.bincount(codes[codes >= 0])))


def make_panel(units: np.ndarray, times: np.ndarray) -> bool:
    """Whether each unit is seen once at a time, and at half of the times or more on average."""
    cases = np.count_nonzero((units >= 0) & (times >= 0))
    places = count_different(units) * count_different(times)
    if not 0 < HALF * places <= cases <= places / NEARLY_ALL:
        return False
    return bool(count_pairs(units, times) >= NEARLY_ALL * cases)
