"""The SHA-256 of large files, computed once for as long as they stay untouched."""

import re
import time
from contextlib import suppress
from pathlib import Path

from bearingtwin.files import sha256, whole_file
from bearingtwin.seeding import digest

VERSION = 1
SETTLED_NS = 2 * 10**9  # time stamps can be this coarse, so a newer file could change again unseen


def remembered_sha256(path: Path, memory: Path) -> str:
    """Hash the file, unless the folder `memory` has its hash from the same state.

    The state includes the time of the last change to the inode. Unlike the time of modification, no program
    can set that back, so a file that was replaced by an older one is hashed again.
    """
    status = path.stat()
    state = digest(VERSION, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    note = memory / digest(str(path.resolve()))
    with suppress(OSError):
        if known := re.fullmatch(rb"%b ([0-9a-f]{64})" % state.encode(), note.read_bytes()):
            return known[1].decode()
    settled = time.time_ns() - status.st_ctime_ns > SETTLED_NS
    found = sha256(path)
    if settled:
        with suppress(OSError), whole_file(note) as partial:
            partial.write_text(f"{state} {found}")
    return found
