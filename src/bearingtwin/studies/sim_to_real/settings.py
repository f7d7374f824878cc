"""The `sim_to_real` section of the config."""

from collections.abc import Mapping
from typing import Literal, NamedTuple, Self

from pydantic import ConfigDict, Field, NonNegativeInt, PositiveInt, model_validator

from bearingtwin.data.labels import Label
from bearingtwin.recordings import Selection
from bearingtwin.schema import Settings, Several
from bearingtwin.segments.settings import Windowing
from bearingtwin.training.settings import LeNetShape, Training

CaseName = Literal["a", "b", "noise", "c", "d", "across_sizes"]


class DataSet(Settings):
    """Recordings to train and test on, and the simulations that stand in for them."""

    model_config = ConfigDict(coerce_numbers_to_str=True)  # a bearing may be called 2

    real: Selection
    simulated: Selection
    test_bearings: Several[str] = ()  # these test and the others train, whatever `windows` says of the split


class Case(Settings):
    """A training set for each combination of these sample counts."""

    real: Several[NonNegativeInt] = (0,)
    other: Several[NonNegativeInt] = (0,)  # real samples of each other data set in turn
    simulated: Several[NonNegativeInt] = (0,)
    noise: Several[NonNegativeInt] = (0,)


class Mix(NamedTuple):
    """The training set of one task."""

    samples: Mapping[str, int]  # of each role
    variation: float | None  # of calibrated samples; None adds them directly


class Calibration(Settings):
    """Of the samples that are added to real ones, to the levels of those."""

    variation: float = Field(ge=0, le=1000)
    controls: bool


class SimToReal(Settings):
    data_sets: Several[DataSet] = Field(min_length=1)
    windows: Windowing
    samples_per_class: dict[Label, PositiveInt] = Field(min_length=2)
    spectrum: Literal["envelope", "raw"]
    cases: dict[CaseName, Case] = Field(min_length=1)
    calibration: Calibration | None = None
    seeds: int = Field(ge=1, le=1000)
    training: Training
    lenet: LeNetShape

    @model_validator(mode="after")
    def _cases_fit(self) -> Self:
        pool, classes = sum(self.samples_per_class.values()), len(self.samples_per_class)
        if pool > 100_000:
            raise ValueError(f"samples_per_class: {pool:,} in all is past the limit of 100,000")
        for name, case in self.cases.items():
            for role, counts in case:
                for count in counts:
                    if count and not classes <= count <= pool:
                        raise ValueError(
                            f"cases.{name}.{role}: {count} must lie between the number of classes "
                            f"({classes}) and the sum of samples_per_class ({pool})"
                        )
        return self
