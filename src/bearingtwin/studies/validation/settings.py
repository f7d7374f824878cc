"""The `validation` section of the config."""

from bearingtwin.recordings import Selection
from bearingtwin.schema import Settings, Several


class Validation(Settings):
    """The rigs that the `validate` target draws side by side."""

    simulated: Selection
    measured: Selection
    further_rigs: Several[str] = ()  # each is compared with its twin too, if it is on this machine
