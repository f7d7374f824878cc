"""Finding a public file: in the folder that BEARINGTWIN_DATA names, or else from its publisher."""

import os
import re
import time
from pathlib import Path

from bearingtwin.datasets.catalogue import PublicFile
from bearingtwin.errors import BearingtwinError
from bearingtwin.files import sha256

DATA_VARIABLE = "BEARINGTWIN_DATA"
IDLE_TRIES = 4  # in a row that bring no new byte. Those that bring some are not counted.
WRONG_COPIES = 2  # whole ones with another checksum. The first may come of a damaged part that was kept.
TIMEOUT_S = 30
MAX_BYTES = 1_000_000_000


def local_copy(public: PublicFile) -> Path | None:
    """Return the user's own copy of a public file, or None where they have named no folder."""
    if not (folder := os.environ.get(DATA_VARIABLE)):
        return None
    path = Path(folder, public.rig, public.file)
    if not path.is_file():
        raise BearingtwinError(
            f"{path} is missing. Save {public.url} there, or unset {DATA_VARIABLE} to have it downloaded."
        )
    return path


def content_hash(public: PublicFile) -> str:
    """Return the SHA-256 of the file that `fetch` will return, without downloading it."""
    path = local_copy(public)
    return sha256(path) if path else public.sha256


def fetch(public: PublicFile, downloads: Path) -> Path:
    """Return the path of a public file, and download it first if need be.

    One that is under `downloads` always has the publisher's checksum. A file there with other content is the
    user's: it stays as it is, and the download goes beside it, with the checksum's start in its name.
    """
    if path := local_copy(public):
        return path
    usual = downloads / public.rig / public.file
    places = [usual, usual.with_stem(f"{usual.stem}.{public.sha256[:8]}")]
    for path in places:
        if path.is_file() and sha256(path) == public.sha256:
            return path
    if not (free := [path for path in places if not os.path.lexists(path)]):
        raise BearingtwinError(f"{places[1]} is not the publisher's {public.file}; move it elsewhere")
    part = usual.with_name(f".{public.file}.{public.sha256[:8]}.part")
    part.parent.mkdir(parents=True, exist_ok=True)
    if cause := _complete(part, public):
        raise BearingtwinError(
            f"could not download {public.file} ({cause}).\n"
            f"Run the same command again to go on, or first save {public.url} as {free[0].resolve()}"
        )
    if os.path.lexists(free[0]):  # it was saved there meanwhile
        return fetch(public, downloads)
    return part.rename(free[0])


def _complete(part: Path, public: PublicFile) -> str | None:
    """Add to the part that has arrived until it has the checksum. Returns why that failed, if it did."""
    from urllib3.exceptions import HTTPError  # slow to import, and needed only here

    idle = wrong = 0
    while True:
        before, cause = _size(part), None
        try:
            _append(part, public)
        except (OSError, HTTPError) as error:
            cause = f"{type(error).__name__}: {str(error)[:100]}"
        if not cause and part.exists() and sha256(part) == public.sha256:
            return None
        if before < _size(part) <= MAX_BYTES:
            idle = 0
        elif cause:
            if (idle := idle + 1) == IDLE_TRIES:
                return cause
            time.sleep(2 ** (idle - 1))
        else:  # the server has no more to give
            part.unlink(missing_ok=True)
            if (wrong := wrong + 1) == WRONG_COPIES:
                return "it came with the wrong checksum"


def _append(part: Path, public: PublicFile) -> None:
    """Ask once for the missing bytes. A server that ignores the range sends all, so some are skipped."""
    import requests
    from tqdm import tqdm

    kept = _size(part)
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={kept}-"} if kept else {})
    with requests.get(public.url, headers=headers, stream=True, timeout=TIMEOUT_S) as response:
        if response.status_code == 416:  # the range starts at the file's end
            return
        response.raise_for_status()
        first = re.match(r"bytes (\d+)-", response.headers.get("Content-Range", ""))
        position = int(first[1]) if first and response.status_code == 206 else 0
        length = response.headers.get("Content-Length", "")
        total = position + int(length) if length.isdecimal() else None
        bar = tqdm(desc=public.file, total=total, initial=position, unit="B", unit_scale=True)
        with bar, part.open("ab") as file:
            # Unlike `read`, `read1` hands over all that came before a cut.
            while position <= MAX_BYTES and (chunk := response.raw.read1(2**16, decode_content=True)):
                file.write(chunk[max(kept - position, 0) :])
                position += len(chunk)
                bar.update(len(chunk))


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0
