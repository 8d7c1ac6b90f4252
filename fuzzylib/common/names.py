"""When two spellings are one name, and how names are written in a sentence or a CSV file."""

import re
import unicodedata
from collections.abc import Sequence

AND = " & "
FORMULA = r"'*[-=+@\t\r]"
"""A spreadsheet would run text that starts like this, so in CSV it gets an apostrophe first."""
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\ufffe\uffff]")
_PLAIN = {0xA0: " ", 0x202F: " ", 0x3000: " ", 0x200B: "", 0xFEFF: ""}
_PLAIN |= {0xFF01 + at: chr(ord("!") + at) for at in range(94)}  # Full-width letters and signs.


def fold(name: str) -> str:
    """The form in which names are compared.

    It ignores case and outer spaces, and makes characters that look alike the same.
    """
    if name.isascii():
        return name.strip().lower()
    return unicodedata.normalize("NFC", name.translate(_PLAIN).strip()).casefold()


def bare(name: str) -> str:
    """A column's name in lower case and without punctuation, to match against patterns."""
    return re.sub(r"[\W_]", "", fold(name))


def positions(*spellings: Sequence[str]) -> dict[str, int]:
    """The position of each folded name, from parallel lists of names.

    If a name is in several lists, the earliest list decides.
    """
    return {fold(name): at for names in reversed(spellings) for at, name in enumerate(names)}


def enumerated(names: Sequence[str], last: str = " and ") -> str:
    """Such as "a, b and c"."""
    return last.join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def printable(text: str) -> str:
    """The text with spaces in place of its control characters.

    Those would break a line, steer a terminal or make an SVG file invalid.
    """
    return _CONTROLS.sub(" ", text)


def unguarded(cell: str) -> str:
    """A CSV cell without the apostrophe that kept it from being a formula."""
    return cell[1:] if re.match(f"'{FORMULA}", cell) else cell
