"""One run at a time in a work folder."""

import shutil
from functools import cache
from pathlib import Path

from filelock import FileLock, Timeout

from bearingtwin.errors import BearingtwinError


@cache
def hold_work_folder(folder: Path, stale: Path) -> FileLock:
    """Lock `folder` until this process ends, and remove the lock files in `stale`.

    Snakemake's own locks name no process, so those of a killed run look live. The operating system drops
    this one with its holder, so whoever gets it knows that any others are stale.
    """
    lock = FileLock(folder / ".bearingtwin.lock", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise BearingtwinError(
            f"another run is working in {folder}; wait for it, or use --directory"
        ) from None
    shutil.rmtree(stale, ignore_errors=True)
    return lock
