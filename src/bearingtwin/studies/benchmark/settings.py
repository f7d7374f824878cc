"""The `benchmark` section of the config."""

from typing import Annotated, Any

from pydantic import Field, model_validator

from bearingtwin.overlay import overlay
from bearingtwin.schema import Settings, unknown
from bearingtwin.studies.cross_rig.settings import CrossRig

GRIDS = ["standard", "full"]
_OWN_KEYS = ("grid", "base", "suites", "full")


class Benchmark(Settings):
    """A suite has the settings of `cross_rig`: those of `base`, under its own, under the section's."""

    suites: dict[Annotated[str, Field(pattern=r"^\w+$")], CrossRig] = Field(min_length=1)

    @model_validator(mode="before")
    @classmethod
    def _layered(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        for key in given:
            if key not in (known := [*_OWN_KEYS, *CrossRig.model_fields, "sweep", "variants"]):
                raise ValueError(unknown("setting", key, known))
        if (grid := given.get("grid", GRIDS[0])) not in GRIDS:
            raise ValueError(unknown("grid", grid, GRIDS))
        base, suites, full = (_section(given, key) for key in _OWN_KEYS[1:])
        full = full if grid == "full" else {}
        for_all = {key: value for key, value in given.items() if key not in _OWN_KEYS}
        layered = {}
        for name in (name for name in suites if suites[name] is not None):
            settings = overlay(overlay(base, _section(full, "base")), _section(suites, name))
            layered[name] = overlay(overlay(settings, _section(_section(full, "suites"), name)), for_all)
        return {"suites": layered}


def _section(given: dict[str, Any], key: str) -> dict[str, Any]:
    if not isinstance(section := given.get(key) or {}, dict):
        raise ValueError(f"{key} must hold settings as `name: value` lines")
    return section
