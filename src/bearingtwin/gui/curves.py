"""Signals and spectra, as the page's plots take them. The page gets every point, and thins them to fit."""

import base64
from collections.abc import Mapping
from typing import Any

import numpy as np

from bearingtwin.signals.spectra import Floats, amplitude_spectrum, envelope_spectrum
from bearingtwin.twin.answers import EnvelopeSpectrum
from bearingtwin.twin.verdicts import LINES

Curve = dict[str, Any]


def curve(values: Floats, step: float, start: float = 0.0) -> Curve:
    """Return evenly spaced values, as the base64 text of their single-precision bytes."""
    text = base64.b64encode(np.asarray(values, "<f4").tobytes()).decode()
    return {"start": float(start), "step": float(step), "values": text}


def _signal_curves(signal: Floats, sample_rate_hz: float, from_s: float = 0.0) -> dict[str, Curve]:
    """Return the `waveform`, less its mean, and its amplitude `spectrum`."""
    centred = signal - signal.mean(dtype=np.float64)
    return {
        "waveform": curve(centred, 1 / sample_rate_hz, from_s),
        "spectrum": curve(amplitude_spectrum(centred), sample_rate_hz / len(signal)),
    }


def plain_curves(signal: Floats, sample_rate_hz: float) -> dict[str, Curve]:
    """Return the waveform, the spectrum, and the `envelope` spectrum of the whole band."""
    envelope = curve(envelope_spectrum(signal), sample_rate_hz / len(signal))
    return _signal_curves(signal, sample_rate_hz) | {"envelope": envelope}


def evidence_curves(evidence: EnvelopeSpectrum) -> dict[str, Curve]:
    """Return the `envelope` spectrum that a verdict used, with the waveform and spectrum of its stretch."""
    envelope = curve(evidence.depth, evidence.hertz[1] - evidence.hertz[0], evidence.hertz[0])
    return _signal_curves(evidence.waveform, evidence.sample_rate_hz, evidence.from_s) | {
        "envelope": envelope
    }


def cursors(
    lines_hz: Mapping[str, float], shaft_hz: float, outer_turns: bool = False
) -> list[dict[str, Any]]:
    """Return each calculated frequency, with the spacing of the sidebands that a defect there has."""
    spacings_hz = {"outer" if outer_turns else "inner": shaft_hz, "ball": lines_hz.get("cage", 0.0)}
    names = LINES | {"shaft": "1×"}
    return [
        {"part": part, "name": names[part], "hz": float(hz), "spacing_hz": float(spacings_hz.get(part, 0))}
        for part, hz in {**lines_hz, "shaft": shaft_hz}.items()
    ]
