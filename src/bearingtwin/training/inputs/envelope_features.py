"""157 numbers for each window: statistics, and the envelope spectrum near the fault frequencies.

They are the features of Ruan et al.
"""

from bearingtwin.bearings import Bearing
from bearingtwin.features.extraction import NAMES, Spectrum, extract
from bearingtwin.signals.spectra import Floats
from bearingtwin.training.inputs.computing import only_channel


def compute(
    windows: Floats, sample_rate_hz: float, rpm: float, bearing: Bearing, spectrum: Spectrum = "envelope"
) -> dict[str, Floats]:
    """Return one column for each of the 157 features, with one row a window."""
    return dict(
        zip(NAMES, extract(only_channel(windows), sample_rate_hz, rpm, bearing, spectrum).T, strict=True)
    )
