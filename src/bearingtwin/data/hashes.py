"""What takes a large file's reading to find, such as its SHA-256, found once while it stays untouched."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from bearingtwin.files import sha256, whole_file
from bearingtwin.seeding import digest

VERSION = 1
MEMORY = Path(".snakemake", "file_hashes")  # in the work folder
SETTLED_NS = 2 * 10**9  # time stamps can be this coarse, so a newer file could change again unseen


def remembered_sha256(path: Path, memory: Path) -> str:
    """Hash the file, unless the folder `memory` has its hash from the same state."""
    return remembered(path, memory, lambda: sha256(path))


def remembered(path: Path, memory: Path, find: Callable[[], str], *question: object) -> str:
    """Return the word that `find` gives, unless `memory` has the answer to `question` for this file's state.

    The state includes the time of the last change to the inode. Unlike the time of modification, no program
    can set that back, so a file that was replaced by an older one is read again.
    """
    status = path.stat()
    state = digest(VERSION, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    note = memory / digest(str(path.resolve()), *question)
    with suppress(OSError, ValueError):
        noted, answer, check = note.read_text().split()
        if (noted, check) == (state, digest(answer)):
            return answer
    settled = time.time_ns() - status.st_ctime_ns > SETTLED_NS
    found = find()
    if settled:
        with suppress(OSError), whole_file(note) as partial:
            partial.write_text(f"{state} {found} {digest(found)}")
    return found
