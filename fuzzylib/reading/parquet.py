"""Parquet files, and folders of them as Spark, Dask and DuckDB write them."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pyarrow as pa
import pyarrow.parquet

from fuzzylib.errors import FuzzyRulesError
from fuzzylib.reading.batches import joined_batches, packed_batch
from fuzzylib.reading.guessing.panels import worth_loading
from fuzzylib.reading.sheet import Sheet, coded_column, needed_columns
from fuzzylib.reading.typed import column_of_arrow, typed_sheet
from fuzzylib.settings.source import Source

PARQUET = (".parquet", ".pq")
BATCH_ROWS = 1 << 21
_A_DATE = "2000-01-01"
_NO_PARTITION = "__HIVE_DEFAULT_PARTITION__"


def read_parquet(path: Path, source: Source, wanted: Sequence[str]) -> Sheet:
    """A folder named `country=France` gives the files within it that column."""
    files = _parts(path) if path.is_dir() else [path]
    useful = _useful_columns(files, path, source) if wanted else []
    parts = [part for file in files for part in _batches(file, path, wanted, useful)]
    if not parts:
        raise FuzzyRulesError(f"{path.name}: there are no rows of data")
    names = list(dict.fromkeys(name for part in parts for name in part))
    batches = [[part.get(name, _nothing(part)) for name in names] for part in parts]
    del parts
    schema = pyarrow.parquet.read_schema(files[0])
    pandas = schema.pandas_metadata or {}
    nominal = [
        column["name"]
        for column in pandas.get("columns", ())
        if column["pandas_type"] == "categorical"
    ]
    nominal += [field.name for field in schema if pa.types.is_dictionary(field.type)]
    return typed_sheet(
        path.name,
        names,
        list(map(column_of_arrow, joined_batches(batches))),
        source,
        nominal=[*nominal, *_partitions(files[0], path)],
        index=[name for name in pandas.get("index_columns", ()) if name in names],
    )


def _parts(folder: Path) -> list[Path]:
    """Writers keep their own notes and unfinished files under names that start with _ or a dot."""
    files = [
        file
        for file in sorted(folder.rglob("*"))
        if file.suffix.lower() in PARQUET
        and file.is_file()
        and not any(part.startswith(("_", ".")) for part in file.relative_to(folder).parts)
    ]
    if not files:
        raise FuzzyRulesError(f"{folder.name}: this is a folder, and it holds no Parquet file")
    return files


def _partitions(file: Path, root: Path) -> dict[str, str]:
    folders = (part.partition("=") for part in file.relative_to(root).parts[:-1])
    return {
        name: unquote(value).replace(_NO_PARTITION, "") for name, sign, value in folders if sign
    }


def _useful_columns(files: list[Path], root: Path, source: Source) -> list[str]:
    """A likely subject and time. A column whose type differs between files could not be joined."""
    first, *others = map(pyarrow.parquet.read_schema, files)
    fields = [field for field in first if all(field in schema for schema in others)]
    names = [*(field.name for field in fields), *_partitions(files[0], root)]
    example = [_A_DATE if pa.types.is_temporal(field.type) else "" for field in fields]
    return worth_loading(names, [example], source)


def _batches(
    file: Path, root: Path, wanted: Sequence[str], useful: Sequence[str]
) -> Iterator[dict[str, pa.Array]]:
    parquet, partitions = pyarrow.parquet.ParquetFile(file), _partitions(file, root)
    in_file = [name for name in parquet.schema_arrow.names if not name.startswith("__index_")]
    names = [*in_file, *(name for name in partitions if name not in in_file)]
    used = [names[at] for at in needed_columns(names, wanted, useful)]
    for batch in parquet.iter_batches(
        BATCH_ROWS, columns=[name for name in used if name in in_file]
    ):
        zeros = np.zeros(len(batch), np.int32)
        yield {
            name: packed_batch(batch[name])
            if name in in_file
            else coded_column(zeros, [partitions[name]])
            for name in used
        }


def _nothing(batch: dict[str, pa.Array]) -> pa.Array:
    """A column that this batch's file lacks."""
    return pa.nulls(len(next(iter(batch.values()))))
