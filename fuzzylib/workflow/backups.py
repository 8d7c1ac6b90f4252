"""Keeping Snakemake's backups away from our results.

Snakemake copies an `update` output before its job, and after a failure puts the copy back, over any
edit that was made meanwhile. Our jobs leave their results alone until they have succeeded, so those
need no copy. Snakemake has no public switch for this, and a test fails if these methods change.
"""

from collections.abc import Iterable
from pathlib import Path

from snakemake.persistence import PersistenceBase

_EXEMPT: set[Path] = set()
_BACKUP, _RESTORE = PersistenceBase.backup_output, PersistenceBase.restore_output


def exempt(results: Iterable[Path]) -> None:
    """Stop Snakemake from backing these files up.

    It still backs up the outputs of other rules, such as those of an importing workflow.
    """
    _EXEMPT.update(results)
    PersistenceBase.backup_output = _backup
    PersistenceBase.restore_output = _restore


def _backup(self: PersistenceBase, path: Path) -> None:
    if path not in _EXEMPT:
        _BACKUP(self, path)


def _restore(self: PersistenceBase, path: Path) -> bool:
    """Report a result as restored, because Snakemake would otherwise delete it."""
    return path.exists() if path in _EXEMPT else _RESTORE(self, path)
