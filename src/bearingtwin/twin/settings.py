"""Settings of the twin's training. They import no torch, so that planning stays quick."""

from pydantic import Field, PositiveFloat

from bearingtwin.schema import Several
from bearingtwin.training.settings import Training


class Learning(Training):
    """`input_noise` is added to the standardised evidence."""

    input_noise: float = Field(ge=0, le=10)


class Adapting(Learning):
    trade_off: float = Field(ge=0, le=1e6)
    bandwidths: Several[PositiveFloat] = Field(min_length=1, max_length=32)
