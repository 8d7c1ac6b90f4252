"""The column that clearly says whose each transaction is."""

import numpy as np
import pyarrow as pa

from fuzzylib.common.names import fold
from fuzzylib.core.dependence import Subjects
from fuzzylib.reading.cases import Cases
from fuzzylib.reading.context import MOST_CONFLICTS
from fuzzylib.reading.dates import date_part, share_of_dates
from fuzzylib.reading.guessing import words
from fuzzylib.reading.guessing.panels import count_different, free_columns, make_panel
from fuzzylib.reading.guessing.scale import (
    FEW_ROWS,
    HALF,
    HANDFUL,
    MOST_CATEGORIES,
    MOST_CODES,
    NEARLY_ALL,
    SOME,
)
from fuzzylib.reading.sheet import distinct_cells, lowered, matches
from fuzzylib.reading.spelling import Coded

_KINDS = {
    "person": words.SUBJECT,
    "key": words.BARE_ID,
    "group": words.GROUP,
    "order": words.ORDER_OF_LINES,
    "unit": words.UNIT_OF_PANEL,
    "joined": words.FOREIGN_KEY,
}
"""What a column may name, the likeliest subject first."""
_WHOLE, _FRACTION = r"^\d+(\.0+)?$", r"^-?\d*[.,]\d*[1-9]\d*$"


def guess_subject(
    cases: Cases, time_columns: list[int], times: np.ndarray | None
) -> Subjects | None:
    """The likeliest column whose values recur. `times` are the cases' ranks in time."""
    sheet = cases.sheet
    columns = [at for at in free_columns(cases) if at not in time_columns]
    kinds = {at: kind for at in columns if (kind := _kind(cases, at))}

    def precedence(column: int) -> tuple[int, ...]:
        """A customer comes before an employee. Two may share a name, so a code is better."""
        merits = (words.says(sheet.names[column], p) for p in (words.NOT_STAFF, words.CODED))
        return list(_KINDS).index(kinds[column]), *(not merit for merit in merits)

    for column in sorted(kinds, key=precedence):
        if cases.are_rows and len(distinct_cells(sheet.columns[column])[1]) == len(sheet):
            continue  # This is quicker to see than what follows.
        name, named = sheet.names[column], cases.names_in(column)
        codes, in_conflict = cases.shared(named.codes)
        recurs = HANDFUL < count_different(codes) < np.count_nonzero(codes >= 0)
        if recurs and in_conflict.sum() <= MOST_CONFLICTS * len(cases):
            is_panel = times is not None and make_panel(codes, times)
            if _are_subjects(kinds[column], name, named._replace(codes=codes), is_panel):
                return Subjects(name, codes)
    return None


def _kind(cases: Cases, column: int) -> str | None:
    name = cases.sheet.names[column]
    if fold(name) in map(fold, cases.sheet.measured):
        return None
    kind = next((kind for kind, pattern in _KINDS.items() if words.says(name, pattern)), None)
    if not cases.are_rows:
        return None if kind in ("key", "order", "joined") else kind
    is_time = words.says(name, words.ANY_TIME) or date_part(name)[0]
    return "key" if column in cases.key.columns and kind != "person" and not is_time else kind


def _are_subjects(kind: str, name: str, values: Coded, is_panel: bool) -> bool:
    """Otherwise the values are kinds of something, as five sites are, or else amounts."""
    texts, sizes = values.names, np.bincount(values.codes[values.codes >= 0])
    sizes = sizes[sizes > 0]
    if matches(texts, _FRACTION).mean() > SOME or share_of_dates(lowered(texts)) > HALF:
        return False
    if is_panel or kind == "key":
        return True
    are_many, have_digits = len(sizes) > MOST_CODES, matches(texts, r"\d").mean() > HALF
    if kind == "order":
        return bool(are_many and have_digits and sizes.mean() <= FEW_ROWS)
    are_numbers = matches(texts, _WHOLE).mean() > NEARLY_ALL
    if are_numbers and not (words.says(name, words.NEVER_A_COUNT) or _are_labels(texts, sizes)):
        return False
    if kind == "person":
        return bool(are_many or have_digits or fold(name) != "subject")  # It may be History.
    return kind in ("group", "joined") and are_many and bool(sizes.max() < HALF * sizes.sum())


def _are_labels(texts: pa.Array, sizes: np.ndarray) -> bool:
    """Whether whole numbers under `household` or `school` name those, and are no size or years.

    Labels run on or have one length. Unless they are many, they are also about equally common.
    """
    numbers = texts.filter(matches(texts, _WHOLE)).cast(pa.float64()).to_numpy()
    runs_on = len(numbers) > HALF * np.ptp(numbers)
    of_one_length = len(f"{numbers.min():.0f}") == len(f"{numbers.max():.0f}")
    are_even = np.quantile(sizes, 0.25) >= SOME * sizes.max()
    return bool((runs_on or of_one_length) and (are_even or len(sizes) > MOST_CATEGORIES))
