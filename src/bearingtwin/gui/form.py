"""From the page's fields to settings. A field's name is the setting's dotted name, and starts its errors."""

import re
from collections.abc import Mapping
from typing import Any

import yaml
from pydantic import Field

from bearingtwin.errors import BearingtwinError
from bearingtwin.recordings import STATES
from bearingtwin.schema import Settings
from bearingtwin.simulation.parameters import Defect, Simulation

MAX_SECONDS = 20
MAX_RATE_HZ = 102_400
MAX_DEFECTS = 4

_PLAIN = ("rpm", "load_n", "seconds", "sample_rate_hz", "seed")
_DIMENSIONS = ("balls", "ball_diameter_mm", "pitch_diameter_mm", "contact_angle_deg")


class _Limits(Settings):
    """Tighter than the command line's, so that the page answers within a minute."""

    rpm: float
    load_n: float
    seconds: float = Field(le=MAX_SECONDS)
    sample_rate_hz: float = Field(le=MAX_RATE_HZ)
    seed: int


class Upload(Settings):
    """How to read an uploaded recording."""

    rate: float | None = Field(default=None, gt=0)
    channel: str | None = None


def simulation_of(form: Mapping[str, str]) -> Simulation:
    settings = _Limits.checked(_numbers(form, "", _PLAIN)).model_dump()
    settings["bearing"] = form.get("catalogue") or _numbers(form, "bearing.", _DIMENSIONS)
    settings["dynamics"] = _numbers(form, "dynamics.", ("resonance_hz", "damping_ratio"))
    settings["bench"] = {} if form.get("bench") else None
    settings["defects"] = [
        {
            **_numbers(form, f"defects.{index}.", ("width_mm", "position_deg")),
            "location": form[f"defects.{index}.location"],
            "shape": form.get(f"defects.{index}.shape", Defect().shape),
        }
        for index in range(MAX_DEFECTS)
        if f"defects.{index}.location" in form
    ]
    return Simulation.checked(settings)


def upload_of(form: Mapping[str, str]) -> Upload:
    return Upload.checked(
        {**_numbers(form, "", ("rate",)), "channel": form.get("channel", "").strip() or None}
    )


def sweep_config(simulation: Simulation) -> str:
    """A config whose sweep has this simulation as its base, to widen."""
    base = simulation.model_dump(mode="json", exclude_defaults=True) | {
        "bearing": simulation.bearing.model_dump()
    }
    sweep = {"base": base, "grid": {"rpm": [simulation.rpm], "load_n": [simulation.load_n]}}
    if len(simulation.defects) <= 1:
        sweep["faults"] = list(STATES)
    heading = "# Add values to the grid, and name `my_bench` as a rig in a study. See docs/simulator.md.\n"
    return heading + yaml.safe_dump({"version": 1, "simulated_rigs": {"my_bench": sweep}}, sort_keys=False)


def _numbers(form: Mapping[str, str], prefix: str, names: tuple[str, ...]) -> dict[str, Any]:
    """The fields that are filled in, with a decimal comma read as a point."""
    given = {name: text for name in names if (text := form.get(prefix + name, "").strip())}
    for name, text in given.items():
        if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
            readings = " or ".join(text.replace(",", mark) for mark in ("", "."))
            raise BearingtwinError(f"{prefix}{name}: {text} could be {readings}; write one of these")
    return {name: text.replace(",", ".") for name, text in given.items()}
