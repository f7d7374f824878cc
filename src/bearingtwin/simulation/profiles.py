"""Commands for speed and load: a number, a step or a ramp."""

from functools import cache
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, TypeAdapter

from bearingtwin.schema import Settings


class Profile(Settings):
    """A change from `start` to `end` that begins `at_s` into the recording. With no `over_s` it is a step."""

    start: float
    end: float
    at_s: float = Field(default=0.0, ge=0, le=300)
    over_s: float = Field(default=0.0, ge=0, le=3000)


def within(low: float, high: float) -> BeforeValidator:
    """Accept a number or a profile that stays within bounds, and word errors for the one that was meant."""

    @cache
    def number() -> TypeAdapter[float]:
        return TypeAdapter(Annotated[float, Field(allow_inf_nan=False)])

    def validate(given: Any) -> float | Profile:
        is_profile = isinstance(given, dict | Profile)
        command = Profile.model_validate(given) if is_profile else number().validate_python(given)
        for value in extremes(command):
            if not low <= value <= high:
                raise ValueError(f"must be from {low:.10g} to {high:.10g}, not {value:.10g}")
        return command

    return BeforeValidator(validate)


def extremes(command: float | Profile) -> tuple[float, float]:
    """Return the first and the last value of a command. All others lie between them."""
    return (command.start, command.end) if isinstance(command, Profile) else (command, command)


def nominal(command: float | Profile, seconds: float) -> float:
    """Return the mean of a command over a recording of so many `seconds`."""
    if not isinstance(command, Profile):
        return command
    since_s = max(0.0, seconds - command.at_s)
    changing_s = min(since_s, command.over_s)
    area_s = since_s - changing_s + (changing_s**2 / (2 * command.over_s) if changing_s else 0)
    return command.start + (command.end - command.start) * area_s / seconds
