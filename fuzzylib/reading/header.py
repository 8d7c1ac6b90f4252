"""Finding the header among the first rows, below any title, or finding that there is none."""

import re
from collections.abc import Sequence
from itertools import pairwise, zip_longest
from statistics import median_high
from typing import NamedTuple

from fuzzylib.common.names import fold
from fuzzylib.errors import FuzzyRulesError
from fuzzylib.reading.numbers import MISSING, looks_numeric
from fuzzylib.settings.source import Source

TextRows = Sequence[Sequence[str]]
SAMPLE = 200
"""How many of a file's first rows are examined."""
_NO_ANSWER = ("", "response", "open-ended response")
"""What a survey tool writes under a question that has a single column."""
_ORANGE_TYPES = {"d", "c", "s", "t", "discrete", "continuous", "string", "time"}
_ORANGE_ROLES = {"", "class", "meta", "ignore", "c", "m", "i"}


class Heading(NamedTuple):
    """The columns' names, the rows of title above them, and the first row of data."""

    names: list[str]
    titles: int
    start: int


def find_heading(
    rows: TextRows, stated: int | None, source: Source, wanted: Sequence[str]
) -> Heading:
    """`stated` is the row that `header_line` points to."""
    top = _top_row(rows, wanted) if stated is None else stated
    named = {"item", *map(fold, [*wanted, *source.named_columns()])}
    if source.header is not False and not source.column_names:
        # Either of two header rows may be the fuller one.
        first = max(top - 1, 0) if stated is None else top
        for upper in range(first, min(top + 1, len(rows) - 1)):
            names = _joined_names(rows[upper], rows[upper + 1])
            if names and named & set(map(fold, rows[top])) <= set(map(fold, names)):
                return Heading(names, upper, upper + 2)
    has_header = source.header
    if has_header is None:
        has_header = (
            stated is not None
            or bool(named & set(map(fold, rows[top])))
            or not _is_data(rows[top], rows[top + 1 :])
        )
    names = [name.strip() for name in rows[top]] if has_header else numbered_names(len(rows[top]))
    start = top + 1 + _notes_under_header(rows[top + 1 : top + 4]) if has_header else top
    return Heading(source.column_names or names, top, start)


def _notes_under_header(rows: TextRows) -> int:
    """Orange writes two rows under the header, with each column's type and its role."""
    if len(rows) < 3:
        return 0
    types, roles = ({fold(cell) for cell in row} for row in rows[:2])
    # A nominal column's type may be a list of its values.
    are_types = all(kind in _ORANGE_TYPES or " " in kind for kind in types)
    return 2 if types and are_types and roles <= _ORANGE_ROLES else 0


def _joined_names(upper: Sequence[str], lower: Sequence[str]) -> list[str]:
    """The names that two header rows give together, or none if these rows are not such a pair.

    A survey tool writes a question above the first of its answers only, so each row fills the
    other's gaps.
    """
    if len(upper) != len(lower) or any(map(looks_numeric, [*upper, *lower])):
        return []
    pairs = [(above.strip(), below.strip()) for above, below in zip(upper, lower, strict=True)]
    asked = [at for at, (above, _) in enumerate(pairs) if above]
    if len(asked) < 2:
        return []
    last = max(at for at, pair in enumerate(pairs) if any(pair))
    answers = [below for above, below in pairs[asked[0] : last + 1] if not above]
    # A cell that is merged down both rows stands in each.
    single = [at for at in asked if fold(lower[at]) in (*_NO_ANSWER, fold(upper[at]))]
    # A title of a few cells may stand above a header that leaves the row names unnamed.
    is_title = asked == list(range(len(asked))) and single == [0] and not pairs[0][1]
    # Any other question spans several columns. A row of data would fill in the lone ones too.
    spanning = [at for at in asked if at < last and pairs[at + 1][0] in ("", pairs[at][0])]
    if not (answers and all(answers) and single) or is_title or {*asked} - {*single, *spanning}:
        return []
    names, question = [], ""
    for above, below in pairs[: last + 1]:
        question = above or question
        if fold(below) in _NO_ANSWER or below == above:
            names.append(question)
        else:
            names.append(f"{question}: {below}" if question else below)
    return names + [""] * (len(pairs) - len(names))


def numbered_names(count: int) -> list[str]:
    return [f"column {at + 1}" for at in range(count)]


def check_names(heading: Heading, rows: TextRows, origin: str) -> None:
    if not (width := len(rows[heading.titles])):
        raise FuzzyRulesError(f"{origin}: the header is an empty line; see `header_line`")
    if len(heading.names) != width:
        problem = f"`column_names` lists {len(heading.names)} names for {width} columns"
        raise FuzzyRulesError(f"{origin}: {problem}")


