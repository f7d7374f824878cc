"""The config: complete defaults, with the user's files laid over them, checked before any job starts."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import Field

from bearingtwin.errors import BearingtwinError
from bearingtwin.files import WORKFLOW
from bearingtwin.monitoring.settings import Archive
from bearingtwin.overlay import overlay
from bearingtwin.plots.settings import Plots
from bearingtwin.schema import Settings
from bearingtwin.simulation.sweep import Sweep
from bearingtwin.studies.benchmark.settings import Benchmark
from bearingtwin.studies.cross_rig.settings import CrossRig
from bearingtwin.studies.sim_to_real.settings import SimToReal
from bearingtwin.studies.tune.settings import Tune
from bearingtwin.studies.twin.settings import Twin
from bearingtwin.studies.validation.settings import Validation
from bearingtwin.training.plugins import IN_A_FILE
from bearingtwin.training.settings import Device
from bearingtwin.twin.detector.settings import DetectorSettings

DEFAULTS = WORKFLOW / "config.yaml"
PRESETS = ("demo", "quick")
MAX_BYTES = 1_000_000
# These go to the user's own code as they are.
KEYWORDS = ("network_settings", "method_settings")


class Studies(Settings):
    cross_rig: CrossRig
    sim_to_real: SimToReal


class Schema(Studies):
    """The whole of config.yaml."""

    version: Literal[1]
    complete: bool = False  # of one file: its sections replace the earlier ones, and do not merge with them
    omc: str | None = None
    device: Device
    simulated_rigs: dict[Annotated[str, Field(pattern=r"^[\w-]+$")], Sweep]
    recordings: Path | None = None
    rig_twin: Sweep
    benchmark: Benchmark
    twin: Twin
    tune: Tune
    detector: DetectorSettings
    trend: Archive
    validation: Validation
    plots: Plots
    demo: dict[str, Any]
    quick: dict[str, Any]


@dataclass(frozen=True)
class Config:
    settings: Schema
    scales: Mapping[str, Studies]  # `full`, and each preset laid over it
    misfits: Mapping[str, str]  # why a preset does not go with the user's settings; a fault only if it is run
    given: Mapping[str, Mapping[str, Any]]  # for each scale, the merged settings as they were written
    folders: Sequence[Path]  # of the user's files, and the current one


def load_config(files: Sequence[Path] = (), overrides: Mapping[str, Any] | None = None) -> Config:
    """Later files win over earlier ones, and `overrides` over all."""
    defaults = _read(DEFAULTS)
    layers = {path: _anchored(_read(path), path.parent) for path in files if path.resolve() != DEFAULTS}
    given = [*layers.values(), overrides or {}]
    merged = reduce(_laid_over, given, defaults)
    for path, layer in reversed(layers.items()):  # the sheet's path starts at the file that names it
        if isinstance(sheet := layer.get("recordings"), str) and sheet == merged.get("recordings"):
            merged["recordings"] = path.parent / sheet.replace("\\", "/")
    origin = ", ".join(map(str, files)) or "config"
    settings = Schema.checked(merged, origin)
    full = {study: merged[study] for study in Studies.model_fields}
    scales: dict[str, Studies] = {"full": settings}
    misfits, written = {}, {"full": merged}
    for name in PRESETS:
        # Each layer's preset lies over the studies in turn, so that a null in it removes from them too.
        preset = full
        for layer in (layer for layer in (defaults, *given) if name in layer):
            preset = overlay(full if layer.get("complete") else preset, layer[name])
        written[name] = merged | preset
        try:
            scales[name] = Studies.checked(preset, f"{origin}: {name}")
        except BearingtwinError as error:
            if any(name in layer for layer in given):
                raise
            misfits[name] = str(error)
    return Config(
        settings, scales, misfits, written, [*(each.parent.resolve() for each in layers), Path.cwd()]
    )


def with_class_files(given: Any, renamed: Callable[[str], str]) -> Any:
    """Return settings in which the file of each `FILE.py:Class` is `renamed`."""
    if isinstance(given, dict):
        return {
            key: each if key in KEYWORDS else with_class_files(each, renamed) for key, each in given.items()
        }
    if isinstance(given, list):
        return [with_class_files(each, renamed) for each in given]
    if isinstance(given, str) and IN_A_FILE.fullmatch(given):
        file, _, name = given.rpartition(":")
        return f"{renamed(file)}:{name}"
    return given


def _anchored(given: dict[str, Any], folder: Path) -> Any:
    """An archive, and a network's or a method's file, is named from the folder of its config."""

    def anchor(name: Any) -> Any:
        if isinstance(name, list):
            return [*map(anchor, name)]
        return str(folder / name.replace("\\", "/")) if isinstance(name, str) else name

    if isinstance(archive := given.get("trend"), dict):
        places = {key: anchor(archive[key]) for key in ("sheet", "folders") if key in archive}
        given = given | {"trend": archive | places}
    return with_class_files(given, anchor)


def _laid_over(under: dict[str, Any], layer: Mapping[str, Any]) -> dict[str, Any]:
    """A `complete` layer replaces each section and each simulated rig that it has."""
    if not layer.get("complete"):
        return overlay(under, layer)
    rigs = layer.get("simulated_rigs", {})
    return {
        **under,
        **layer,
        "simulated_rigs": under["simulated_rigs"] | rigs if isinstance(rigs, dict) else rigs,
    }


class _Loader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        """YAML would keep the last of two equal keys and drop the first without a word."""
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                raise yaml.MarkedYAMLError(problem=f"{key.value} is set twice", problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


class Dumper(yaml.SafeDumper):
    """Writes settings so that they are read back as they were."""

    def ignore_aliases(self, data: Any) -> bool:
        return True


# YAML 1.1 takes 1e-3 for a word, which a setting of the user's own code would then be.
for _side in (_Loader, Dumper):
    _side.add_implicit_resolver(
        "tag:yaml.org,2002:float", re.compile(r"[-+]?\d+(\.\d*)?[eE][-+]?\d{1,2}$"), "-+0123456789"
    )


def _read(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise BearingtwinError(f"{path} is larger than the limit of {MAX_BYTES:,} bytes for a config")
        contents = yaml.load(path.read_bytes(), _Loader) or {}
    except OSError as error:
        raise BearingtwinError(f"cannot read {path}: {error.strerror}") from None
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise BearingtwinError(f"{path}{line}: {error.problem}") from None
    except yaml.YAMLError:
        raise BearingtwinError(f"{path} is not UTF-8 text; save it as UTF-8") from None
    if not isinstance(contents, dict):
        raise BearingtwinError(f"{path} must hold settings as `name: value` lines")
    return contents
