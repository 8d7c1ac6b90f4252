"""What `common/compiled.py` needs of numba beyond its public interface.

These tests use numba alone. If one fails after an upgrade, its message says what has changed. Mend
`common/compiled.py` before raising numba's upper bound in pyproject.toml.
"""

from importlib import import_module
from operator import attrgetter
from pathlib import Path

import numba
import pytest


def changed(what):
    return f"numba {numba.__version__}: {what}, which fuzzylib/common/compiled.py relies on"


def private(owner, title, path):
    try:
        return attrgetter(path)(owner)
    except AttributeError:
        pytest.fail(changed(f"there is no longer a {title}.{path}"), pytrace=False)


def doubled(number):
    return 2 * number


@pytest.fixture
def dispatcher(tmp_path, monkeypatch):
    """As for a kernel, the folder of its cache is set only while it is being defined."""
    private(numba, "numba", "config.CACHE_DIR")
    with monkeypatch.context() as patch:
        patch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
        return numba.njit(doubled, cache=True)


def test_a_function_keeps_the_cache_folder_that_was_set_at_its_definition(dispatcher, tmp_path):
    dispatcher(1)
    folder = Path(private(dispatcher, "Dispatcher", "stats.cache_path"))
    assert folder.is_relative_to(tmp_path) and any(folder.iterdir()), changed(
        "config.CACHE_DIR at a function's definition no longer decides where it is cached"
    )


def test_a_first_call_goes_through_the_dispatchers_compile(dispatcher):
    usual, signatures = private(dispatcher, "Dispatcher", "compile"), []

    def noting(signature):
        signatures.append(signature)
        return usual(signature)

    dispatcher.compile = noting
    assert dispatcher(1) == dispatcher(1) == 2
    assert len(signatures) == 1, changed("a first call no longer calls Dispatcher.compile once")


def test_the_caches_index_lists_the_signatures_compiled_for_this_processor(dispatcher):
    """Loading ahead of time hides its errors, so a change here would only make jobs slower."""
    dispatcher(1)
    load_index = private(dispatcher, "Dispatcher", "_cache._cache_file._load_index")
    index_key = private(dispatcher, "Dispatcher", "_cache._index_key")
    processor = private(dispatcher, "Dispatcher", "targetctx.codegen")()
    keys = list(load_index())
    assert [key[0] for key in keys] == dispatcher.signatures, changed(
        "the keys of a cache's index no longer start with their signatures"
    )
    assert keys == [index_key(keys[0][0], processor)], changed(
        "Cache._index_key(signature, codegen) no longer gives the key in the index"
    )


def test_the_compilers_lock_can_be_held_twice():
    """It is held around `Dispatcher.compile`, which takes it again."""
    try:
        lock = import_module("numba.core.compiler_lock").global_compiler_lock
    except (ImportError, AttributeError):
        pytest.fail(changed("core.compiler_lock.global_compiler_lock is gone"), pytrace=False)
    inner = private(lock, "global_compiler_lock", "_lock")
    with lock:
        assert inner.acquire(blocking=False), changed("the compiler's lock is no longer reentrant")
        inner.release()


@pytest.mark.parametrize(
    ("option", "value"), [("_nrt", False), ("no_cfunc_wrapper", True), ("forceinline", True)]
)
def test_njit_takes_the_option(option, value):
    try:
        result = numba.njit(doubled, **{option: value})(1)
    except (KeyError, TypeError):
        pytest.fail(changed(f"njit no longer takes the option {option}"), pytrace=False)
    assert result == 2


def test_numba_counts_the_usable_cores():
    assert private(numba, "numba", "config.NUMBA_DEFAULT_NUM_THREADS") >= 1
