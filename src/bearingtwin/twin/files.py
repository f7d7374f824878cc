"""Diagnoses a file: every vibration channel of it, read a block at a time."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from bearingtwin.data.channels import Channel, choose, dead_channels, dead_note, list_channels
from bearingtwin.data.health import Health, Samples
from bearingtwin.data.ingest import choose_several
from bearingtwin.data.readers import Stream
from bearingtwin.data.speeds import SpeedChannel, SpeedCurve, speed_curve
from bearingtwin.data.units import is_condition, words_of
from bearingtwin.errors import BearingtwinError, UnsettledError
from bearingtwin.signals.levels import Unit
from bearingtwin.twin.answers import Diagnosis
from bearingtwin.twin.detector.families import REACH
from bearingtwin.twin.detector.network import Detector
from bearingtwin.twin.diagnosis import answer, case_of, examine_channel
from bearingtwin.twin.requests import Request
from bearingtwin.twin.verdicts import Case, Examined

TACHO_WORDS = {"tach", "tacho", "tachometer", "keyphasor", "encoder"}
# A channel with one of these in its title, or in one of these units, holds no vibration.
OTHER_WORDS = TACHO_WORDS | {"current", "force", "pressure", "flow", "angle", "position", "pulse", "pulses"}
OTHER_UNITS = {"A", "N", "rpm", "Hz", "°C"}


class FileDiagnosis(NamedTuple):
    """The diagnosis of a file, and what was read of the channel that decides it."""

    diagnosis: Diagnosis
    samples: int
    sample_rate_hz: float
    note: str  # what the user must know about the choice of the channels


def diagnose_file(request: Request, detector: Detector | None = None) -> FileDiagnosis:
    """Return the verdict on a file of any length and format.

    Raises:
        BearingtwinError: if the file cannot be read, has a gap or a NaN, or leaves its rate or speed open.
    """
    channels, case, counts, note = examine_file(request, detector)
    diagnosis = answer(channels, case)
    at = [each.name for each in channels].index(diagnosis.channel)
    return FileDiagnosis(diagnosis, counts[at], channels[at].sample_rate_hz, note)


def examine_file(
    request: Request, detector: Detector | None = None
) -> tuple[list[Examined], Case, list[int], str]:
    """Return each examined channel, what is known beside them, their lengths, and a note on their choice."""
    listed = list_channels(request.path)
    curve = _speed(listed, request)
    if curve:
        case = case_of(float(curve.rpm.mean()), True, request.bearing, request.declared)
    elif request.rpm is not None:
        case = case_of(request.rpm, False, request.bearing, request.declared)
    else:
        raise BearingtwinError("give the speed with --rpm, or name a tachometer's channel with --tacho")
    signals = [each for each in listed if not curve or each.name != curve.channel] or listed
    chosen, note = (choose_several(listed, request.channel), "") if request.channel else _vibration(signals)
    channels, counts = [], []
    for channel in chosen:
        rate_hz, health = channel.sample_rate_hz(request.sample_rate_hz), Health()
        blocks, unit = _whole(channel, rate_hz, health), _unit(channel, request.unit)
        channels.append(
            examine_channel(channel.name, blocks, rate_hz, unit, case, curve.at if curve else None, detector)
        )
        counts.append(health.count)
    return channels, case, counts, note


def _speed(channels: Sequence[Channel], request: Request) -> SpeedCurve | None:
    """A channel whose title says that it is a tacho is used unasked, unless it contradicts a given speed."""
    if request.speed:
        try:
            choose(channels, request.speed.channel)
        except UnsettledError as error:
            raise BearingtwinError(error.advising("as the tacho")) from None
        return speed_curve(channels, request.speed, request.sample_rate_hz)
    for index, channel in enumerate(channels):
        if TACHO_WORDS & set(words_of(channel.name)):
            with suppress(BearingtwinError):
                curve = speed_curve(channels, SpeedChannel(f"index:{index}", 1), request.sample_rate_hz)
                # Without a given speed, nothing would show that it has several pulses a turn.
                if request.rpm and abs(curve.rpm.mean() / request.rpm - 1) < 2 * REACH:
                    return curve
    return None


def _vibration(channels: Sequence[Channel]) -> tuple[list[Channel], str]:
    """The live channels that may hold vibration, and a note on the dead ones."""
    sensors = [
        each
        for each in channels
        if each.long
        and not (
            is_condition(each.name) or each.unit in OTHER_UNITS or OTHER_WORDS & set(words_of(each.name))
        )
    ]
    dead = dead_channels(sensors)
    if live := [each for each in sensors if each not in dead]:
        return live, dead_note(dead) if dead else ""
    return dead or [choose(channels, None)], ""


def _unit(channel: Channel, given: str | None) -> Unit | None:
    """The file's unit, or else the given one. Volts say nothing of the level without a sensitivity."""
    with suppress(BearingtwinError):
        return Unit.parse(channel.unit or "")
    with suppress(BearingtwinError):
        unit = Unit.parse(given or "")
        in_millivolts = channel.unit == "mV" and "v/" in str(given).lower().replace(" ", "")
        return unit._replace(scale=unit.scale / 1000) if in_millivolts else unit
    return None


def _whole(channel: Channel, rate_hz: float, health: Health) -> Iterator[Samples]:
    """The channel's blocks, up to the first hole in it, which is an error."""
    stream = Stream(channel)

    def refuse_holes() -> None:
        health.add_gaps(stream.gaps)
        for hole in health.holes(rate_hz):
            raise BearingtwinError(f"{channel.path}: {hole.detail}")

    for block in health.watch(stream):
        refuse_holes()
        yield block
    refuse_holes()
    if not health.count:
        raise BearingtwinError(f"{channel.path}: {channel.name} holds no samples")
