"""Intermediates on disk.

An entry is a folder that appears whole or not at all. Each of its values is a JSON file, beside
which lie the value's arrays: numbers as NumPy files and text as Parquet. Checksums expose damage.
"""

import json
import re
import shutil
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet

from fuzzylib.errors import FuzzyRulesError
from fuzzylib.workflow.codec import TAG, decode, encode
from fuzzylib.workflow.digests import KEY
from fuzzylib.workflow.ledger import SCRATCH, checksum

_CHECKSUMS = "checksums.json"


class DamagedCache(FuzzyRulesError):
    """An entry failed its checksums, and has been removed."""


@dataclass(frozen=True)
class Entry:
    """The values that a rule stored, by name: `Entry(input.mined)["rules"]`.

    Arrays are mapped into memory, and changing them leaves the files as they are.
    """

    folder: Path | str

    def __getitem__(self, name: str) -> Any:
        return json.loads(self._checked(f"{name}.json").read_bytes(), object_hook=self._decode)

    def _checked(self, name: str) -> Path:
        folder = Path(self.folder)
        try:
            expected = json.loads((folder / _CHECKSUMS).read_bytes()).get(name)
            if expected is None and not (folder / name).exists():
                raise KeyError(f"{folder} holds no {name}")
            if checksum(folder / name) == expected:
                return folder / name
        except FileNotFoundError:
            if not folder.is_dir() or not re.fullmatch(f"{KEY}|receipt", folder.name):
                raise  # This is no entry, so it is not ours to remove.
        except ValueError:
            pass
        shutil.rmtree(folder, ignore_errors=True)
        raise DamagedCache("a damaged cache file was removed; run again to rebuild it")

    def _decode(self, encoded: dict[str, Any]) -> Any:
        match encoded.get(TAG):
            case "array":
                array = np.asarray(np.load(self._checked(encoded["file"]), mmap_mode="c"))
                return array.view(_aligned(array.dtype)) if encoded["aligned"] else array
            case "texts":
                texts = pyarrow.parquet.ParquetFile(self._checked(encoded["file"])).read()["text"]
                if encoded["arrow"]:
                    return texts.combine_chunks()
                return np.array(texts.to_pylist(), np.dtypes.StringDType())
            case "arrays":
                parts = np.split(encoded["joined"], np.cumsum(encoded["lengths"])[:-1])
                return dict(zip(encoded["keys"], parts, strict=True))
        return decode(encoded)


def _aligned(dtype: np.dtype) -> np.dtype:
    """The record type with its `align` flag set again.

    A NumPy file forgets that flag, and without it numba would compile a kernel a second time.
    """
    return np.dtype([(name, dtype[name]) for name in dtype.names or ()], align=True)


@contextmanager
def scratch(output: Path) -> Iterator[Path]:
    """An empty folder on the output's file system, from which finished work can be renamed."""
    folder = output / SCRATCH / uuid.uuid4().hex
    folder.mkdir(parents=True)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def write(folder: Path, values: Mapping[str, Any]) -> None:
    """Fill an empty folder with an entry."""

    def beside(value: Any, name: str) -> Any:
        arrow = isinstance(value, pa.Array)
        if arrow or (isinstance(value, np.ndarray) and value.dtype.kind in "OTU"):
            texts = value if arrow else pa.array(value.tolist(), pa.large_string())
            table = pa.table({"text": texts})
            pyarrow.parquet.write_table(table, folder / f"{name}.parquet", use_dictionary=False)
            return {TAG: "texts", "file": f"{name}.parquet", "arrow": arrow}
        if isinstance(value, np.ndarray):
            np.save(folder / f"{name}.npy", value)
            return {TAG: "array", "file": f"{name}.npy", "aligned": value.dtype.isalignedstruct}
        if _is_by_item(value):  # There can be 50,000 items, so their arrays share one file.
            joined = beside(np.concatenate(list(value.values())), name)
            lengths = list(map(len, value.values()))
            return {TAG: "arrays", "keys": list(value), "lengths": lengths, "joined": joined}
        return None

    for name, value in values.items():
        (folder / f"{name}.json").write_text(json.dumps(encode(value, beside, name)))
    sums = {file.name: checksum(file) for file in sorted(folder.iterdir())}
    (folder / _CHECKSUMS).write_text(json.dumps(sums))


def _is_by_item(value: Any) -> bool:
    pairs = value.items() if isinstance(value, dict) else ()
    return bool(pairs) and all(type(k) is int and isinstance(v, np.ndarray) for k, v in pairs)


def put(finished: Path, entry: Path) -> None:
    """Move a written entry into place. If another job has put the same one there, that stays."""
    entry.parent.mkdir(parents=True, exist_ok=True)
    try:
        finished.rename(entry)
    except OSError:
        if not (entry / _CHECKSUMS).exists():
            raise
