"""How a file is built, as the table that the library, structure.csv and the workbook share."""

from fuzzylib.common.names import AND
from fuzzylib.core.transactions import Transactions
from fuzzylib.profiling.structure import find_structure

HEADER = ("kind", "columns", "sentence")


def structure_rows(data: Transactions) -> list[dict[str, str]]:
    """A row for each fact."""
    rows = [
        (kind, AND.join(data.labels[item] for item in items), sentence)
        for kind, items, sentence in find_structure(data).facts
    ]
    return [dict(zip(HEADER, row, strict=True)) for row in rows]
