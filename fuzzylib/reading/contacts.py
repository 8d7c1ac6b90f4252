"""Columns that say how to reach a person, which no rule should show unasked."""

import re

import pyarrow as pa

from fuzzylib.common.names import bare
from fuzzylib.reading.sheet import Sheet, distinct_cells, is_text, lowered, matches

_ADDRESS = (
    r"[\w.+-]+@[\w-]+\.[\w.-]+"  # E-mail.
    r"|^'?(?:\+\d{1,3}[ -]|\(\d{2,5}\) ?)[\d ()-]{7,}$|^\d{3}[ -]\d{3}[ -]\d{4}$"  # Telephone.
    r"|^\d{1,3}(?:\.\d{1,3}){3}$"  # Internet.
)
_OF_A_PERSON = "customer|client|contact|buyer|recipient|billing|shipping|ship|member|patient|user"
_NAMED = {
    rf".*(first|last|full|sur|family|given|vor|nach|{_OF_A_PERSON})name": r"\pL\pL",
    r".*(phone|mobile|telefono?|fax|iban)(number|no)?\d?|tel|ssn": r"^(\D*\d){6}[^.]*$|\..*\.",
    r".*(street|address|adresse)(line)?\d?": r"\pL.* |\d \pL",
}
"""Names of columns, and what their cells must hold: `phone` may be a brand, or a yes or no."""
_SAMPLE = 2000


def holds_addresses(sheet: Sheet, column: int) -> bool:
    """Whether the cells are e-mail addresses, telephone numbers or the like."""
    cells = _sample(sheet, column) if is_text(sheet.columns[column]) else []
    return len(cells) > 0 and matches(cells, _ADDRESS).mean() > 0.3


def holds_contacts(sheet: Sheet, column: int) -> bool:
    """By its cells alone, or by its name and its cells."""
    name = bare(sheet.names[column])
    for pattern, content in _NAMED.items():
        if re.fullmatch(pattern, name) and len(cells := _sample(sheet, column)):
            return matches(cells, content).mean() > 0.5 or holds_addresses(sheet, column)
    return holds_addresses(sheet, column)


def _sample(sheet: Sheet, column: int) -> pa.Array:
    texts = lowered(distinct_cells(sheet.columns[column])[1][:_SAMPLE])
    return texts.filter(matches(texts, "."))
