"""The 157 features of Ruan et al., with amplitudes from the signal's own spectrum."""

from functools import partial

from bearingtwin.training.inputs import envelope_features

compute = partial(envelope_features.compute, spectrum="raw")
