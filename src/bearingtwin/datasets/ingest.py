"""From a file of a public data set to a signal table."""

from pathlib import Path

from bearingtwin.data.ingest import OwnFile, convert
from bearingtwin.datasets.catalogue import PublicFile
from bearingtwin.datasets.download import fetch
from bearingtwin.errors import BearingtwinError
from bearingtwin.files import sha256


def ingest(output: Path, public: PublicFile, downloads: Path) -> None:
    """Download the file if need be, and read it as one of a user's sheet is read."""
    path = fetch(public, downloads)
    source = OwnFile(f"{public.rig}/{public.file}", path, public.variable, public.sample_rate_hz)
    if any(health.missing for health in convert(output, source, sha256(path), public.samples)):
        output.unlink()
        raise BearingtwinError(f"{path} holds samples that are not numbers")
