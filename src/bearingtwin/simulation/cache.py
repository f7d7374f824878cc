"""The per-user cache of toolchains and executables, shared safely between processes."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from bearingtwin.errors import BearingtwinError

MARKER = ".complete"


def cache_root() -> Path:
    """Return the cache's folder: the one that BEARINGTWIN_CACHE names, or else the system's usual one."""
    return Path(os.environ.get("BEARINGTWIN_CACHE") or user_cache_path("bearingtwin")).expanduser().absolute()


def built_once(folder: Path, build: Callable[[Path], None], product: str) -> Path:
    """Have `build` fill `folder`, unless it has done so before and the file `product` is still there.

    A folder counts only once it is marked, so whatever an interrupted build left is thrown away. The lock is
    the operating system's, and ends with its holder. A complete folder is used with no lock and no write.
    """

    def complete() -> bool:
        return (folder / MARKER).exists() and (folder / product).exists()

    try:
        if not complete():
            folder.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(folder.with_name(f"{folder.name}.lock")):
                if not complete():
                    (folder / MARKER).unlink(missing_ok=True)
                    shutil.rmtree(folder, ignore_errors=True)
                    folder.mkdir(exist_ok=True)
                    build(folder)
                    (folder / MARKER).touch()
    except OSError as error:
        raise BearingtwinError(f"cannot build {folder}: {error}. BEARINGTWIN_CACHE moves the cache") from None
    return folder
