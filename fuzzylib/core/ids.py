"""`Ids`: the names of transactions, which can be millions."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pyarrow as pa


@dataclass(frozen=True)
class Ids:
    """Reads as a list of strings, without a Python object for each.

    Where the data has no key they are `numbered`: each is its row's place, counted from 1.
    """

    names: pa.Array
    numbered: bool = False

    @classmethod
    def of_numbers(cls, numbers: np.ndarray) -> Self:
        return cls(pa.array(numbers).cast(pa.large_string()), numbered=True)

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, row: int | np.integer) -> str:
        return self.names[int(row)].as_py()

    def __iter__(self) -> Iterator[str]:
        return iter(self.names.to_pylist())

    def select(self, chosen: np.ndarray) -> Self:
        """Those where the mask is true."""
        return replace(self, names=self.names.filter(chosen))
