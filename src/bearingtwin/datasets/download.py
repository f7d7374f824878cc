"""Finding a public file: in the folder that BEARINGTWIN_DATA names, or else from its publisher."""

import os
from pathlib import Path

from bearingtwin.datasets.catalogue import PublicFile
from bearingtwin.errors import BearingtwinError
from bearingtwin.files import sha256

DATA_VARIABLE = "BEARINGTWIN_DATA"


def local_copy(public: PublicFile) -> Path | None:
    """The user's own copy, or None where they have named no folder."""
    if not (folder := os.environ.get(DATA_VARIABLE)):
        return None
    path = Path(folder, public.rig, public.file)
    if not path.is_file():
        raise BearingtwinError(
            f"{path} is missing. Save {public.url} there, or unset {DATA_VARIABLE} to have it downloaded."
        )
    return path


def content_hash(public: PublicFile) -> str:
    """The SHA-256 of the file that `fetch` will return, without downloading it."""
    path = local_copy(public)
    return sha256(path) if path else public.sha256


def fetch(public: PublicFile, downloads: Path, retries: int = 3) -> Path:
    """The path of the file. One that is under `downloads` always has the publisher's checksum."""
    if path := local_copy(public):
        return path

    import pooch  # slow to import, and needed only here

    pooch.get_logger().setLevel("WARNING")
    path = downloads / public.rig / public.file
    store = pooch.Pooch(
        path.parent,
        base_url="",
        registry={public.file: public.sha256},
        urls={public.file: public.url},
        retry_if_failed=retries,
    )
    try:
        store.fetch(public.file, downloader=pooch.HTTPDownloader(progressbar=True, timeout=30))
    except (OSError, ValueError) as error:
        if isinstance(error, OSError):
            cause = f"{type(error).__name__}: {str(error)[:100]}"
        else:
            cause = "it came with the wrong checksum"
        present = " The file that is there now has another checksum." if path.exists() else ""
        raise BearingtwinError(
            f"could not download {public.file} ({cause}).\n"
            f"Save {public.url} as {path.resolve()} and run the same command again.{present}"
        ) from None
    return path
