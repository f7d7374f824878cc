"""All signal processing: resampling, spectra, envelopes, order spectra, tones and the shaft's speed.

`scipy.signal` takes half a second to import. So modules here import `scipy`, which loads it on first use.
"""

STANDARD_GRAVITY = 9.80665  # m/s² in one g
