"""The envelope spectrum, in multiples of the bearing's own fault frequencies instead of in hertz.

It has three axes, for BPFI, BPFO and 2×BSF. A fault's peaks lie at 1, 2, 3 and 4 on its own axis, on any
bearing and at any speed.
"""

import numpy as np
from scipy import fft

from bearingtwin.bearings import Bearing
from bearingtwin.signals.spectra import Floats, amplitude_spectrum, envelope
from bearingtwin.training.inputs.time import standardised

MULTIPLES = np.linspace(0.5, 4.5, 256, endpoint=False)
PADDING = 4
FAINT = 0.15  # a depth of modulation that noise alone reaches in a short window


def compute(windows: Floats, sample_rate_hz: float, rpm: float, bearing: Bearing) -> dict[str, Floats]:
    """Return the spectrum of each channel on each fault's axis, with one row a window.

    Each value is log(1 + (depth / FAINT)²), where depth is an amplitude in the logarithm of the envelope.
    """
    # Differences weaken the shaft's tones against the ringing, and the logarithm weakens single hard impacts.
    power = envelope(standardised(np.diff(windows))) ** 2
    levels = np.log1p(power / (np.median(power, axis=-1, keepdims=True) + 1e-12))
    points = fft.next_fast_len(PADDING * levels.shape[-1], real=True)
    padding = [(0, 0), (0, 0), (0, points - levels.shape[-1])]
    spectrum = amplitude_spectrum(np.pad(levels - levels.mean(-1, keepdims=True), padding)) * (
        points / levels.shape[-1]
    )
    hertz = np.outer(list(bearing.fault_orders.values()), MULTIPLES) * rpm / 60
    bins = np.rint(hertz * points / sample_rate_hz).astype(int)
    depths = spectrum[..., np.where(bins < spectrum.shape[-1], bins, 0)]  # which is zero
    values = np.log1p((depths / FAINT) ** 2)
    return {
        f"{fault}_{channel}": values[:, channel, axis]
        for channel in range(windows.shape[1])
        for axis, fault in enumerate(bearing.fault_orders)
    }
