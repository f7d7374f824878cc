"""The evidence for a diagnosis: waveform, spectrum, and envelope spectrum with cursors."""

import textwrap

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bearingtwin.plots.fault_lines import mark_lines
from bearingtwin.plots.figure import PALETTE, new_figure
from bearingtwin.signals.spectra import amplitude_spectrum
from bearingtwin.twin.answers import Diagnosis, EnvelopeSpectrum

WAVEFORM_TURNS = 8
SHOWN_HARMONICS = 3.4  # of the highest defect frequency
ORDERS_WITHOUT_GEOMETRY = 24


def evidence_figure(name: str, diagnosis: Diagnosis) -> Figure:
    """Draw a diagnosis that has a spectrum. Cursors stand at calculated frequencies, and not on the peaks."""
    evidence = diagnosis.spectrum
    assert evidence is not None
    speed = f"{diagnosis.rpm:.0f} r/min ({diagnosis.speed_source})"
    figure = new_figure(f"{name}: {diagnosis.verdict}, at {speed}", False, 10, 6.2)
    panels = figure.subplot_mosaic([["waveform", "spectrum"], ["envelope"] * 2], height_ratios=[1, 2])
    signal, rate_hz = evidence.waveform.astype(np.float64), evidence.sample_rate_hz
    # The turns around the hardest impact.
    count = min(len(signal), round(WAVEFORM_TURNS * rate_hz / evidence.shaft_hz))
    first = int(np.clip(np.abs(signal - signal.mean()).argmax() - count // 2, 0, len(signal) - count))
    times_s = evidence.from_s + np.arange(first, first + count) / rate_hz
    panels["waveform"].plot(times_s, signal[first : first + count], color="black", linewidth=0.5)
    panels["waveform"].set(xlabel="time (s)", ylabel="signal")
    hertz = np.fft.rfftfreq(len(signal), 1 / rate_hz)
    panels["spectrum"].plot(hertz, amplitude_spectrum(signal), color="black", linewidth=0.5)
    panels["spectrum"].axvspan(*evidence.band_hz, color=PALETTE[5], alpha=0.25, linewidth=0)
    panels["spectrum"].set(xlabel="frequency (Hz); the shaded band is demodulated", ylabel="amplitude")
    _envelope(panels["envelope"], evidence, diagnosis)
    figure.legend(loc="outside lower center", ncols=4, frameon=False)
    return figure


def _envelope(axes: Axes, evidence: EnvelopeSpectrum, diagnosis: Diagnosis) -> None:
    shaft_hz, lines_hz = evidence.shaft_hz, dict(evidence.lines_hz)
    top_hz = SHOWN_HARMONICS * max(lines_hz.values()) if lines_hz else ORDERS_WITHOUT_GEOMETRY * shaft_hz
    # A fixed least height keeps a sound bearing's faint peaks from looking like a defect's.
    height = max(0.4, 1.1 * float(evidence.depth.max()))
    axes.set(
        xlabel="frequency in the envelope of {:.0f}-{:.0f} Hz (Hz)".format(*evidence.band_hz),
        ylabel="depth of modulation",
        xlim=(0, top_hz),
        ylim=(0, height),
    )
    axes.set_title(textwrap.fill(diagnosis.reason, 150), fontsize=8)
    orders = axes.secondary_xaxis(
        "top", (lambda at: np.divide(at, shaft_hz), lambda at: np.multiply(at, shaft_hz))
    )
    orders.set_xlabel("order (multiple of the shaft speed)")
    axes.axvline(shaft_hz, color=PALETTE[0], linewidth=1.1, label=f"1× {shaft_hz:.1f} Hz")
    if cage_hz := lines_hz.pop("cage", None):
        axes.axvline(cage_hz, color=PALETTE[4], linewidth=1.1, label=f"cage: FTF {cage_hz:.1f} Hz")
    mark_lines(axes, lines_hz, top_hz, "{fault}: {line} {hertz:.1f} Hz", bold=diagnosis.verdict)
    for finding in diagnosis.findings:
        spacing_hz = {"inner": shaft_hz, "ball": cage_hz}.get(finding.fault)
        if spacing_hz and finding.fault in lines_hz:
            sidebands_hz = np.add.outer(
                lines_hz[finding.fault] * np.arange(1, 4), spacing_hz * np.array([-1, 1])
            )
            label = f"{finding.fault}: sidebands ±{spacing_hz:.1f} Hz"
            axes.vlines(sidebands_hz.ravel(), 0, height / 2, color=PALETTE[7], linewidth=0.9, label=label)
        label = f"{finding.fault}: found at {finding.found_hz:.1f} Hz"
        axes.plot(finding.found_hz, 0.97 * height, "v", color="black", label=label)
    axes.plot(evidence.hertz, evidence.depth, color="black", linewidth=0.8)
