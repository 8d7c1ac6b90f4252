"""Telling formats apart, by a file's ending or its first lines."""

import lzma
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import pyarrow as pa
from python_calamine import CalamineError
from zlib_ng import zlib_ng

from fuzzylib.errors import FuzzyRulesError
from fuzzylib.reading.arff import is_arff, read_arff
from fuzzylib.reading.delimited import read_delimited
from fuzzylib.reading.objects import is_json, read_json, read_object
from fuzzylib.reading.parquet import PARQUET, read_parquet
from fuzzylib.reading.sheet import Sheet
from fuzzylib.reading.spmf import is_spmf, read_spmf
from fuzzylib.reading.text import read_text
from fuzzylib.reading.tidy import tidied
from fuzzylib.reading.workbooks import read_workbook
from fuzzylib.settings.source import Source

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_OF_HEADERS = ("header", "header_line", "column_names")
_DAMAGE: tuple[Any, ...] = (
    OSError,
    EOFError,
    ValueError,
    RuntimeError,  # A zip file with a password or an unusual compression.
    zlib.error,
    zlib_ng.error,
    lzma.LZMAError,
    zipfile.BadZipFile,
    CalamineError,
    KeyError,  # A zip file that is no workbook.
    ElementTree.ParseError,
    pa.ArrowException,
)


def load(data: Any, source: Source | None = None, wanted: Sequence[str] = ()) -> Sheet:
    """The rows of a file, DataFrame or list. `wanted` names the only columns that will be used."""
    source = source or Source(layout="table")
    if not isinstance(data, str | Path):
        return tidied(_declared(read_object(data, source), source, "data in memory"), source)
    with reading(Path(data)) as path:
        sheet = _read_file(path, source, wanted)
    return tidied(sheet, source)


def is_text_file(path: Path) -> bool:
    return path.is_file() and path.suffix.lower() not in (*WORKBOOKS, *PARQUET)


@contextmanager
def reading(path: Path) -> Iterator[Path]:
    """Turns the ways in which a file can be missing or damaged into one short error."""
    try:
        yield path
    except FuzzyRulesError:
        raise
    except _DAMAGE as error:
        cause = getattr(error, "strerror", None) or str(error).splitlines()[0]
        raise FuzzyRulesError(f"{path.name}: cannot be read: {cause}") from None


def _read_file(path: Path, source: Source, wanted: Sequence[str]) -> Sheet:
    if path.suffix.lower() in WORKBOOKS:
        _refuse(source, path.name, "a spreadsheet", "separator", "encoding")
        return read_workbook(path, source, wanted)
    if not is_text_file(path):
        return _declared(read_parquet(path, source, wanted), source, "Parquet")
    _refuse(source, path.name, "text", "sheet")
    text = read_text(path, source.encoding)
    if is_arff(text.head):
        _refuse(source, path.name, "ARFF", "separator", *_OF_HEADERS)
        sheet = read_arff(text.whole(), path.name)
    elif is_json(text.head):
        sheet = _declared(read_json(text.whole(), path.name, source), source, "JSON")
    elif source.layout in (None, "baskets", "lists") and is_spmf(text.head):
        _refuse(source, path.name, "SPMF's and PAMI's formats", *_OF_HEADERS)
        sheet = read_spmf(text.whole(), path.name, source)
    else:
        sheet = read_delimited(text, path.name, source, wanted)
    sheet.cleaning.update(text.assumed)
    return sheet


def _declared(sheet: Sheet, source: Source, kind: str) -> Sheet:
    _refuse(source, sheet.origin, kind, "sheet", "separator", "encoding", *_OF_HEADERS)
    return sheet


def _refuse(source: Source, origin: str, kind: str, *keys: str) -> None:
    """Keys that this format has no use for would seem to have had an effect."""
    for key in source.stated(*keys):
        if key != "encoding" or not any(map(is_text_file, source.lookup)):
            raise FuzzyRulesError(f"{origin}: `{key}` has no meaning for {kind}")
