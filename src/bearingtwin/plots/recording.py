"""One recording at a glance: the signal, its spectrum and its envelope spectrum."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bearingtwin.data.readers import Signal
from bearingtwin.plots.figure import PALETTE, new_figure
from bearingtwin.signals.spectra import Floats, amplitude_spectrum, envelope_spectrum

POINTS = 3000  # a little more than a line has pixels
ENVELOPE_HZ = 1000  # fault lines and their first harmonics lie below this


def recording_figure(title: str, signal: Signal) -> Figure:
    """Draw a signal, its spectrum and its envelope spectrum, under a title that names the channel."""
    samples, rate = signal.samples.astype(np.float64), signal.sample_rate_hz
    part = f", first {len(samples) / rate:.4g} s" if len(samples) < signal.total_samples else ""
    figure = new_figure(f"{title}: {signal.channel}, {rate:g} Hz{part}", False, 9, 7)
    time, spectrum, envelope = (figure.add_subplot(3, 1, row) for row in (1, 2, 3))
    resolution = rate / len(samples)
    _draw(time, samples, 1 / rate, "Signal", "time (s)")
    _draw(spectrum, amplitude_spectrum(samples), resolution, "Spectrum", "frequency (Hz)")
    lines = envelope_spectrum(samples)[: int(ENVELOPE_HZ / resolution) + 2]
    _draw(envelope, lines, resolution, "Envelope spectrum, of the whole band", "frequency (Hz)")
    for axes in figure.axes:
        axes.set_ylabel(f"amplitude ({signal.unit or 'unit not stated'})")
    return figure


def _draw(axes: Axes, values: Floats, step: float, title: str, xlabel: str) -> None:
    """A long line is thinned to the lowest and highest of each stretch, so that no peak is lost."""
    starts = np.arange(0, len(values), max(1, len(values) // POINTS))
    extremes = np.column_stack([np.minimum.reduceat(values, starts), np.maximum.reduceat(values, starts)])
    axes.plot(np.repeat(starts * step, 2), extremes.ravel(), color=PALETTE[0], linewidth=0.6)
    axes.set(title=title, xlabel=xlabel, xmargin=0)
