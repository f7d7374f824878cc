"""The strength of each fault's peaks in the envelope spectrum, and the shape of the plain spectrum."""

from bearingtwin.bearings import Bearing
from bearingtwin.signals.spectra import Floats
from bearingtwin.training.inputs.computing import only_channel
from bearingtwin.twin.evidence import window_features


def compute(windows: Floats, sample_rate_hz: float, rpm: float, bearing: Bearing) -> dict[str, Floats]:
    """Return the columns of `twin.evidence.window_features`, with one row a window."""
    return window_features(only_channel(windows), sample_rate_hz, rpm, bearing)
