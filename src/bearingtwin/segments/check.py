"""The data check: what is wrong with each measured recording of a study, found before anything trains."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from bearingtwin.data.health import Finding, Health
from bearingtwin.errors import BearingtwinError
from bearingtwin.recordings import Recording
from bearingtwin.segments.settings import Cut
from bearingtwin.segments.sharing import shares
from bearingtwin.tables.recordings import DATA_CHECK
from bearingtwin.tables.signals import SIGNAL, open_samples

FAULTS_SHOWN = 20
COMPARED_SAMPLES = 2048
SAME = 0.9999  # the correlation of two copies' starts, whatever their unit or number of digits
LEVEL_RATIO = 2  # between a class and all others, from which on the level tells them apart

Row = tuple[str, str, str, bool, str]  # the columns of DATA_CHECK
Footers = Mapping[Recording, Mapping[str, Any]]
Findings = Iterator[tuple[Recording, Finding]]


def write_check(
    path: Path,
    cuts: Sequence[Cut],
    signals: Mapping[Recording, Path],
    scaled: bool,
    left_out: Sequence[tuple[str, str, str]] = (),
) -> None:
    """One row a finding. `scaled` says that the study scales each window.

    `left_out` gives the rig, file and label of each recording whose class the study does not use.
    The table is written even where a finding stops the run, so that it can be read then.
    """
    unused = [
        (rig, file, "left out", False, f"its label, {label}, is not among the study's classes")
        for rig, file, label in left_out
    ]
    ordered = sorted([*_rows(cuts, signals, scaled), *unused], key=lambda row: (not row[3], row[:3]))
    columns = {name: [row[position] for row in ordered] for position, name in enumerate(DATA_CHECK.columns)}
    DATA_CHECK.write(path, columns, recordings=len(signals))


def stop_on_faults(check: Path) -> None:
    """Raise with every finding in the table `check` that stops a run."""
    _stop([tuple(row.values()) for row in DATA_CHECK.read(check).to_pylist()])


def refuse_faulty(cut: Cut, signals: Sequence[Path]) -> None:
    """The same for one cut, whose job may start while the study's other recordings are still being read."""
    if not any(recording.simulated for recording in cut.recordings):
        _stop(_rows([cut], dict(zip(cut.recordings, signals, strict=True)), scaled=True))


def _stop(rows: Sequence[Row]) -> None:
    if lines := sorted(f"  {file}: {detail}" for _, file, _, stops, detail in rows if stops):
        if len(lines) > FAULTS_SHOWN:
            lines[FAULTS_SHOWN:] = [f"  and {len(lines) - FAULTS_SHOWN} more"]
        raise BearingtwinError(
            "\n".join(["the data check stopped the run. Mend or remove these files:", *lines])
        )


def _rows(cuts: Sequence[Cut], signals: Mapping[Recording, Path], scaled: bool) -> list[Row]:
    footers = {recording: SIGNAL.details(signal) for recording, signal in signals.items()}
    found = [
        (recording, finding)
        for recording, footer in footers.items()
        for finding in Health(**footer["health"]).findings(footer["sample_rate_hz"])
    ]
    found += _duplicates(signals, footers)
    for cut in cuts:
        found += [*_too_short(cut, signals, footers), *_rates(cut, footers), *_levels(cut, footers, scaled)]
    rows = {
        (recording.id, finding.problem): (recording.rig, footers[recording]["file"], *finding)
        for recording, finding in found
    }
    return list(rows.values())


def _duplicates(signals: Mapping[Recording, Path], footers: Footers) -> Findings:
    """Copies start alike, even in another format, unit or length. Those that start silent measure alike."""
    recordings = list(signals)
    starts = np.zeros((len(recordings), COMPARED_SAMPLES), dtype=np.float32)
    for start, signal in zip(starts, signals.values(), strict=True):
        with open_samples(signal) as read:
            steps = np.diff(np.nan_to_num(read(0, COMPARED_SAMPLES + 1), posinf=0, neginf=0).astype(float))
        if 2 * np.count_nonzero(steps) > COMPARED_SAMPLES // 2:
            start[: len(steps)] = steps / np.linalg.norm(steps)
    measured: dict[object, int] = {}
    for position, recording in enumerate(recordings):
        health = Health(**footers[recording]["health"])
        key = (health.count, health.lowest, health.highest, f"{health.rms:.9g}", f"{health.mean:.9g}")
        twin = measured.setdefault(key, position) if health.lowest < health.highest else position
        alike = np.flatnonzero(np.abs(starts[:position] @ starts[position]) > SAME)
        if (first := min([twin, *alike])) < position:
            other = f"{footers[recordings[first]]['file']} of {recordings[first].rig}"
            yield recording, Finding("duplicate", True, f"it is the same recording as {other}, listed twice")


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
    for own, others in _apart({each: Health(**footers[each]["health"]).rms for each in cut.recordings}):
        ratios = {"lower": min(others) / max(own.values()), "higher": min(own.values()) / max(others)}
        for word, ratio in ratios.items():
            for recording in own if ratio >= LEVEL_RATIO else ():
                detail = f"its level gives away the class {recording.label}: {ratio:.3g} times {word}"
                yield recording, Finding("level", False, f"{detail} than any other. {remedy}")
