"""The data check: what is wrong with each measured recording of a study, found before anything trains."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from bearingtwin.data.health import Finding, Health
from bearingtwin.errors import BearingtwinError
from bearingtwin.recordings import Recording
from bearingtwin.segments.leaks import Use, clashes
from bearingtwin.segments.settings import Cut
from bearingtwin.segments.sharing import shares, stretches
from bearingtwin.tables.recordings import DATA_CHECK
from bearingtwin.tables.signals import SIGNAL, channels_of, open_samples, signal_columns

FAULTS_SHOWN = 20
COMPARED_SAMPLES = 2048
SAME = 0.9999  # the correlation of two copies' starts, whatever their unit or number of digits
LEVEL_RATIO = 2  # between a class and all others, from which on the level tells them apart
SPEED_RATIO = 1.25  # by which the sheet's speed may lie outside all that was measured

Row = tuple[str, str, str, bool, str]  # the columns of DATA_CHECK
Footers = Mapping[Recording, Mapping[str, Any]]
Findings = Iterator[tuple[Recording, Finding]]


def write_check(
    path: Path,
    cuts: Sequence[Cut],
    signals: Mapping[Recording, Path],
    scaled: bool,
    left_out: Sequence[tuple[str, str, str]] = (),
    apart: Sequence[tuple[int, ...]] = (),
) -> None:
    """Write one row a finding. `scaled` says that the study scales each window.

    `apart` gives the positions of two cuts that meet in a task, or of one that meets simulations.
    `left_out` gives the rig, file and label of each recording whose class the study does not use.
    The table is written even where a finding stops the run, so that it can be read then.
    """
    unused = [
        (rig, file, "left out", False, f"its label, {label}, is not among the study's classes")
        for rig, file, label in left_out
    ]
    ordered = sorted([*_rows(cuts, signals, scaled, apart), *unused], key=lambda row: (not row[3], row[:3]))
    columns = {name: [row[position] for row in ordered] for position, name in enumerate(DATA_CHECK.columns)}
    DATA_CHECK.write(path, columns, recordings=len(signals))


def stop_on_faults(check: Path) -> None:
    """Raise with every finding in the table `check` that stops a run."""
    _stop([tuple(row.values()) for row in DATA_CHECK.read(check).to_pylist()])


def refuse_faulty(cut: Cut, signals: Sequence[Path]) -> None:
    """Raise with every finding that stops one cut. Its job may start before the study's whole check."""
    if not any(recording.simulated for recording in cut.recordings):
        _stop(_rows([cut], dict(zip(cut.recordings, signals, strict=True)), scaled=True))


def _stop(rows: Sequence[Row]) -> None:
    if lines := sorted(f"  {file}: {detail}" for _, file, _, stops, detail in rows if stops):
        if len(lines) > FAULTS_SHOWN:
            lines[FAULTS_SHOWN:] = [f"  and {len(lines) - FAULTS_SHOWN} more"]
        raise BearingtwinError(
            "\n".join(["the data check stopped the run. Mend or remove these files:", *lines])
        )


def _rows(
    cuts: Sequence[Cut],
    signals: Mapping[Recording, Path],
    scaled: bool,
    apart: Sequence[tuple[int, ...]] = (),
) -> list[Row]:
    footers = {recording: SIGNAL.details(signal) for recording, signal in signals.items()}
    found = [(each, finding) for each, footer in footers.items() for finding in _own_faults(each, footer)]
    found += _duplicates(signals, footers)
    for cut in cuts:
        found += [*_too_short(cut, signals, footers), *_rates(cut, footers), *_levels(cut, footers, scaled)]
        found += [*_channel_counts(cut.recordings, footers), *([] if scaled else _units(cut, footers))]
    uses = [_uses(cut, signals, footers) for cut in cuts] if apart else []
    for pair in apart:
        found += _channel_counts([cuts[n].recordings[0] for n in pair], footers, simulations=len(pair) == 1)
        for one, other in clashes(uses[pair[0]], uses[pair[1]]) if len(pair) == 2 else ():
            detail = (
                f"from {max(one.first, other.first):.3g} s on, it would be on both sides of a task, as "
                f"{one.recording.id} and {other.recording.id}, which differ in length. Use only one of them"
            )
            found.append((one.recording, Finding("leak", True, detail)))
    rows = {
        (recording.id, finding.problem): (recording.rig, footers[recording]["file"], *finding)
        for recording, finding in found
    }
    return list(rows.values())


def _own_faults(recording: Recording, footer: Mapping[str, Any]) -> Iterator[Finding]:
    """Channels with the same problem share a finding."""
    channels, details = channels_of(footer), defaultdict(list)
    for channel in channels:
        for problem, stops, detail in Health(**channel["health"]).findings(footer["sample_rate_hz"]):
            details[problem, stops].append(f"in {channel['name']}, {detail}" if len(channels) > 1 else detail)
    yield from (Finding(*kind, "; ".join(each)) for kind, each in details.items())
    if speed := footer.get("speed"):
        lowest, highest = speed["lowest_rpm"], speed["highest_rpm"]
        if not lowest / SPEED_RATIO <= recording.rpm <= highest * SPEED_RATIO:
            detail = f"its row gives {recording.rpm:g} r/min, but {speed['channel']} gives {lowest:.0f}"
            yield Finding("speed", True, f"{detail} to {highest:.0f}. Check rpm and pulses_per_turn")


