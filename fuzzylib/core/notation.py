"""How a file wrote its values. New data is read in the light of it."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Notation:
    """Attributes
    ----------
    missing, decimal : the keys of those names, if they were set.
    units : for each column whose numbers all had a unit, such as `5 kg`, that unit.
    apart : for each column, the values that findings take for no value, such as -200.
    gapped : the columns of some findings that have blanks.
    """

    missing: list[str] = field(default_factory=list)
    decimal: str | None = None
    units: dict[str, str] = field(default_factory=dict)
    apart: dict[str, list[float | str]] = field(default_factory=dict)
    gapped: list[str] = field(default_factory=list)
