"""Stringing a few pieces of text together in millions of ways.

Arrow's `take` and `binary_join` would copy every piece twice, a few bytes at a time.
"""

from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa

from fuzzylib.common.compiled import kernel, kernel_step
from fuzzylib.core import lanes

_STRIDE = 4 * lanes.WIDTH
"""Bytes are copied so many at a time, and the next piece overwrites any that were too many."""


class Texts(NamedTuple):
    """Text i is `letters[offsets[i]:offsets[i + 1]]` in UTF-8. `_STRIDE` spare bytes follow."""

    offsets: np.ndarray
    letters: np.ndarray

    @classmethod
    def of(cls, texts: list[str]) -> Self:
        encoded = [text.encode() for text in texts]
        letters = np.frombuffer(bytearray().join([*encoded, bytes(_STRIDE)]), np.uint8)
        return cls(np.cumsum([0, *map(len, encoded)]), letters)

    def followed_by(self, other: Self) -> Self:
        end = self.offsets[-1]
        offsets = np.append(self.offsets, other.offsets[1:] + end)
        return type(self)(offsets, np.append(self.letters[:end], other.letters))

    def strung(self, rows: np.ndarray, between: str = "", before: str = "") -> Self:
        """For each row of places among these texts, padded with -1, their texts as one."""
        rows, joints = np.ascontiguousarray(rows), Texts.of([before, between])
        offsets = _offsets(self, rows, joints)
        letters = np.empty(offsets[-1] + _STRIDE, np.uint8)  # NumPy asks for large pages.
        _write(self, rows, joints, letters)
        return type(self)(offsets, letters)

    def arrow(self) -> pa.Array:
        buffers = map(pa.py_buffer, (self.offsets, self.letters[: self.offsets[-1]]))
        return pa.LargeStringArray.from_buffers(len(self.offsets) - 1, *buffers)


@kernel
def _offsets(pieces: Texts, rows: np.ndarray, joints: Texts) -> np.ndarray:
    offsets, sizes, size = np.zeros(len(rows) + 1, np.int64), np.diff(pieces.offsets), 0
    before, between = joints.offsets[1], joints.offsets[2] - joints.offsets[1]
    for row in range(len(rows)):
        for place in range(rows.shape[1]):
            if rows[row, place] < 0:
                break
            size += sizes[rows[row, place]] + (between if place else before)
        offsets[row + 1] = size
    return offsets


@kernel
def _write(pieces: Texts, rows: np.ndarray, joints: Texts, letters: np.ndarray) -> None:
    at = 0
    for row in range(len(rows)):
        for place in range(rows.shape[1]):
            if rows[row, place] < 0:
                break
            at = _append(joints, min(place, 1), letters, at)
            at = _append(pieces, rows[row, place], letters, at)


@kernel_step
def _append(pieces: Texts, piece: int, letters: np.ndarray, at: int) -> int:
    first, stop = pieces.offsets[np.uint32(piece)], pieces.offsets[np.uint32(piece + 1)]
    for done in range(0, stop - first, _STRIDE):
        lanes.store(letters, at + done, lanes.load(pieces.letters, first + done))
    return at + stop - first
