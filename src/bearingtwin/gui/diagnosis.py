"""Diagnoses an upload, and gives the verdict with the evidence that it rests on."""

from typing import Any

from bearingtwin.bearings import Bearing
from bearingtwin.errors import BearingtwinError, UnsettledError
from bearingtwin.gui import wording
from bearingtwin.gui.curves import cursors, evidence_curves
from bearingtwin.gui.entries import RefusedError
from bearingtwin.gui.recordings import request_of
from bearingtwin.gui.task import Messages, Task
from bearingtwin.twin.answers import Diagnosis
from bearingtwin.twin.files import diagnose_file
from bearingtwin.twin.requests import Request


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
    stated = next((each.unit for each in channels if each.name == diagnosis.channel), None)
    unit = stated or ("V" if "v/" in (request.unit or "").lower().replace(" ", "") else request.unit) or ""
    yield {"result": wording.described(found, request, unit) | evidence(diagnosis, request, unit)}


def evidence(diagnosis: Diagnosis, request: Request, unit: str) -> dict[str, Any]:
    """Return what the plots need, and in `like` what a simulation of the same bearing needs."""
    if not (spectrum := diagnosis.spectrum):
        return {}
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
        "unit": unit,
        "like": like,
    }
