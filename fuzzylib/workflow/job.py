"""What a script is given besides its rule's inputs and params."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from fuzzylib.workflow import digests, reads, store
from fuzzylib.workflow.ledger import MEMOS
from fuzzylib.workflow.steps import Step
from fuzzylib.workflow.store import Entry

Values = dict[str, Any]
"""What a script returns is stored in its rule's entry, for later rules to load by these names."""


class Job:
    """One run of a script. The files that it writes in the folder `files` become its results."""

    def __init__(
        self, step: Step, output: Path, files: Path, threads: int, watch: reads.Watch | None
    ) -> None:
        self.output, self.files, self.threads = output, files, threads
        self._step, self._watch, self._finished = step, watch, output / MEMOS / step.key
        self._remembers = False

    def remember(self, origin: Any, compute: Callable[[], Any]) -> Any:
        """The result of `compute`, which is cached for other jobs of the same script.

        `origin` must hold everything that the value depends on, apart from the files that plug-ins
        read.
        """
        self._remembers = True
        entry = self.output / MEMOS / digests.key(digests.script_key(self._step.script), origin)
        watch = self._watch if digests.user_plugins(origin) else None
        # A job that has finished before runs again only if forced to, and must then compute anew.
        if not self._finished.exists():
            with suppress(FileNotFoundError, store.DamagedCache):
                if not reads.changed(read := Entry(entry)["read"]):
                    value = Entry(entry)["value"]
                    if watch:
                        watch.inherit(read)
                    return value
        shutil.rmtree(entry, ignore_errors=True)
        value = compute()
        with store.scratch(self.output) as folder:
            store.write(folder, {"value": value, "read": watch.digests() if watch else {}})
            digests.check_unchanged()
            store.put(folder, entry)
        return value

    def read_by_plugins(self) -> dict[str, str]:
        """The digests of the user's files that plug-ins read in the steps up to this one."""
        names = {name for record in self._step.records for name in reads.recorded(record)}
        present = reads.current(name for name in sorted(names) if not reads.is_installed(name))
        return {name: digest for name, digest in present.items() if digest and "*" not in name}

    def finish(self) -> None:
        if self._remembers:
            self._finished.touch()
