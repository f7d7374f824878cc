"""Diagnoses an upload, and gives the verdict with the evidence that it rests on."""

from typing import Any

from bearingtwin.bearings import Bearing
from bearingtwin.data.readers import read_signal
from bearingtwin.errors import BearingtwinError, UnsettledError
from bearingtwin.gui import wording
from bearingtwin.gui.curves import cursors, evidence_curves, plain_curves
from bearingtwin.gui.entries import RefusedError
from bearingtwin.gui.recordings import request_of
from bearingtwin.gui.task import Messages, Task
from bearingtwin.twin.answers import Diagnosis, EnvelopeSpectrum
from bearingtwin.twin.files import FileDiagnosis, diagnose_file
from bearingtwin.twin.requests import Request

MOST_SAMPLES = 2**21  # that are drawn


def diagnose(task: Task) -> Messages:
    """Give the verdict on the whole recording, in words and as curves."""
    yield {"stage": "Reading the recording"}
    request, channels = request_of(task)
    yield {"stage": "Diagnosing"}
    try:
        found = diagnose_file(request)
    except UnsettledError as error:
        raise RefusedError({error.option: f"{error.advising('here')}."}) from None
    except BearingtwinError as error:
        raise RefusedError({"file": str(error)}) from None
    diagnosis = found.diagnosis
    channel = next((each for each in channels if each.name == diagnosis.channel), channels[0])
    in_volts = "v/" in (request.unit or "").lower().replace(" ", "")
    unit = channel.unit or ("V" if in_volts else request.unit) or ""
    if diagnosis.spectrum:
        plots = _evidence(diagnosis, diagnosis.spectrum, request)
    else:
        plots = _unjudged(found, request._replace(channel=f"index:{channels.index(channel)}"))
    yield {"result": wording.described(found, request, unit) | plots | {"unit": unit}}


def _unjudged(found: FileDiagnosis, request: Request) -> dict[str, Any]:
    """The plots of a recording that is too short, too slowly sampled or too still for any evidence."""
    signal = read_signal(
        request.path, request.channel, request.sample_rate_hz, MOST_SAMPLES / found.sample_rate_hz
    )
    shaft_hz, bearing = found.diagnosis.rpm / 60, request.bearing
    orders = bearing.fault_orders | {"cage": bearing.ftf} if isinstance(bearing, Bearing) else {}
    return {
        "curves": plain_curves(signal.samples, signal.sample_rate_hz),
        "shaft_hz": shaft_hz,
        "stretch": f"{signal.channel}, 0 to {len(signal.samples) / signal.sample_rate_hz:.3g} s",
        "cursors": cursors({part: order * shaft_hz for part, order in orders.items()}, shaft_hz),
        "parts": [],
    }


def _evidence(diagnosis: Diagnosis, spectrum: EnvelopeSpectrum, request: Request) -> dict[str, Any]:
    """What the plots need, and in `like` what a simulation of the same bearing needs."""
    like = isinstance(request.bearing, Bearing) and {
        "bearing": request.bearing.model_dump(),
        "rpm": 60 * spectrum.shaft_hz,
        "sample_rate_hz": spectrum.sample_rate_hz,
        "from_s": spectrum.from_s,
        "seconds": len(spectrum.waveform) / spectrum.sample_rate_hz,
        "rms": float(spectrum.waveform.std(dtype=float)),
    }
    families = (*diagnosis.findings, *diagnosis.traces)
    to_s = spectrum.from_s + len(spectrum.waveform) / spectrum.sample_rate_hz
    return {
        "curves": evidence_curves(spectrum),
        "shaft_hz": spectrum.shaft_hz,
        "band_hz": spectrum.band_hz,
        "stretch": f"{diagnosis.channel}, {spectrum.from_s:.1f} to {to_s:.1f} s",
        "cursors": cursors(spectrum.lines_hz, spectrum.shaft_hz),
        "parts": [each.fault for each in families],
        "found": [{"part": each.fault, "name": each.line, "hz": each.found_hz} for each in families],
        "like": like,
    }
