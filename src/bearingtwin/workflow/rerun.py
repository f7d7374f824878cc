"""The config and the command that make a result again, on another machine."""

import shlex
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from bearingtwin.reporting.facts import Rerun
from bearingtwin.workflow.config import Config, Dumper, with_class_files

FILE, FOLDER = "rerun.yaml", "rerun"


def rerun(
    config: Config, targets: Sequence[str], scale: str, sections: Iterable[str], rigs: Iterable[str]
) -> Rerun:
    """Write out all that `targets` depend on, so that no default of another installation comes in.

    Args:
        config: that the run was made with.
        targets: names of targets, or files under results/.
        scale: whose preset is laid over the sections already.
        sections: of the config, besides those that every run uses.
        rigs: that the run uses. The sweeps of the simulated ones are written out.
    """
    given, needs = config.given[scale], list[str]()
    settings: dict[str, Any] = {"version": given["version"], "complete": True, "device": given["device"]}
    if sheet := given.get("recordings"):
        needs.append(_portable(config, Path(sheet)))
        settings |= {"recordings": needs[0], "rig_twin": given["rig_twin"]}
    used = set(rigs)
    settings["simulated_rigs"] = {rig: each for rig, each in given["simulated_rigs"].items() if rig in used}
    settings |= portable(config, {name: given[name] for name in sections}, needs)
    if scale != "full":
        settings[scale] = {}
    text = yaml.dump(settings, Dumper=Dumper, sort_keys=False, allow_unicode=True, default_flow_style=None)
    command = shlex.join(["bearingtwin", "run", *targets, "--configfile", FILE, "--directory", FOLDER])
    return Rerun(command, text, tuple(dict.fromkeys(needs)))


def portable(config: Config, settings: Mapping[str, Any], files: list[str]) -> dict[str, Any]:
    """Return `settings` with no folder of this machine in a class's name. Add those files to `files`."""

    def renamed(file: str) -> str:
        files.append(_portable(config, Path(file)))
        return files[-1]

    return dict(with_class_files(dict(settings), renamed))


def _portable(config: Config, path: Path) -> str:
    """The path from a config's folder, or the bare name of a file that lies outside them all."""
    path = path.parent.resolve() / path.name
    within = [path.relative_to(folder) for folder in config.folders if path.is_relative_to(folder)]
    return min(within, key=lambda each: len(each.parts), default=Path(path.name)).as_posix()
