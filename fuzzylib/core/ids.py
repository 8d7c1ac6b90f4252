"""`Ids`: the names of transactions, which can be millions."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa


@dataclass(frozen=True)
class Ids:
    """Reads as a list of strings, without a Python object for each."""

    names: pa.Array

    @classmethod
    def of_numbers(cls, numbers: np.ndarray) -> Self:
        return cls(pa.array(numbers).cast(pa.large_string()))

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, row: int | np.integer) -> str:
        return self.names[int(row)].as_py()

    def __iter__(self) -> Iterator[str]:
        return iter(self.names.to_pylist())

    def select(self, chosen: np.ndarray) -> Self:
        """Those where the mask is true."""
        return type(self)(self.names.filter(chosen))
