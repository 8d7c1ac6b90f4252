"""CSV and its kin, as people save them."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from fuzzylib.errors import FuzzyRulesError
from fuzzylib.reading.across import Across, across_sheet
from fuzzylib.reading.batches import joined_batches, packed_batch
from fuzzylib.reading.guessing.panels import worth_loading
from fuzzylib.reading.guessing.readings import find_across
from fuzzylib.reading.guessing.scale import NEARLY_ALL
from fuzzylib.reading.header import SAMPLE, TextRows, check_names, find_heading
from fuzzylib.reading.numbers import decimal_shown, looks_numeric
from fuzzylib.reading.packed import BRACKETED
from fuzzylib.reading.sheet import Sheet, columns_of, needed_columns
from fuzzylib.reading.splitting import split_cells
from fuzzylib.reading.text import Text, text_lines
from fuzzylib.settings.source import Source

SEPARATORS = "\t;|,"
"""On a tie the earlier wins, as commas may be decimal marks."""
_RARE = 0.05
"""A mark in a smaller share of the rows is part of their text, and no separator."""

Record = tuple[int, list[str]]
"""The line on which a row starts, and its cells."""


def read_delimited(text: Text, origin: str, source: Source, wanted: Sequence[str]) -> Sheet:
    """If all the `wanted` columns are there, only a likely subject and time are kept besides."""
    if not text.head or text.head.isspace():
        raise FuzzyRulesError(f"{origin}: the file is empty")
    separator = source.separator or _separator(Text(text.head), source)
    if source.layout in (None, "lists") and not source.separator and _lines_are_lists(text):
        separator, source = "\t", source.model_copy(update={"header": False})
    head = list(islice(records(Text(text.head), separator), SAMPLE + (source.header_line or 0)))
    if not head:
        _check_quotes(text, separator, origin)
    rows, stated = [cells for _, cells in head], None
    if source.header_line:
        stated = min(sum(line < source.header_line for line, _ in head), len(head) - 1)
    if separator == " ":
        rows = [[cell for cell in cells if cell] for cells in rows]
    if across := find_across(rows, stated, source):
        return _read_across(text, origin, separator, across, head[across.start][0])
    if separator == " " and not source.separator:
        return read_delimited(*_without_spaces(text, rows, origin, source), wanted)

    heading = find_heading(rows, stated, source, wanted)
    check_names(heading, rows, origin)
    useful = worth_loading(heading.names, rows[heading.start :], source) if wanted else []
    width, used = len(heading.names), needed_columns(heading.names, wanted, useful)

    def body() -> Iterator[Record]:
        below = islice(records(text, separator), heading.start, None)
        return (record for record in below if len(record[1]) > 1 or "".join(record[1]).strip())

    skipped = head[heading.start][0] - 1 if len(head) > heading.start else len(text.head)
    try:
        columns, empty = _parse_regular(text, separator, skipped, width, used, origin)
    except pa.ArrowInvalid:
        _check_quotes(text, separator, origin)
        cells = [[cells[at] for at in used] for cells in _regularised(body(), width, origin)]
        columns = columns_of(cells, len(used))
        empty = sum(1 for _ in records(text, separator)) - heading.start - len(cells)
    return Sheet(
        origin,
        [heading.names[at] for at in used],
        columns,
        lambda row: f"line {next(islice(body(), row, None))[0]}",
        decimal=decimal_shown(heading.names, rows[heading.start :], source),
        favours_point=separator == ",",
        cleaning=Counter(title_rows=heading.titles, empty_rows=empty),
    )


def _lines_are_lists(text: Text) -> bool:
    """Whether each line is one cell such as `['tea', 'jam']`."""
    lines = [line for line in islice(_lines(Text(text.head)), SAMPLE) if line.strip()]
    return len(lines) > 1 and all(re.match(BRACKETED, line) for line in lines)


def _separator(text: Text, source: Source) -> str:
    """The one that gives rows of one width, or else is in the most rows, or else a space."""
    widths = {
        separator: Counter(len(c) for _, c in islice(records(text, separator), SAMPLE) if c)
        for separator in SEPARATORS
    }

    def merit(separator: str) -> tuple[float, float]:
        rows_of_width = widths[separator]
        cut = [count / rows_of_width.total() for width, count in rows_of_width.items() if width > 1]
        return max(cut) if max(cut, default=0) > NEARLY_ALL else 0, sum(cut)

    best = max(SEPARATORS, key=merit)
    lines = [line.strip() for line in islice(_lines(text), SAMPLE) if line.strip()]
    spaced = [line for line in lines if " " in line]
    # In FIMI, most baskets may have a single item, and so no space.
    codes = [line for line in spaced if re.fullmatch(r"[\d ]+", line)]
    is_fimi = source.layout in (None, "lists") and len(codes) > len(spaced) / 2
    if merit(best)[1] < _RARE and (is_fimi or len(spaced) > len(lines) / 2):
        return " "
    return best


def _without_spaces(
    text: Text, rows: TextRows, origin: str, source: Source
) -> tuple[Text, str, Source]:
    """Spaces part columns if the rows are mostly numbers. Otherwise they are within names."""
    cells = [cell for row in rows[1:] for cell in row]
    widths = Counter(len(row) for row in rows if row)
    numbers = sum(map(looks_numeric, cells))
    has_units = len(rows[0]) == 1 and numbers == len(cells) / 2  # As `term` above `36 months`.
    if numbers >= len(cells) / 2 > 0 and max(widths.values()) > 1 and not has_units:
        spaces = re.compile(r'(?m)("[^"\n]*")|^ +| +(?=\r?$)|( +)')
        # Quoted text stays, spaces between cells become a tab, and outer spaces go.
        text = Text(spaces.sub(lambda found: "\t" if found[2] else found[1] or "", text.whole()))
    return text, origin, source.model_copy(update={"separator": "\t"})


def _read_across(text: Text, origin: str, separator: str, across: Across, first_line: int) -> Sheet:
    lines, numbers = text_lines(text.whole())
    titles = int(np.searchsorted(numbers, first_line))
    lines, numbers = lines[titles:], numbers[titles:]
    cells = split_cells(lines, separator)
    opened = pc.starts_with(cells.flatten(), '"')
    if pc.any(opened).as_py():
        _check_quotes(text, separator, origin, single_lines=True)
    sheet = across_sheet(cells, across, origin, lambda row: f"line {numbers[row]}")
    empty = int(numbers[-1] - numbers[0]) + 1 - len(numbers)
    sheet.cleaning.update(title_rows=titles, empty_rows=empty)
    return sheet


def _lines(text: Text) -> Iterator[str]:
    """Each with its line break, even the last."""
    for block in text.blocks():
        for line in re.finditer(r"(?=(?s:.))([^\r\n]*)(\r\n?|\n|$)", block):
            yield line[1] + (line[2] or "\n")


def _reader(text: Text, separator: str, strict: bool) -> Any:
    spaced = separator != " "
    return csv.reader(_lines(text), delimiter=separator, skipinitialspace=spaced, strict=strict)


def records(text: Text, separator: str) -> Iterator[Record]:
    reader, line = _reader(text, separator, strict=False), 1
    with suppress(csv.Error):  # A cell without end, which `_check_quotes` explains.
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1


def _check_quotes(text: Text, separator: str, origin: str, single_lines: bool = False) -> None:
    """A quoted cell may span lines, but a stray quote would swallow the rows below it."""
    reader = _reader(text, separator, strict=True)
    while True:
        line = reader.line_num + 1
        try:
            next(reader)
            if single_lines and reader.line_num > line:
                raise csv.Error
        except StopIteration:
            return
        except csv.Error as error:
            if "field limit" in str(error) and reader.line_num == line:
                raise FuzzyRulesError(f"{origin}, line {line}: a cell is too long") from None
            if reader.line_num > line:
                problem = "a quote is opened and never closed"
                raise FuzzyRulesError(f"{origin}, line {line}: {problem}") from None


def _parse_regular(
    text: Text, separator: str, skipped: int, width: int, used: list[int], origin: str
) -> tuple[list[pa.Array], int]:
    """Arrow's fast reading, and a count of empty lines. It raises what needs a closer look."""
    start = sum(len(line.encode()) for line in islice(_lines(Text(text.head)), skipped))
    names = [str(at) for at in range(width)]
    batches, empty, are_lines = [], 0, True
    for content in text.encoded_blocks():
        block, start = memoryview(content)[start:], 0
        batch = pyarrow.csv.read_csv(
            pa.BufferReader(pa.py_buffer(block)),
            pyarrow.csv.ReadOptions(column_names=names, block_size=1 << 21),
            pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=True),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.large_string()),
                include_columns=[names[at] for at in used],
                check_utf8=False,
            ),
        )
        if any(pc.any(pc.starts_with(column, ' "')).as_py() for column in batch.columns):
            raise pa.ArrowInvalid("a space stands before a quote")
        pieces = np.array_split(np.frombuffer(block, np.uint8), 1 + len(block) // 2**18)
        lines = sum(int(np.count_nonzero(piece == ord("\n"))) for piece in pieces)
        if block[-1:] != b"\n":
            lines += 1
        if lines != len(batch):
            blank = len(re.findall(rb"\n(?=\r?\n)", block))
            if re.match(rb"\r?\n", block):
                blank += 1
            empty, are_lines = empty + blank, are_lines and lines == len(batch) + blank
        batches.append(
            batch.columns if text.path is None else list(map(packed_batch, batch.columns))
        )
    if not are_lines:
        _check_quotes(text, separator, origin)
    return joined_batches(batches), empty


def _regularised(rows: Iterator[Record], width: int, origin: str) -> Iterator[list[str]]:
    """Blank rows and blank extra cells are harmless. Otherwise no cell's column is certain."""
    for line, cells in rows:
        if not "".join(cells).strip():
            yield [""] * width
        elif len(cells) >= width and not "".join(cells[width:]).strip():
            yield cells
        else:
            raise FuzzyRulesError(
                f"{origin}, line {line}: {len(cells)} cells under a header of {width}. "
                "Mend the line, or set `separator` or `header_line` if the header was misread, "
                "or `layout: lists` if each line is a basket."
            )
