"""The `validation` section of the config."""

from bearingtwin.recordings import Selection
from bearingtwin.schema import Settings


class Validation(Settings):
    """The rigs that the `validate` target draws side by side."""

    simulated: Selection
    measured: Selection
