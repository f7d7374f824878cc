"""Files that a command writes where the user says, without replacing any of the user's own.

The per-user cache holds the checksum of what was last written at each path. So the files themselves carry no
mark, and a file that the user has since changed is theirs.
"""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from bearingtwin.errors import BearingtwinError
from bearingtwin.files import sha256, whole_file
from bearingtwin.simulation.cache import cache_root


@contextmanager
def output_file(path: Path, force: bool = False) -> Iterator[Path]:
    """Yield a path to write to, which becomes `path` only if the block succeeds.

    Unless `force` is set, an existing file is replaced only if it was written here and has not changed since.
    That is checked before the block, and again after it, as the block may take minutes.

    Raises:
        BearingtwinError: if the file is the user's, or cannot be written.
    """
    try:
        _check_replaceable(path, force)
        with whole_file(path) as partial:
            yield partial
            checksum = sha256(partial)
            _check_replaceable(path, force)
    except OSError as error:
        raise BearingtwinError(f"cannot write {path}: {error.strerror or error}") from None
    # Without its record, the file counts as the user's, which loses nothing.
    with suppress(OSError), whole_file(_record(path)) as record:
        record.write_text(checksum)


def _check_replaceable(path: Path, force: bool) -> None:
    if not os.path.lexists(path):
        return
    if not path.is_file():
        raise BearingtwinError(f"cannot write {path}: it exists, and is not a file")
    with suppress(OSError):
        if force or _record(path).read_bytes() == sha256(path).encode():
            return
    raise BearingtwinError(
        f"{path} exists, and bearingtwin did not write it or it has changed since. "
        "Choose another name, or replace it with --force"
    )


def _record(path: Path) -> Path:
    return cache_root() / "outputs" / hashlib.sha256(os.fsencode(path.resolve())).hexdigest()
