"""The evidence for a diagnosis: the envelope spectrum, with each fault's lines marked."""

import textwrap
import warnings
from pathlib import Path
from typing import Literal

from matplotlib.figure import Figure

from bearingtwin.files import whole_file
from bearingtwin.plots.figure import PALETTE, new_figure
from bearingtwin.twin.diagnosis import Diagnosis
from bearingtwin.twin.families import HARMONICS

DPI = 130
# The colour, the dashes and the name of each fault's lines.
MARKS: dict[str, tuple[str, Literal["--", "-.", ":"], str]] = {
    "inner": (PALETTE[1], "--", "BPFI"),
    "outer": (PALETTE[2], "-.", "BPFO"),
    "ball": (PALETTE[3], ":", "2×BSF"),
}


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
    for fault, first_hz in spectrum.lines_hz.items():
        colour, dashes, line = MARKS[fault]
        places = [number * first_hz for number in range(1, HARMONICS + 1)]
        label = f"{fault}: {line} {first_hz:.1f} Hz"
        width = 1.6 if fault == diagnosis.verdict else 0.9
        axes.vlines(places, *axes.get_ylim(), colors=colour, linestyles=dashes, linewidth=width, label=label)
    axes.plot(spectrum.hertz, spectrum.depth, color="black", linewidth=0.8)
    figure.legend(loc="outside lower center", ncols=len(MARKS), frameon=False)
    return figure


def save_evidence(path: Path, name: str, diagnosis: Diagnosis) -> None:
    with whole_file(path) as partial, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a file's name may be in any script
        evidence_figure(name, diagnosis).savefig(partial, dpi=DPI)
