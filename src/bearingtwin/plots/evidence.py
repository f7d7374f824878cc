"""The evidence for a diagnosis: the envelope spectrum, with each fault's lines marked."""

import textwrap

from matplotlib.figure import Figure

from bearingtwin.plots.fault_lines import mark_lines
from bearingtwin.plots.figure import new_figure
from bearingtwin.twin.diagnosis import Diagnosis


def evidence_figure(name: str, diagnosis: Diagnosis) -> Figure:
    """Of a diagnosis that has a spectrum."""
    spectrum = diagnosis.spectrum
    assert spectrum is not None
    figure = new_figure(f"{name}: {diagnosis.verdict}, at {diagnosis.rpm:.0f} r/min", False, 9, 4)
    axes = figure.add_subplot(
        xlabel="frequency in the envelope of {:.0f}-{:.0f} Hz (Hz)".format(*spectrum.band_hz),
        ylabel="depth of modulation",
        xlim=(0, spectrum.hertz[-1]),
        # A fixed least height keeps a healthy bearing's faint lines from looking like a fault's.
        ylim=(0, max(0.4, 1.05 * float(spectrum.depth.max()))),
    )
    axes.set_title(textwrap.fill(diagnosis.reason, 130), fontsize=8)
    label = "{fault}: {line} {hertz:.1f} Hz"
    mark_lines(axes, spectrum.lines_hz, spectrum.hertz[-1], label, bold=diagnosis.verdict)
    axes.plot(spectrum.hertz, spectrum.depth, color="black", linewidth=0.8)
    figure.legend(loc="outside lower center", ncols=len(spectrum.lines_hz), frameon=False)
    return figure
