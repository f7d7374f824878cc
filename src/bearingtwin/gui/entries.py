"""Reads what was typed into a form, and gathers every problem under the field that it is about."""

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from bearingtwin.bearings import Bearing
from bearingtwin.errors import BearingtwinError
from bearingtwin.gui.fields import field_of, in_labels

Model = TypeVar("Model", bound=BaseModel)

EMPTY = "Enter a value."
_DIMENSIONS = ("balls", "ball_diameter_mm", "pitch_diameter_mm", "contact_angle_deg")
_LARGEST_USUAL_BALL = 0.4  # of the pitch diameter
# For each kind of fault that pydantic names.
_SENTENCES = {
    "missing": EMPTY,
    "float_parsing": "Enter a number.",
    "finite_number": "Enter a number.",
    "int_parsing": "Enter a whole number.",
    "greater_than": "This must be more than {gt:.10g}.",
    "greater_than_equal": "This must be at least {ge:.10g}.",
    "less_than": "This must be less than {lt:.10g}.",
    "less_than_equal": "This must be at most {le:.10g}.",
    "multiple_of": "This must be a multiple of {multiple_of}.",
}


class RefusedError(BearingtwinError):
    """Carries a sentence for each field at fault. The name "" stands for the form as a whole."""

    def __init__(self, problems: dict[str, str]) -> None:
        super().__init__(" ".join(problems.values()))
        self.problems = problems


def setting_problem(message: str, field: str = "") -> dict[str, str]:
    """Return a message of the simulator in the form's words, under its field.

    Such a message starts with a setting's dotted name if it is about one. Otherwise it is about `field`.
    """
    name, _, rest = message.partition(": ")
    if field_of(name) or name == "defects":
        field, message = name, rest
    message = re.sub("^must ", "this must ", in_labels(message, field))
    return {field: _ended(message[:1].upper() + message[1:])}


def _ended(sentence: str) -> str:
    return sentence if sentence.endswith((".", "?")) else f"{sentence}."


class Entries:
    """A form's texts. A reader returns None where a field is at fault, so that the others are still read."""

    def __init__(self, typed: Mapping[str, str]) -> None:
        self.typed = {name: text.strip() for name, text in typed.items()}
        self.problems: dict[str, str] = {}

    def refuse(self, field: str, problem: str) -> None:
        """Note a problem, unless the field has one already."""
        self.problems.setdefault(field, _ended(problem))

    def settle(self) -> None:
        """Raise `RefusedError` if there is any problem."""
        if self.problems:
            raise RefusedError(self.problems)

    def text(self, field: str, if_empty: str = "") -> str | None:
        """Return a field's text. With `if_empty`, it is required, and that is the request for it."""
        if not self.typed.get(field) and if_empty:
            self.refuse(field, if_empty)
        return self.typed.get(field) or None

    def number(self, field: str, if_empty: str = "") -> str | None:
        """Return a number's text as Python writes it: with a decimal point, and its thousands together."""
        if (text := self.text(field, if_empty)) is None:
            return None
        if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
            readings = " or ".join(text.replace(",", mark) for mark in ("", "."))
            self.refuse(field, f"{text} could be {readings}; write one of these")
            return None
        return re.sub(r"(?<=\d)\s(?=\d{3}\b)", "", text).replace(",", ".").replace("−", "-")

    def checked(self, model: type[Model], given: Mapping[str, Any], field: str = "") -> Model | None:
        """Validate settings that are named as their fields are, or else that all come from one `field`."""
        try:
            return model.model_validate(given)
        except ValidationError as error:
            for fault in error.errors():
                self._note(fault, field)
        return None

    def bearing(self) -> Bearing | None:
        """Return the bearing of the fields `bearing.balls` and so on."""
        given = {name: self.number(f"bearing.{name}", EMPTY) for name in _DIMENSIONS}
        try:
            return Bearing.model_validate(given)
        except ValidationError as error:
            for fault in error.errors():
                if fault["loc"]:
                    self._note(fault, f"bearing.{fault['loc'][0]}")
                else:
                    self._misfit(*(float(given[name] or 0) for name in _DIMENSIONS[:3]))
        return None

    @contextmanager
    def about(self, field: str) -> Iterator[None]:
        """Take an error in this block to be about `field`. Its text may quote the user's, and is kept."""
        try:
            yield
        except BearingtwinError as error:
            self.refuse(field, re.sub(r"^(the|cannot|give) ", lambda word: word[0].capitalize(), str(error)))

    def _note(self, fault: Any, field: str) -> None:
        field = field or ".".join(map(str, fault["loc"]))
        if fault["type"] == "value_error":
            self.refuse(*setting_problem(str(fault["ctx"]["error"]), field).popitem())
        elif sentence := _SENTENCES.get(fault["type"]):
            self.refuse(field, sentence.format_map(fault.get("ctx", {})))
        else:
            self.refuse(field, fault["msg"])

    def _misfit(self, balls: float, ball_mm: float, pitch_mm: float) -> None:
        """Balls that do not fit are too large if no usual bearing has such, and else too many."""
        circle = f"on a pitch diameter of {pitch_mm:g} mm"
        if ball_mm > _LARGEST_USUAL_BALL * pitch_mm:
            largest_mm = math.floor(100 * pitch_mm * math.sin(math.pi / balls)) / 100
            self.refuse(
                "bearing.ball_diameter_mm", f"At most {largest_mm:g} mm, for {balls:g} balls to fit {circle}"
            )
        else:
            most = math.floor(math.pi / math.asin(ball_mm / pitch_mm))
            self.refuse("bearing.balls", f"At most {most} balls of {ball_mm:g} mm fit {circle}")
