"""Zip archives, which workbooks and NumPy's .npz both are."""

import zipfile
from pathlib import Path

from bearingtwin.data.formats.table import Unreadable


def members_of(path: Path, max_unpacked_bytes: int) -> list[str]:
    """Return the names in an archive, or refuse one that would unpack to more than the limit."""
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > max_unpacked_bytes:
            raise Unreadable(f"it unpacks to more than the limit of {max_unpacked_bytes:,} bytes")
        return archive.namelist()
