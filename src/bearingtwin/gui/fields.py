"""The test bench's fields: one for each setting of a simulation, with the words of `labels.yaml`."""

import re
from collections.abc import Iterator
from importlib.resources import files
from typing import Any, Literal, NamedTuple, get_args, get_origin

import yaml
from pydantic import BaseModel

from bearingtwin.simulation.library import shapes
from bearingtwin.simulation.parameters import Simulation

_WORDS = yaml.safe_load((files("bearingtwin.gui") / "labels.yaml").read_text(encoding="utf-8"))
CHOICES: dict[str, str] = _WORDS["choices"]


class Field(NamedTuple):
    """One setting. In its dotted name, # stands for the place in a list, as in `defects.#.width_mm`."""

    name: str
    label: str
    default: str
    optional: bool  # whether it may be left empty, for none
    choices: dict[str, str]  # the words for each value; empty for a number


def field_of(name: str) -> Field | None:
    """Return the field with a name such as `defects.0.width_mm`, if there is one."""
    return FIELDS.get(re.sub(r"\.\d{1,2}\.", ".#.", name))


def fields_in(group: str) -> list[Field]:
    """Return the fields that lie directly in a group of settings."""
    return [field for name, field in FIELDS.items() if name.rpartition(".")[0] == group]


def in_labels(message: str, beside: str = "") -> str:
    """Put the form's labels in place of the settings' names in a message about the field `beside`."""
    groups = ("", f"{beside}.", f"{beside.rpartition('.')[0]}.", "bearing.", "defects.#.")

    def label(found: re.Match[str]) -> str:
        field = next(filter(None, (field_of(group + found[0]) for group in groups)), None)
        return f"“{field.label.partition(' (')[0]}”" if field else found[0]

    message = re.sub(r"\bkind: (\w+)", lambda found: f"the kind “{CHOICES[found[1]]}”", message)
    return re.sub(r"(?<![\w/])(?:[a-z]+(?:[._][a-z\d]+)+|rpm|^bits)(?![\w/])", label, message)


def _fields(model: type[BaseModel], prefix: str) -> Iterator[Field]:
    labels = {
        name: text for base in model.__mro__[::-1] for name, text in _WORDS.get(base.__name__, {}).items()
    }
    for name, setting in model.model_fields.items():
        kinds = [*_kinds(setting.annotation)]
        groups = [kind for kind in kinds if isinstance(kind, type) and issubclass(kind, BaseModel)]
        if float in kinds or not groups:
            default = "" if setting.is_required() or setting.default is None else setting.default
            values = shapes() if name == "shape" else [kind for kind in kinds if isinstance(kind, str)]
            values = ["true", "false"] if bool in kinds else values
            yield Field(
                prefix + name,
                labels[name],
                f"{default:.10g}".replace("e+", "e") if isinstance(default, float) else str(default).lower(),
                setting.default is None,
                {value: CHOICES.get(value, value.replace("_", " ")) for value in values},
            )
        for group in groups:
            yield from _fields(group, f"{prefix}{name}.{'#.' * (get_origin(setting.annotation) is tuple)}")


def _kinds(annotation: Any) -> Iterator[Any]:
    """The types and the literal values that an annotation allows."""
    if get_origin(annotation) is Literal:
        yield from get_args(annotation)
    elif get_args(annotation):
        for part in get_args(annotation):
            yield from _kinds(part)
    else:
        yield annotation


FIELDS = {field.name: field for field in _fields(Simulation, "")}
