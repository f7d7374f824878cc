"""From a public file, or one of the user's, to a signal table."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from bearingtwin.data.channels import choose, list_channels
from bearingtwin.data.hashes import remembered_sha256
from bearingtwin.data.health import Health, Samples
from bearingtwin.data.readers import Stream
from bearingtwin.datasets.catalogue import PublicFile
from bearingtwin.datasets.download import fetch
from bearingtwin.errors import BearingtwinError
from bearingtwin.files import sha256
from bearingtwin.tables.signals import write_blocks


@dataclass(frozen=True)
class OwnFile:
    """What the sheet says about how to read a file."""

    file: str
    path: Path
    channel: str | None
    sample_rate_hz: float | None


def ingest(output: Path, public: PublicFile, downloads: Path) -> None:
    path = fetch(public, downloads)
    variable = public.variable and public.variable.strip("*")  # any part of a name finds it
    source = OwnFile(f"{public.rig}/{public.file}", path, variable, public.sample_rate_hz)
    if _convert(output, source, sha256(path), public.samples).missing:
        output.unlink()
        raise BearingtwinError(f"{path} holds samples that are not numbers")


def ingest_own(output: Path, own: OwnFile, hashes: Path) -> None:
    """A faulty signal is stored too, so that the data check can report every file at once."""
    _convert(output, own, remembered_sha256(own.path, hashes), None)


def _convert(output: Path, source: OwnFile, file_hash: str, most: int | None) -> Health:
    channel = choose(list_channels(source.path), source.channel)
    rate = channel.sample_rate_hz(source.sample_rate_hz)
    stream, health = Stream(channel), Health()

    def blocks() -> Iterator[Samples]:
        for block in stream:
            yield block if most is None else block[: most - health.count - health.missing]

    def details() -> dict[str, Any]:
        health.add_gaps(stream.gaps)
        return {"file": source.file, "channel": channel.name, "sha256": file_hash, "health": asdict(health)}

    write_blocks(output, health.watch(blocks()), rate, details)
    return health
