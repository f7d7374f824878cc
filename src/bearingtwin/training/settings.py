"""Settings of training. They import no torch, so that planning stays quick."""

import math
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, JsonValue, PositiveFloat

from bearingtwin.schema import Settings, Several
from bearingtwin.training.registry import known_window_input, known_window_network

RISING = 0.2  # the share of the steps in which the rate of one cycle rises
Device = Literal["auto", "cpu", "cuda"]
Keywords = dict[str, JsonValue]  # the settings of a network or a method, which it checks itself
Weight = Annotated[float, Field(ge=0, le=1e6)]
Share = Annotated[float, Field(ge=0, le=1)]
Bandwidths = Annotated[Several[PositiveFloat], Field(min_length=1, max_length=32)]


class Training(Settings):
    """The number of steps, the windows of each domain in a step, and the optimiser's learning rate."""

    steps: int = Field(ge=1, le=1_000_000)
    batch_size: int = Field(ge=2, le=4096)
    learning_rate: float = Field(gt=0, le=1)

    def rate_shares(self) -> list[float] | None:
        """Return the share of `learning_rate` that each step takes, or None if the rate is constant."""
        return None


class WindowTraining(Training):
    """Training on windows: also their input, the network, the classifier's width and the schedule."""

    input: Annotated[str, AfterValidator(known_window_input)] = "time"
    network: Annotated[str, AfterValidator(known_window_network)]
    network_settings: Keywords = Field(default_factory=dict)
    hidden_units: int = Field(default=64, ge=0, le=65_536)
    schedule: Literal["constant", "one_cycle"] = "constant"

    def rate_shares(self) -> list[float] | None:
        """Return each step's share of `learning_rate`: one cycle rises straight, and falls as a cosine."""
        if self.schedule == "constant":
            return None
        done = ((step + 0.5) / self.steps for step in range(self.steps))
        return [
            each / RISING if each < RISING else (1 + math.cos(math.pi * (each - RISING) / (1 - RISING))) / 2
            for each in done
        ]


class Adaptation(Settings):
    """The settings that `methods.discrepancy.Discrepancy` describes, for all methods of a study."""

    trade_off: Weight
    warm_up_steps: int = Field(ge=0)
    bandwidths: Bandwidths


class LeNetShape(Settings):
    """Table 1 of Ruan et al. The kernels must leave something of the 13 × 13 input."""

    first_kernel: int = Field(ge=1, le=7)
    second_kernel: int = Field(ge=1, le=3)
    first_filters: int = Field(ge=1, le=1024)
    second_filters: int = Field(ge=1, le=1024)
    dense_units: int = Field(ge=1, le=4096)
    drop_rate: float = Field(ge=0, lt=1)

    @property
    def of_network(self) -> Keywords:
        """The dense layers and their dropout are the classifier's."""
        return self.model_dump(exclude={"dense_units", "drop_rate"})
