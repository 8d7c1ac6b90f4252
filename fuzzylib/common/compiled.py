"""How kernels are compiled, cached and spread over threads.

A *kernel* is a function that numba compiles to machine code.
"""

import hashlib
import os
import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

import numba
import numpy as np
from llvmlite.binding import get_host_cpu_name
from numba.core.compiler_lock import global_compiler_lock

from fuzzylib.common.folders import user_cache, writable
from fuzzylib.common.progress import log
from fuzzylib.common.sources import sources

Task = TypeVar("Task")
Made = TypeVar("Made")

_jit = partial(numba.njit, error_model="numpy", no_cfunc_wrapper=True)
_KERNELS: list[Any] = []
_NAME_DIGITS = 16
"""A cache folder is named by this many digits of a digest."""


@cache
def kernel_cache(module: Path) -> Path | None:
    """Where a module's compiled kernels live, if there is a place that can be written in.

    numba notices an edit to a kernel's own file, but not to a callee or a constant in another. So
    the place is named after every file that the module imports.
    """
    texts = [numba.__version__.encode(), *(file.read_bytes() for file in sources(module))]
    root = Path(given) if (given := os.environ.get("NUMBA_CACHE_DIR")) else user_cache()
    folder = root and root / hashlib.sha256(b"".join(texts)).hexdigest()[:_NAME_DIGITS]
    return folder if folder and writable(folder) else None


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first use, keep the machine code on disk, and run without the GIL.

    numba has no public way to choose one function's cache or to make processes take turns at
    compiling it, so pyproject.toml bounds its version.
    """
    if (folder := kernel_cache(Path(function.__code__.co_filename))) is None:
        return _jit(function, nogil=True)
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        dispatcher = _jit(function, cache=True, nogil=True)
    finally:
        numba.config.CACHE_DIR = usual
    compile_or_load = dispatcher.compile

    def compile_once(signature: Any) -> Any:
        """Of the jobs that start together, one compiles while the others wait for its result."""
        place = Path(dispatcher.stats.cache_path)
        done = place / f"{function.__name__}.{get_host_cpu_name()}.{sys.implementation.cache_tag}"
        if done.exists():
            return compile_or_load(signature)
        from filelock import FileLock

        with global_compiler_lock, FileLock(place / "lock", is_singleton=True):
            _announce_compiling()
            compiled = compile_or_load(signature)
            done.touch()
        return compiled

    dispatcher.compile = compile_once
    _KERNELS.append(dispatcher)
    return dispatcher


def loading_compiled() -> Iterator[None]:
    """Load the machine code that is on disk for the kernels imported so far.

    It yields after each kernel, so that the caller can do other work in between.
    """
    for dispatcher in _KERNELS:
        stored, processor = dispatcher._cache, dispatcher.targetctx.codegen()
        with suppress(Exception):  # A damaged file is reported when its kernel is called.
            for key in stored._cache_file._load_index():
                if key == stored._index_key(key[0], processor):
                    dispatcher.compile(key[0])
        yield


def kernel_step(function: Callable[..., Any]) -> Any:
    """Compile a function that is inlined into a `@kernel`'s inner loop.

    It must not allocate arrays, because numba's reference counting is switched off in it for speed.
    """
    return _jit(function, _nrt=False, forceinline=True)


def summing_step(function: Callable[..., Any]) -> Any:
    """A `@kernel_step` that may add floating-point numbers in any order, and so in vectors."""
    return _jit(function, _nrt=False, fastmath={"reassoc", "nsz", "nnan"})


@cache
def _announce_compiling() -> None:
    log.info("compiling kernels, which happens once")


def usable_cores() -> int:
    return numba.config.NUMBA_DEFAULT_NUM_THREADS


@contextmanager
def interruptible() -> Iterator[None]:
    """Raise a Ctrl-C as the `KeyboardInterrupt` that it is.

    If one arrives while a kernel runs, numba wraps it in a `SystemError` when the kernel returns.
    """
    try:
        yield
    except SystemError as error:
        cause: BaseException | None = error
        while isinstance(cause, SystemError):
            cause = cause.__cause__
        if isinstance(cause, KeyboardInterrupt):
            raise cause from None
        raise


def stop_flag() -> np.ndarray:
    """A cell that a long kernel reads as it goes, and that `in_parallel` sets to call it off."""
    return np.zeros(1, np.int64)


def in_parallel(
    work: Callable[[Task], Made],
    tasks: Iterable[Task],
    threads: int,
    *,
    stop: np.ndarray | None = None,
) -> Generator[Made, None, None]:
    """The results in the order of the tasks. Leaving the loop early cancels the rest.

    Python sees Ctrl-C only between kernels, so a task must either be short or watch the flag
    `stop`. Tasks that watch it always run in another thread, which leaves this one free to set the
    flag.
    """
    tasks = list(tasks)
    if (threads == 1 or len(tasks) == 1) and stop is None:
        with interruptible():
            yield from map(work, tasks)
        return
    pool = ThreadPoolExecutor(threads)
    try:
        yield from pool.map(work, tasks)
    finally:
        if stop is not None:
            stop[0] = 1
        pool.shutdown(cancel_futures=True)
