"""From a raw file to a signal table. The files of public data sets take this way too."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np

from bearingtwin.data.channels import Channel, choose, list_channels
from bearingtwin.data.formats.table import in_blocks
from bearingtwin.data.health import Health, Samples
from bearingtwin.data.readers import Stream
from bearingtwin.data.speeds import SpeedChannel, speed_curve
from bearingtwin.errors import BearingtwinError, UnsettledError
from bearingtwin.tables.signals import GROUP_ROWS, write_blocks

SAME_LENGTH = 0.05  # by which share a speed channel may be longer or shorter than the signal


@dataclass(frozen=True)
class OwnFile:
    """What a sheet says about how to read a file."""

    file: str
    path: Path
    channel: str | None  # one or several
    sample_rate_hz: float | None
    unit: str | None = None
    speed: SpeedChannel | None = None


def choose_several(channels: Sequence[Channel], wanted: str | None) -> list[Channel]:
    """Find the channels that a text such as `X, Y, Z` names, unless all of it names one, as `DE +Z` may."""
    try:
        return [choose(channels, wanted)]
    except UnsettledError:
        text = wanted or ""
        parts = [
            part for part in re.split(r"[,;|]" if re.search(r"[,;|]", text) else r"\+", text) if part.strip()
        ]
        if len(parts) < 2:
            raise
    chosen = [choose(channels, part) for part in parts]
    if len(set(chosen)) < len(chosen):
        raise BearingtwinError(f"{chosen[0].path}: {wanted!r} names a channel twice")
    return chosen


def convert(output: Path, source: OwnFile, file_hash: str, most: int | None = None) -> list[Health]:
    """Write the first `most` samples of the chosen channels, and return the health of each."""
    listed = list_channels(source.path)
    chosen = _signals(listed, source)
    names = ", ".join(channel.name for channel in chosen)
    rate, *others = sorted({channel.sample_rate_hz(source.sample_rate_hz) for channel in chosen})
    apart = "so they are not one recording. Give each a row of its own"
    if others:
        raise BearingtwinError(f"{source.path}: {names} have {rate:g} and {others[0]:g} Hz, {apart}")
    curve = source.speed and speed_curve(listed, source.speed, source.sample_rate_hz or rate)
    streams, healths = [Stream(channel) for channel in chosen], [Health() for _ in chosen]

    def blocks() -> Iterator[list[Samples]]:
        done = 0
        columns = (
            health.watch(in_blocks(_first(stream, most), GROUP_ROWS))  # so that all channels' blocks match
            for health, stream in zip(healths, streams, strict=True)
        )
        for block in zip_longest(*columns, fillvalue=np.empty(0, np.float32)):
            if len(set(map(len, block))) > 1:
                raise BearingtwinError(f"{source.path}: {names} differ in length, {apart}")
            first, done = done, done + len(block[0])
            yield [*block, curve.at(np.arange(first, done) / rate)] if curve else list(block)
        if curve and abs(curve.seconds - done / rate) > SAME_LENGTH * curve.seconds:
            raise BearingtwinError(
                f"{source.path}: {names} lasts {done / rate:.3g} s, but the speed in {curve.channel} lasts "
                f"{curve.seconds:.3g} s. Save both at one rate, or in a file that states the rate of each"
            )

    def details() -> dict[str, Any]:
        for health, stream in zip(healths, streams, strict=True):
            health.add_gaps(stream.gaps)
        channels = [
            {"name": channel.name, "unit": source.unit or channel.unit, "health": asdict(health)}
            for channel, health in zip(chosen, healths, strict=True)
        ]
        found: dict[str, Any] = {"file": source.file, "channel": names, "sha256": file_hash}
        if curve:
            found["speed"] = {
                "channel": curve.channel,
                "lowest_rpm": curve.rpm.min(),
                "highest_rpm": curve.rpm.max(),
            }
        return found | {"channels": channels}

    write_blocks(output, blocks(), rate, details, len(chosen), speed=curve is not None)
    return healths


def _signals(listed: Sequence[Channel], source: OwnFile) -> list[Channel]:
    """The channel that gives the speed is no candidate for the signal."""
    if source.speed and not source.channel:
        speed = source.speed.among(listed)
        if not (others := [channel for channel in listed if channel is not speed]):
            raise BearingtwinError(f"{source.path} holds no signal beside the speed in {speed.name}")
        with suppress(UnsettledError):  # the message must number the channels as the whole file does
            return [choose(others, None)]
    return choose_several(listed, source.channel)


def _first(blocks: Iterable[Samples], most: int | None) -> Iterator[Samples]:
    """The first `most` samples. The rest is still read, so that its gaps are found."""
    count = 0
    for block in blocks:
        yield block if most is None else block[: max(most - count, 0)]
        count += len(block)
