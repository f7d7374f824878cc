"""The base of all settings, and the wording of their errors."""

import difflib
from typing import Annotated, Any, Self, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from bearingtwin.errors import BearingtwinError


class Settings(BaseModel):
    """Immutable settings that refuse unknown keys and numbers that are not finite."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        for key in given if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(unknown("setting", key, list(cls.model_fields)))
        return given

    @classmethod
    def checked(cls, given: object, origin: str = "") -> Self:
        """Validate `given`, and report each fault on one line that starts with the setting's dotted name."""
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            # A list whose only entry is at fault is also reported as empty.
            found = [each for each in error.errors() if each["type"] != "too_short"] or error.errors()
            faults = [_describe(fault) for fault in found[:5]]
            lines = [f"{origin}: {fault}" if origin else fault for fault in faults]
            raise BearingtwinError("\n".join(lines)) from None


def unknown(kind: str, name: object, known: list[str]) -> str:
    """Say that `name` is not one of `known`, with the nearest spelling where there is one."""
    near = difflib.get_close_matches(str(name).lower(), known, n=1)
    hint = f"did you mean {near[0]!r}?" if near else f"choose from {', '.join(known)}"
    return f"unknown {kind} {name!r}; {hint}"


def _describe(fault: Any) -> str:
    setting = ".".join(str(part) for part in fault["loc"])
    if fault["type"] == "value_error":
        problem = str(fault["ctx"]["error"])
    elif fault["type"] == "missing":
        problem = "this setting is required"
    else:
        problem = f"{fault['msg']}, not {fault['input']!r:.60}"
    return f"{setting}: {problem}" if setting else problem


def _distinct(values: tuple[Any, ...]) -> tuple[Any, ...]:
    for value in values:
        if values.count(value) > 1:
            raise ValueError(f"{value!r} is listed twice")
    return values


def _listed(given: Any) -> Any:
    return given if isinstance(given, list | tuple) else [given]


T = TypeVar("T")
# One value, or a list of different ones.
Several = Annotated[tuple[T, ...], BeforeValidator(_listed), AfterValidator(_distinct)]
