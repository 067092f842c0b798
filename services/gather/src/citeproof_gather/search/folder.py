"""The folder in which one replica keeps its indexes."""

import fcntl
import os
import shutil
from itertools import count
from pathlib import Path

_PREFIX = "citeproof-index-"


class ReplicaFolder:
    """The first numbered folder in `parent` that no running replica has locked.

    So a restarted replica finds its indexes again, and several on one machine never write to the same files.
    """

    def __init__(self, parent: Path) -> None:
        parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        for number in count():
            self.path = parent / f"{_PREFIX}{number}"
            self.path.mkdir(mode=0o700, exist_ok=True)
            if (descriptor := _lock(self.path)) is not None:
                self._descriptor = descriptor
                return

    def empty_abandoned(self) -> None:
        """Delete the indexes of replicas that are not running, as nothing else would wipe removed documents there."""
        for other in self.path.parent.glob(f"{_PREFIX}*"):
            if (descriptor := _lock(other)) is not None:
                try:
                    for index in other.iterdir():
                        shutil.rmtree(index)
                finally:
                    os.close(descriptor)

    def release(self) -> None:
        os.close(self._descriptor)


def _lock(folder: Path) -> int | None:
    """Return a descriptor that holds the folder's lock, or None if it is locked already or is another user's."""
    if folder.is_symlink() or not folder.is_dir() or folder.stat().st_uid != os.geteuid():
        return None
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        return None
    return descriptor
