"""Running contestants in turn, each in a process of its own."""

import multiprocessing
import statistics
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from fuzzylib.common.stopwatch import timed


class Run(NamedTuple):
    seconds: float
    peak_mb: float
    answer: Any = None


Contestant = Callable[[], Run]


def warm(work: Callable[[], Any]) -> Run:
    """A second call, by which time any kernels are loaded."""
    work()
    answer, cost = timed(work)
    return Run(*cost, answer)


def race(contestants: Mapping[str, Contestant], repeats: int) -> dict[str, Run]:
    """Median time and greatest memory over interleaved runs, so that noise falls on all alike."""
    runs: dict[str, list[Run]] = {name: [] for name in contestants}
    for _ in range(repeats):
        for name, contestant in contestants.items():
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                runs[name].append(process.submit(contestant).result())
    return {
        name: Run(
            statistics.median(r.seconds for r in own), max(r.peak_mb for r in own), own[0].answer
        )
        for name, own in runs.items()
    }


def command(arguments: Sequence[str | Path], folder: Path) -> Run:
    """Wall time and output of a command, with the peak of all its processes' memory together."""
    peak, started = 0, time.perf_counter()
    with (folder / "output.txt").open("w+") as output:
        process = psutil.Popen(arguments, cwd=folder, stdout=output, stderr=subprocess.STDOUT)
        sampled = started
        while process.poll() is None:
            time.sleep(0.005)
            if time.perf_counter() - sampled > 0.2:
                peak, sampled = max(peak, _memory(process)), time.perf_counter()
        seconds = time.perf_counter() - started
        output.seek(0)
        text = output.read()
    if process.returncode:
        raise SystemExit(f"{' '.join(map(str, arguments))} failed:\n{text}")
    return Run(seconds, peak / 2**20, text)


def _memory(process: psutil.Process) -> int:
    """Pages that forked jobs share are counted once, where the system can tell."""
    total = 0
    with suppress(psutil.Error):
        for member in [process, *process.children(recursive=True)]:
            with suppress(psutil.Error):
                memory = member.memory_full_info()
                total += getattr(memory, "pss", memory.rss)
    return total


def report(workload: str, runs: Mapping[str, Run], ratios: Sequence[tuple[str, str, str]]) -> None:
    """Each ratio is the first contestant's time over the second's, then its target."""
    print(f"\n{workload}")
    for name, run in runs.items():
        memory = f"{run.peak_mb:8,.0f} MB" if run.peak_mb else ""
        print(f"  {name:<44}{run.seconds:12.4g} s{memory}")
    for slow, fast, target in ratios:
        if slow in runs and fast in runs:
            ratio = runs[slow].seconds / runs[fast].seconds
            print(f"  {f'{slow} / {fast}':<44}{ratio:12,.2f} x   {target}", flush=True)
