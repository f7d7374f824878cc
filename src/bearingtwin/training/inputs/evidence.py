"""The twin's evidence: the strength of each fault's peaks, the classical rule's peaks, and a signature."""

from bearingtwin.bearings import Bearing
from bearingtwin.signals.spectra import Floats
from bearingtwin.training.inputs.computing import only_channel
from bearingtwin.twin.windows import window_features


def compute(windows: Floats, sample_rate_hz: float, rpm: float, bearing: Bearing) -> dict[str, Floats]:
    return window_features(only_channel(windows), sample_rate_hz, rpm, bearing)
