"""A file, compressed or not, as text."""

import bz2
import lzma
import zipfile
from collections.abc import Callable
from io import BytesIO
from pathlib import Path

from bs4 import UnicodeDammit
from zlib_ng import gzip_ng

from fuzzylib.errors import FuzzyRulesError


def _unzip(content: bytes) -> bytes:
    archive = zipfile.ZipFile(BytesIO(content))
    names = [n for n in archive.namelist() if not n.endswith("/") and not n.startswith("__MACOSX")]
    if len(names) != 1:
        raise ValueError(f"it holds {len(names)} files, not one")
    return archive.read(names[0])


DECOMPRESS: dict[str, Callable[[bytes], bytes]] = {
    ".gz": gzip_ng.decompress,
    ".bz2": bz2.decompress,
    ".xz": lzma.decompress,
    ".zip": _unzip,
}


def read_text(path: Path, encoding: str | None) -> str:
    """Decoded by `encoding`, or by a byte-order mark, or as UTF-8, or as Windows-1252."""
    content = DECOMPRESS.get(path.suffix.lower(), bytes)(path.read_bytes())
    text = UnicodeDammit(
        content, [encoding] if encoding else [], user_encodings=["utf-8", "windows-1252"]
    ).unicode_markup
    if text is None or "\0" in text:
        raise FuzzyRulesError(
            f"{path.name}: this is not text. If it is UTF-16, set `encoding: utf-16-le`."
        )
    return text if content else ""
