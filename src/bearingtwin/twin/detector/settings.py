"""How the detector is built. Quick to import, since every job plan does."""

from pydantic import Field

from bearingtwin.schema import Settings
from bearingtwin.training.settings import Training


class DetectorSettings(Settings):
    """The section `detector` of the config."""

    seed: int = Field(ge=0)
    bearings: int = Field(ge=1, le=10_000)
    machines: int = Field(ge=1, le=100_000)  # for each bearing
    members: int = Field(ge=1, le=16)
    width: int = Field(ge=4, le=1024)
    training: Training
