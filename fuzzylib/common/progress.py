"""Progress of long steps, as log records that cost nothing when a step is short."""

import logging
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

Element = TypeVar("Element")

log = logging.getLogger("fuzzylib")
_QUIET_SECONDS = 3.0


def progress(steps: Iterable[Element], total: int, doing: str) -> Iterator[Element]:
    """Yield the steps, and log how far they have come every few seconds."""
    spoke = time.monotonic()
    for done, step in enumerate(steps):
        if done and time.monotonic() - spoke > _QUIET_SECONDS:
            log.info("%s: %d%%", doing, 100 * done // total)
            spoke = time.monotonic()
        yield step
