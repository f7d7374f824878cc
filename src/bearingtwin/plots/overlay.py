"""A simulation's signal and spectra, with a measured recording laid over them."""

import numpy as np
from matplotlib.figure import Figure

from bearingtwin.data.readers import Signal
from bearingtwin.plots.fault_lines import highest_hz, lines_hz, mark_lines
from bearingtwin.plots.figure import PALETTE, new_figure
from bearingtwin.signals.spectra import Floats, amplitude_spectrum, envelope_spectrum
from bearingtwin.simulation.parameters import Simulation

SHOWN_REVOLUTIONS = 6


def overlay_figure(simulation: Simulation, simulated: Floats, recording: Signal | None = None) -> Figure:
    """A recording's unit is not known, so it is scaled to the simulation's standard deviation."""
    rpm = simulation.nominal_rpm
    top_hz = highest_hz(simulation.bearing, rpm)
    figure = new_figure(f"Simulated bearing: {simulation.label}, {rpm:g} r/min", False, 9, 7.5)
    time, spectrum, envelope = figure.subplots(3)
    traces = [("simulated", simulated, simulation.sample_rate_hz, "0.2")]
    if recording:
        samples = recording.samples[: round(simulation.seconds * recording.sample_rate_hz)].astype(float)
        scaled = (samples - samples.mean()) * simulated.std() / (samples.std() or 1)
        traces.append(("recording, scaled to the same r.m.s.", scaled, recording.sample_rate_hz, PALETTE[0]))
    for label, signal, rate_hz, colour in traces:
        look = {"color": colour, "linewidth": 0.7, "alpha": 0.8, "zorder": 3}
        shown = signal[: round(SHOWN_REVOLUTIONS * 60 / rpm * rate_hz)]
        time.plot(np.arange(len(shown)) / rate_hz, shown, **look)
        hertz = np.fft.rfftfreq(len(signal), 1 / rate_hz)
        spectrum.plot(hertz, amplitude_spectrum(signal), **look)
        low = hertz <= top_hz
        envelope.plot(hertz[low], envelope_spectrum(signal)[low], label=label, **look)
    mark_lines(envelope, lines_hz(simulation.bearing, rpm), top_hz)
    time.set(title="Signal", xlabel="time (s)", ylabel="acceleration (g)", xmargin=0)
    for axes, title in ((spectrum, "Spectrum"), (envelope, "Envelope spectrum")):
        axes.set(title=title, xlabel="frequency (Hz)", ylabel="amplitude (g)", xmargin=0, ylim=(0, None))
    figure.legend(loc="outside lower center", ncols=5, frameon=False)
    return figure