def _uses(cut: Cut, signals: Mapping[Recording, Path], footers: Footers) -> list[Use]:
    """What the guard saw when the study was planned, now in seconds of each file."""
    return [
        Use(each.recording, (), each.start / each.sample_rate_hz, (each.stop - 1) / each.sample_rate_hz)
        for each in stretches(cut, [signals[r] for r in cut.recordings], [footers[r] for r in cut.recordings])
        if each.stop > each.start
    ]


def _duplicates(signals: Mapping[Recording, Path], footers: Footers) -> Findings:
    """Copies start alike, even in another format, unit or length. Those that start silent measure alike.

    One raw file may serve two rigs, or two choices of its channels, since the guard on leaks knows it.
    """
    channels = [
        (recording, column, Health(**channel["health"]))
        for recording, footer in footers.items()
        for column, channel in zip(signal_columns(len(channels_of(footer))), channels_of(footer), strict=True)
    ]
    starts = np.zeros((len(channels), COMPARED_SAMPLES), dtype=np.float32)
    for start, (recording, column, _) in zip(starts, channels, strict=True):
        with open_samples(signals[recording], column) as read:
            steps = np.diff(np.nan_to_num(read(0, COMPARED_SAMPLES + 1), posinf=0, neginf=0).astype(float))
        if 2 * np.count_nonzero(steps) > COMPARED_SAMPLES // 2:
            start[: len(steps)] = steps / np.linalg.norm(steps)
    measured: dict[object, int] = {}
    for position, (recording, _, health) in enumerate(channels):
        key = (health.count, health.lowest, health.highest, f"{health.rms:.9g}", f"{health.mean:.9g}")
        equal = measured.setdefault(key, position) if health.lowest < health.highest else position
        alike = np.flatnonzero(np.abs(starts[:position] @ starts[position]) > SAME)
        for other in (channels[earlier][0] for earlier in sorted([equal, *alike])):
            same_use = (other.rig, footers[other]["channel"]) == (
                recording.rig,
                footers[recording]["channel"],
            )
            if other.id != recording.id and (same_use or other.instants != recording.instants):
                detail = f"it is the same recording as {footers[other]['file']} of {other.rig}, listed twice"
                yield recording, Finding("duplicate", True, detail)
                break


def _channel_counts(recordings: Sequence[Recording], footers: Footers, simulations: bool = False) -> Findings:
    """A network takes one number of channels, and simulations have one."""
    counts = {each: len(channels_of(footers[each])) for each in recordings}
    fewest, other = (1, "simulations") if simulations else min((n, each.id) for each, n in counts.items())
    for recording, count in counts.items():
        if count > fewest:
            detail = f"it has {count} channels, but is used with {other}, with {fewest}"
            yield recording, Finding("channels", True, f"{detail}. Name as many in the column channel")


def _units(cut: Cut, footers: Footers) -> Findings:
    units = {each: unit for each in cut.recordings if (unit := channels_of(footers[each])[0]["unit"])}
    first = next(iter(units), None)
    for recording, unit in units.items():
        if first and unit != units[first]:
            detail = f"it is in {unit}, but {footers[first]['file']} is in {units[first]}"
            yield recording, Finding("unit", True, f"{detail}, and this study's features keep the level")


def _too_short(cut: Cut, signals: Mapping[Recording, Path], footers: Footers) -> Findings:
    for share in shares(cut, [signals[r] for r in cut.recordings], [footers[r] for r in cut.recordings]):
        if shortfall := share.shortfall(cut):
            yield share.pieces[0].recording, Finding("too short", True, f"it is too short: {shortfall}")


def _apart(values: Mapping[Recording, float]) -> Iterator[tuple[dict[Recording, float], list[float]]]:
    """The values of each class, and those of all other classes."""
    classes: dict[str, dict[Recording, float]] = defaultdict(dict)
    for recording, value in values.items():
        if recording.label and value:
            classes[recording.label][recording] = value
    for label, own in classes.items():
        if others := [
            value for other, members in classes.items() if other != label for value in members.values()
        ]:
            yield own, others


def _rates(cut: Cut, footers: Footers) -> Findings:
    common = cut.windowing.sample_rate_hz
    for own, others in _apart(
        {recording: footers[recording]["sample_rate_hz"] for recording in cut.recordings}
    ):
        if set(own.values()).isdisjoint(others):
            lowest = min(*own.values(), *others)
            remedy = f"Resampling to {common:g} Hz removes this"
            if lowest < common:
                remedy = (
                    f"It shows even after resampling, unless windows.sample_rate_hz is at most {lowest:g}"
                )
            for recording, rate in own.items():
                detail = f"its rate of {rate:g} Hz gives away the class {recording.label}. {remedy}"
                yield recording, Finding("rate", False, detail)


def _levels(cut: Cut, footers: Footers, scaled: bool) -> Findings:
    remedy = "Scaling each window removes this" if scaled else "This study's features keep the level"
    levels = {
        r: math.hypot(*(Health(**c["health"]).rms for c in channels_of(footers[r]))) for r in cut.recordings
    }
    for own, others in _apart(levels):
        ratios = {"lower": min(others) / max(own.values()), "higher": min(own.values()) / max(others)}
        for word, ratio in ratios.items():
            for recording in own if ratio >= LEVEL_RATIO else ():
                detail = f"its level gives away the class {recording.label}: {ratio:.3g} times {word}"
                yield recording, Finding("level", False, f"{detail} than any other. {remedy}")
