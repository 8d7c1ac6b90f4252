"""A finished figure, as the report needs it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Picture:
    """A `private` one is named in the report, and not shown."""

    name: str
    caption: str
    inches: float
    private: bool
