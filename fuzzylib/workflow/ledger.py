"""The record of what the pipeline wrote in an output folder, and for which config.

Results come in parts: the files that one job writes. A file that the ledger does not list is never
touched, and one that has changed since it was written is moved aside before it is replaced.
"""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Self

from zlib_ng import zlib_ng

from fuzzylib.errors import FuzzyRulesError

LEDGER = ".published.json"
CACHE = Path(".cache")
SCRATCH, MEMOS, READS = CACHE / ".unfinished", CACHE / ".memos", CACHE / ".reads"
"""The cache's folders for work in progress, for `Job.remember`, and for the records of reads.py."""
_CHUNK_BYTES = 1 << 20
_PUBLISHING_NS = 10**10
"""Version 0.1 is taken to have finished publishing within ten seconds of writing its ledger."""


class Written(NamedTuple):
    """A file as it was published, and the part that it belongs to.

    Version 0.1 kept no checksum. For its files, `written_ns` is when the whole publication ended.
    """

    part: str
    size: int
    checksum: int | None
    written_ns: int = 0


@dataclass
class Ledger:
    """What has been published in the folder `output`.

    Attributes
    ----------
    config : the file that the results were made from, relative to the output folder.
    keys : the key of each part that is published whole.
    made_from : for each such part, the other parts that it describes.
    files : every file, by its path in the output folder.
    """

    output: Path
    config: str | None = None
    keys: dict[str, str] = field(default_factory=dict)
    made_from: dict[str, list[str]] = field(default_factory=dict)
    files: dict[str, Written] = field(default_factory=dict)

    @classmethod
    def read(cls, output: Path) -> Self:
        with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
            stored = json.loads((output / LEDGER).read_bytes())
            stored = _from_first_release(output, stored) if "plan" in stored else stored
            files = {n: Written(*f) for n, f in stored.pop("files").items() if _stays_inside(n)}
            return cls(output, files=files, **stored)
        return cls(output)

    def text(self) -> str:
        return json.dumps({name: value for name, value in vars(self).items() if name != "output"})

    def is_edited(self, name: str) -> bool:
        """Whether a listed file is there, and is not as it was written."""
        path, written = self.output / name, self.files[name]
        if not path.exists():
            return False
        status = path.stat()
        if status.st_size != written.size:
            return True
        if written.checksum is None:
            return status.st_mtime_ns > written.written_ns
        return checksum(path) != written.checksum

    def current_parts(self, receipts: dict[str, tuple[str, Path]]) -> set[str]:
        """The parts that are published with the given key, whole and unedited.

        `receipts` gives each part's key and receipt. To save time, a file's checksum is compared
        only if the file has been touched since the receipt was written.
        """
        finished = {
            part: receipt.stat().st_mtime_ns if receipt.exists() else 0
            for part, (key, receipt) in receipts.items()
            if self.keys.get(part) == key
        }
        for name, written in self.files.items():
            if written.part in finished:
                path = self.output / name
                touched = not path.exists() or path.stat().st_ctime_ns > finished[written.part]
                if touched and (not path.exists() or self.is_edited(name)):
                    del finished[written.part]
        return set(finished)

    def check_ours(self, name: str) -> None:
        path = self.output / name
        if name not in self.files and (path.exists() or path.is_symlink()):
            raise FuzzyRulesError(
                f"{path} is not a result of ours, and a run would replace it; "
                "move it, or set a different `output`"
            )

    def check_config(self, config: str, datasets: list[str]) -> None:
        """Refuse if the folder holds the results of another config.

        If the recorded config has moved, or version 0.1 recorded none, then a config that shares a
        data set with the results is taken to be theirs.
        """
        theirs = {name.partition("/")[0] for name in self.files if (self.output / name).exists()}
        known = self.config is not None and (self.output.resolve() / self.config).exists()
        if theirs and self.config != config and (known or theirs.isdisjoint(datasets)):
            owner = Path(self.config).name if self.config else "another config"
            raise FuzzyRulesError(
                f"{self.output} holds the results of {owner}; give this config its own `output`"
            )


def checksum(path: Path) -> int:
    value = 0
    with path.open("rb", buffering=0) as file:
        while block := file.read(_CHUNK_BYTES):
            value = zlib_ng.crc32(block, value)
    return value


def _stays_inside(name: str) -> bool:
    return not name.startswith("/") and "/../" not in f"/{name}/"


def _from_first_release(output: Path, stored: dict[str, Any]) -> dict[str, Any]:
    """A ledger of version 0.1 in today's form.

    In that version, Snakemake touched the results after the ledger was written, and the receipt
    after them. So a result counts as edited only if it is newer than the receipt.
    """
    receipt = output / CACHE / "publish" / str(stored["plan"])
    if receipt.is_file():
        finished = receipt.stat().st_mtime_ns
    else:
        finished = (output / LEDGER).stat().st_mtime_ns + _PUBLISHING_NS
    return {
        "files": {name: ["0.1", size, None, finished] for name, size in stored["files"].items()}
    }
