"""Timing a stage inside its process, without the compiling or loading of kernels."""

import resource
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from numba.core.event import install_timer

Made = TypeVar("Made")
_RESET_PEAK = "5"
"""Writing this to clear_refs resets the peak of resident memory; see proc(5)."""


class Cost(NamedTuple):
    """`peak_mb` is the whole process's resident memory, with the interpreter and the inputs."""

    seconds: float
    peak_mb: float


def timed(work: Callable[[], Made]) -> tuple[Made, Cost]:
    with suppress(OSError):  # Linux can forget the peak so far. Elsewhere it is the job's peak.
        Path("/proc/self/clear_refs").write_text(_RESET_PEAK)
    compiling: list[float] = []
    started = time.perf_counter()
    with install_timer("numba:compiler_lock", compiling.append):
        result = work()
    seconds = time.perf_counter() - started - sum(compiling)
    return result, Cost(seconds, _peak_mb())


def _peak_mb() -> float:
    if sys.platform == "linux":  # There, getrusage would include the peak of a parent process.
        return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 2**10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def total(*costs: Cost) -> Cost:
    """The cost of steps that were taken one after another."""
    return Cost(sum(cost.seconds for cost in costs), max(cost.peak_mb for cost in costs))
