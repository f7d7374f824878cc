"""157 numbers for each window: statistics, and the plain spectrum near the fault frequencies.

They are the features of Ruan et al.
"""

from functools import partial

from bearingtwin.training.inputs import envelope_features

compute = partial(envelope_features.compute, spectrum="raw")
