"""A file, compressed or not, as text."""

import bz2
import io
import lzma
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from bs4 import UnicodeDammit
from zlib_ng import gzip_ng

from fuzzylib.errors import FuzzyRulesError
from fuzzylib.reading.cleaning import DECODED_AS

BLOCK = 1 << 26
"""A file of more bytes is read in blocks, and its encoding is that of the first."""
_ANY_BYTES = "latin-1"
"""This never fails, so the library never goes on to ask a detector that happens to be installed."""


def _unzip(path: Path) -> IO[bytes]:
    archive = zipfile.ZipFile(path)
    names = [n for n in archive.namelist() if not n.endswith("/") and not n.startswith("__MACOSX")]
    if len(names) != 1:
        raise ValueError(f"it holds {len(names)} files, not one")
    return archive.open(names[0])


_OPEN: dict[str, Callable[[Path], Any]] = {
    ".gz": gzip_ng.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": lambda path: pa.input_stream(path, compression="zstd"),
    ".zip": _unzip,
}


@dataclass(frozen=True)
class Text:
    """A file's text, or the start of it and the way to the rest.

    Attributes
    ----------
    head : whole lines, which are all the lines unless there is a `path` to read on from.
    utf8 : the same as bytes, if those are at hand.
    assumed : a count of the characters at stake, if the encoding had to be assumed.
    """

    head: str
    path: Path | None = None
    encoding: str = "utf-8"
    utf8: bytes | None = None
    assumed: Counter[str] = field(default_factory=Counter)

    def whole(self) -> str:
        return "".join(self.blocks())

    def blocks(self) -> Iterator[str]:
        """Each ends with a line, and if it can, outside a pair of quotes."""
        if self.path is None:
            yield self.head
            return
        with io.TextIOWrapper(_open(self.path), self.encoding, newline="") as file:
            try:
                while block := file.read(BLOCK // 2) + file.readline():
                    quotes, more = block.count('"'), list[str]()
                    while quotes % 2 and len(more) < 1000:
                        more.append(file.readline())
                        quotes += more[-1].count('"')
                    yield block.removeprefix("\ufeff") + "".join(more)
            except UnicodeDecodeError:
                problem = f"not all of it is {self.encoding} text; set `encoding` to what it is"
                raise FuzzyRulesError(f"{self.path.name}: {problem}") from None

    def encoded_blocks(self) -> Iterator[bytes]:
        return map(str.encode, self.blocks()) if self.utf8 is None else iter([self.utf8])


def _open(path: Path) -> Any:
    return _OPEN.get(path.suffix.lower(), lambda plain: plain.open("rb"))(path)


def read_text(path: Path, encoding: str | None) -> Text:
    with _open(path) as file:
        content = file.read(BLOCK)
        is_long = bool(file.read(1))
    if is_long and encoding:
        return Text(next(Text("", path, encoding).blocks()), path, encoding)
    content = content[: content.rfind(b"\n")] if is_long else content
    assumed: Counter[str] = Counter()
    if encoding or not content:
        try:
            text = content.decode(encoding := encoding or "utf-8").removeprefix("\ufeff")
        except UnicodeDecodeError as error:
            line = content.count(b"\n", 0, error.start) + 1
            problem = f"this is not {encoding} text, as `encoding` says it is"
            raise FuzzyRulesError(f"{path.name}, line {line}: {problem}") from None
    else:
        decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252", _ANY_BYTES])
        text, encoding = decoded.unicode_markup or "", decoded.original_encoding or "ascii"
        if encoding == _ANY_BYTES and "\0" not in text:
            problem = "this is neither UTF-8 nor Windows-1252; set `encoding`, such as shift_jis"
            raise FuzzyRulesError(f"{path.name}: {problem} or cp1250")
        if not encoding.startswith("utf"):
            assumed[DECODED_AS + encoding] = len(text) - len(text.encode("ascii", "ignore"))
    if "\0" in text:
        raise FuzzyRulesError(
            f"{path.name}: this is not text. If it is UTF-16, set `encoding: utf-16-le`."
        )
    if is_long:
        return Text(text, path, encoding, assumed=assumed)
    utf8 = content.removeprefix("\ufeff".encode()) if encoding == "utf-8" else None
    return Text(text, utf8=utf8, assumed=assumed)


def text_lines(text: str, comments: str = "") -> tuple[pa.Array, np.ndarray]:
    """The lines that are not blank and start with none of the `comments`, and their numbers."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    lines = pc.split_pattern(pa.array([text], pa.large_string()), "\n").flatten()
    starts = pc.utf8_slice_codeunits(pc.utf8_ltrim_whitespace(lines), 0, 1)
    kept = pc.indices_nonzero(pc.invert(pc.is_in(starts, pa.array(["", *comments]))))
    return pc.utf8_trim(lines.take(kept), " "), kept.to_numpy().astype(np.int64) + 1
