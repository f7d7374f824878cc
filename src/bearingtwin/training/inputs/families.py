"""The detector's evidence: the families of peaks in a window's envelope spectra, each described."""

from bearingtwin.bearings import Bearing
from bearingtwin.signals.spectra import Floats
from bearingtwin.training.inputs.computing import only_channel
from bearingtwin.twin.windows import window_families


def compute(windows: Floats, sample_rate_hz: float, rpm: float, bearing: Bearing) -> dict[str, Floats]:
    """Return one column a family, for windows of the shape (windows, 1, samples)."""
    return window_families(only_channel(windows), sample_rate_hz, rpm, bearing)
