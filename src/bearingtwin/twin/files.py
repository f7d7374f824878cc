"""Diagnoses a file: every vibration channel of it, read a block at a time."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from bearingtwin.data.channels import Channel, choose, dead_channels, dead_note, list_channels
from bearingtwin.data.health import Health, Samples
from bearingtwin.data.ingest import choose_several
from bearingtwin.data.readers import Stream, streams_of
from bearingtwin.data.speeds import SpeedChannel, SpeedCurve, speed_curve
from bearingtwin.data.units import is_condition, words_of
from bearingtwin.errors import BearingtwinError, UnsettledError
from bearingtwin.signals.levels import Unit
from bearingtwin.twin.answers import Diagnosis
from bearingtwin.twin.detector.families import REACH
from bearingtwin.twin.detector.network import Detector
from bearingtwin.twin.diagnosis import RPM_LIMITS, Metered, answer, case_of, examine_channel
from bearingtwin.twin.requests import Request
from bearingtwin.twin.verdicts import Case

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


class ExaminedFile(NamedTuple):
    """The examined channels of a file, and what is known beside them."""

    channels: list[Metered]
    case: Case
    counts: list[int]  # of each channel's samples
    dead: list[Channel]  # that were left out, since others are live


class NoSpeedError(BearingtwinError):
    """The channel that should give the speed shows no turning shaft."""


class StoppedError(NoSpeedError):
    """The user says that the machine was stopped."""


def diagnose_file(request: Request, detector: Detector | None = None) -> FileDiagnosis:
    """Return the verdict on a file of any length and format.

    Raises:
        BearingtwinError: if the file cannot be read, has a gap or a NaN, or leaves its rate or speed open.
    """
    channels, case, counts, dead = examine_file(request, detector)
    diagnosis = answer(channels, case)
    at = [each.name for each in channels].index(diagnosis.channel)
    return FileDiagnosis(diagnosis, counts[at], channels[at].sample_rate_hz, dead_note(dead) if dead else "")


def examine_file(request: Request, detector: Detector | None = None) -> ExaminedFile:
    """Examine the channels that the request names, or else every live vibration channel of the file."""
    listed = list_channels(request.path)
    if request.rpm == 0:
        raise StoppedError("its speed is given as 0")
    curve = _speed(listed, request)
    if curve:
        case = case_of(float(curve.rpm.mean()), True, request.bearing, request.declared)
    elif request.rpm is not None:
        case = case_of(request.rpm, False, request.bearing, request.declared)
    else:
        raise BearingtwinError("give the speed with --rpm, or name a tachometer's channel with --tacho")
    signals = [each for each in listed if not curve or each.name != curve.channel] or listed
    chosen, dead = (choose_several(listed, request.channel), []) if request.channel else _vibration(signals)
    channels, counts = [], []
    rates_hz = [channel.sample_rate_hz(request.sample_rate_hz) for channel in chosen]
    for stream, rate_hz in zip(streams_of(chosen), rates_hz, strict=True):
        channel, health = stream.channel, Health()
        blocks, unit = _whole(stream, rate_hz, health), _unit(channel, request.unit)
        channels.append(
            examine_channel(channel.name, blocks, rate_hz, unit, case, curve.at if curve else None, detector)
        )
        counts.append(health.count)
    return ExaminedFile(channels, case, counts, dead)


def _speed(channels: Sequence[Channel], request: Request) -> SpeedCurve | None:
    """A channel whose title says that it is a tacho is used unasked, unless it contradicts a given speed."""
    if request.speed:
        try:
            tacho = choose(channels, request.speed.channel)
        except UnsettledError as error:
            raise BearingtwinError(error.advising("as the tacho")) from None
        return _turning(channels, tacho, request.speed, request.sample_rate_hz)
    for index, channel in enumerate(channels):
        if TACHO_WORDS & set(words_of(channel.name)):
            with suppress(BearingtwinError):
                curve = speed_curve(channels, SpeedChannel(f"index:{index}", 1), request.sample_rate_hz)
                # Without a given speed, nothing would show that it has several pulses a turn.
                if request.rpm and abs(curve.rpm.mean() / request.rpm - 1) < 2 * REACH:
                    return curve
    return None


def _turning(
    channels: Sequence[Channel], tacho: Channel, source: SpeedChannel, sample_rate_hz: float | None
) -> SpeedCurve:
    """A trend passes over a stopped machine, so that has an error of its own."""
    if not tacho.stated_rate():
        tacho.sample_rate_hz(sample_rate_hz)
    try:
        curve = speed_curve(channels, source, sample_rate_hz)
    except BearingtwinError as error:
        if not source.pulses_per_turn:
            raise
        raise NoSpeedError(str(error)) from None
    if curve.rpm.mean() < RPM_LIMITS[0]:
        raise NoSpeedError(f"{tacho.path}: the shaft is stopped, at {curve.rpm.mean():.0f} r/min")
    return curve


def _vibration(channels: Sequence[Channel]) -> tuple[list[Channel], list[Channel]]:
    """The live channels that may hold vibration, and the dead ones beside them."""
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
        return live, dead
    return dead or [choose(channels, None)], []


def _unit(channel: Channel, given: str | None) -> Unit | None:
    """The file's unit, or else the given one. Volts say nothing of the level without a sensitivity."""
    with suppress(BearingtwinError):
        return Unit.parse(channel.unit or "")
    with suppress(BearingtwinError):
        unit = Unit.parse(given or "")
        in_millivolts = channel.unit == "mV" and "v/" in str(given).lower().replace(" ", "")
        return unit._replace(scale=unit.scale / 1000) if in_millivolts else unit
    return None


def _whole(stream: Stream, rate_hz: float, health: Health) -> Iterator[Samples]:
    """The channel's blocks, up to the first hole in it, which is an error."""
    channel = stream.channel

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
