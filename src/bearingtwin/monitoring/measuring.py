"""Measures one file: the levels and the verdict of each of its channels. No other file plays a part."""

from dataclasses import replace

import numpy as np

from bearingtwin.errors import BearingtwinError
from bearingtwin.monitoring.records import AMPLITUDES, NUMBERS, PARTS, Measurement
from bearingtwin.monitoring.routes import RouteFile, Visit
from bearingtwin.monitoring.stamps import stamp_of
from bearingtwin.signals import STANDARD_GRAVITY
from bearingtwin.twin.diagnosis import Metered, graded, shown_order
from bearingtwin.twin.files import NoSpeedError, examine_file
from bearingtwin.twin.verdicts import Case, conclude

DEAD = "the sensor is dead, with a constant signal"


def measure_file(listed: RouteFile, envelopes: bool = True) -> list[Measurement]:
    """Return one measurement for each vibration channel of a file, or for those that its request names.

    It raises no error for a file that cannot be read, but returns one measurement with the message in its
    `error`. Only the report needs the `envelopes`.
    """
    (visit, request), stamp = listed, ""
    try:
        stamp = stamp_of(request.path)
        channels, case, _, dead = examine_file(request)
    except NoSpeedError as error:
        return [Measurement(visit, silence=f"the machine seems to be stopped ({error})", stamp=stamp)]
    except (BearingtwinError, OSError) as error:
        message = str(error) if str(request.path) in str(error) else f"{visit.file}: {error}"
        return [Measurement(visit, error=message)]
    found = [measurement_of(visit, each, case) for each in channels]
    found += [Measurement(visit, each.name, silence=DEAD) for each in dead]
    return [replace(each, stamp=stamp, envelope=each.envelope if envelopes else None) for each in found]


def measurement_of(visit: Visit, channel: Metered, case: Case) -> Measurement:
    """Return what is kept of an examined channel. Its amplitudes are in g or mm/s, if its unit is known."""
    if not channel.levels.get("rms"):
        return Measurement(visit, channel.name, silence=DEAD)
    diagnosis = graded(conclude([channel], case), case)
    unit, scale = "", 1.0
    if channel.unit:
        unit, size = ("mm/s", 1e-3) if channel.unit.is_velocity else ("g", STANDARD_GRAVITY)
        scale = channel.unit.scale / size
    numbers = {name: value * (scale if name in AMPLITUDES else 1) for name, value in channel.levels.items()}
    for family in (*diagnosis.findings, *diagnosis.traces):
        numbers |= {f"depth_{family.fault}": family.depth, f"order_{family.fault}": family.order}
    return Measurement(
        visit,
        channel.name,
        rpm=diagnosis.rpm,
        speed_source=diagnosis.speed_source,
        sample_rate_hz=channel.sample_rate_hz,
        unit=unit,
        running=any(each.running for each in channel.stretches) if channel.stretches else None,
        verdict=diagnosis.verdict,
        confidence=diagnosis.confidence,
        reason=diagnosis.reason,
        severity=diagnosis.severity,
        faults="+".join(each.fault for each in diagnosis.findings),
        others="+".join(each.kind for each in diagnosis.other_families),
        zone=diagnosis.zone,
        machine_class=case.declared.machine_class,
        top_order=shown_order(case.orders),
        orders=" ".join(f"{case.orders.spans[part][0]:.4f}" for part in PARTS if case.orders.exact),
        numbers=np.array([numbers.get(name, np.nan) for name in NUMBERS], np.float32),
        envelope=(scale * channel.envelope).astype(np.float32),
    )