def _top_row(rows: TextRows, wanted: Sequence[str]) -> int:
    """The row that names the `wanted` columns or else the first that fills most of the width."""
    filled = {at: [cell for cell in row if cell.strip()] for at, row in enumerate(rows[:SAMPLE])}
    filled = {at: cells for at, cells in filled.items() if cells}
    for at, cells in filled.items():
        if set(map(fold, wanted or ["transaction", "item"])) <= set(map(fold, cells)):
            return at
    # A matrix's rows may be mostly blank, so the width is that of the fullest row.
    width = max(map(len, filled.values()), default=0)
    wide = [at for at, cells in filled.items() if len(cells) > width / 2]
    usual_width = median_high([len(filled[at]) for at in wide] or [0])
    for at, following in pairwise(wide):
        # A title gives way to a fuller row that is all words, or that stands apart from it.
        heads_better = following > at + 1 or not any(map(looks_numeric, filled[following]))
        is_title = len(filled[following]) > len(filled[at]) and heads_better
        # A header that leaves a remark's column unnamed is as full as the usual row of data.
        if is_title and following == at + 1 and len(filled[at]) == usual_width:
            is_title = not _is_data(rows[following], rows[following + 1 : SAMPLE])
        if not is_title or _is_index_header(rows[at], len(filled[following])):
            return at
    return wide[-1] if wide else 0


def _is_index_header(row: Sequence[str], width: int) -> bool:
    """pandas and R leave the first column of row names without a name."""
    return not row[0].strip() and sum(bool(cell.strip()) for cell in row) == width - 1


def _is_data(row: Sequence[str], below: TextRows) -> bool:
    """Whether many cells resemble those below them. A word over numbers weighs against that."""
    if _is_series(row):
        return False
    if all(map(looks_numeric, row)) and len(set(row)) < len(row):
        return True
    alike, unlike, telling = [], False, False
    columns = zip_longest(*(other for other in below if other != row), fillvalue="")
    for at, (cell, column) in enumerate(zip(map(fold, row), columns, strict=False)):
        cells = set(map(fold, column)) - set(MISSING)
        if not cells or (cell in MISSING and (cell or at)):
            continue
        if sum(map(looks_numeric, cells)) > 0.8 * len(cells):
            unlike |= not looks_numeric(cell)
            alike.append(looks_numeric(cell) and _is_near(cell, cells))
        else:
            alike.append(_resembles(cell, cells))
        telling |= alike[-1] and not cell.isdigit()  # Whole numbers may be the codes of items.
    if unlike:
        return telling and sum(alike) > 0.7 * len(alike)
    return bool(alike) and sum(alike) >= len(alike) / 3


def _is_series(row: Sequence[str]) -> bool:
    """Years, wavelengths or codes as names: numbers that go in even steps, or whole and rising."""
    numbers = [cell.strip() for cell in row if looks_numeric(cell)]
    steps = [round(second - first, 9) for first, second in pairwise(map(_size, numbers))]
    if len(set(steps)) == 1 and steps[0] and (len(steps) > 1 or abs(steps[0]) == 1):
        return _size(numbers[0]) > 1000 or len(steps) > 2 or len(numbers) == len(row)
    return len(numbers) == len(row) and all(map(str.isdigit, numbers)) and min(steps, default=1) > 0


def _size(number: str) -> float:
    """Near enough for comparing, whatever the decimal mark."""
    digits = re.match(r"[+-]?\d*\.?\d*", number.strip().replace(",", "."))
    return float(digits[0]) if digits and digits[0].strip("+-.") else 0.0


def _is_near(number: str, others: set[str]) -> bool:
    sizes = [_size(other) for other in others if looks_numeric(other)]
    if re.fullmatch(r"(19|20)\d\d", number):  # A year heads a column, unless they all are years.
        return min(sizes) > 1000 and max(sizes) < 3000
    reach = max(max(sizes) - min(sizes), *map(abs, sizes))
    return min(sizes) - reach <= _size(number) <= max(sizes) + reach


def _resembles(cell: str, others: set[str]) -> bool:
    """It recurs below, or is a code or date of the same pattern, or lists what recurs below."""

    def pattern(text: str) -> str:
        return re.sub(r"\d+", "9", text)

    def parts(text: str) -> set[str]:
        return set(re.split(r"\s*[,;|]\s*", text))

    if cell in others or sum(pattern(cell) == pattern(o) for o in others) > len(others) / 2:
        return True
    return len(parts(cell) & set().union(*map(parts, others))) > len(parts(cell)) / 2
