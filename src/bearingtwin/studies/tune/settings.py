"""The `tune` section of the config."""

from typing import Literal, Self

from pydantic import Field, PositiveInt, model_validator

from bearingtwin.schema import Settings, unknown
from bearingtwin.training.settings import LeNetShape, Training

TUNABLE = ("learning_rate", "batch_size", *LeNetShape.model_fields)


class Tune(Settings):
    particles: int = Field(ge=3, le=200)
    generations: int = Field(ge=1, le=200)
    seed: int = Field(ge=0)
    samples: dict[Literal["real", "simulated"], PositiveInt] = Field(min_length=1)
    validation_share: float = Field(gt=0, lt=1)
    ranges: dict[str, tuple[float, float]] = Field(min_length=1)

    @model_validator(mode="after")
    def _ranges_are_searchable(self) -> Self:
        for name, (low, high) in self.ranges.items():
            if name not in TUNABLE:
                raise ValueError(f"ranges: {unknown('hyperparameter', name, list(TUNABLE))}")
            if not 0 < low < high:
                raise ValueError(f"ranges.{name}: give two limits above zero, the lower one first")
        return self


class Hyperparameters(Settings):
    """The part of the `sim_to_real` section that is searched."""

    training: Training
    lenet: LeNetShape

    def flat(self) -> dict[str, float]:
        return self.training.model_dump() | self.lenet.model_dump()

    def replaced(self, values: dict[str, float]) -> Self:
        """Whole-number settings are rounded, and the others kept to three figures."""
        groups = self.model_dump()
        for group in groups.values():
            for name in group.keys() & values.keys():
                group[name] = (
                    round(values[name]) if isinstance(group[name], int) else float(f"{values[name]:.3g}")
                )
        return self.checked(groups, "tune.ranges")
