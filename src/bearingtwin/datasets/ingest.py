"""From a public file, or one of a user's sheet that may be a copy of one, to a signal table."""

from pathlib import Path

from bearingtwin.data.hashes import remembered_sha256
from bearingtwin.data.ingest import OwnFile, convert
from bearingtwin.data.rates import Rate
from bearingtwin.datasets.catalogue import PublicFile, public_file_at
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


def ingest_own(output: Path, own: OwnFile, hashes: Path) -> None:
    """Write a file's signal table. A faulty signal is stored too, so that the data check can report it."""
    file_hash = remembered_sha256(own.path, hashes)
    public = public_file_at(own.path, file_hash)
    rate, given = public and public.sample_rate_hz, own.sample_rate_hz
    if public and rate and given and not Rate(rate).agrees(Rate(given)):
        raise BearingtwinError(
            f"{own.path} is {public.file} of the data set {public.rig}, which was sampled at "
            f"{rate:g} Hz, but the sheet gives {given:g} Hz. Correct its "
            "sample_rate_hz, or rename the file if you have resampled it"
        )
    convert(output, own, file_hash)
