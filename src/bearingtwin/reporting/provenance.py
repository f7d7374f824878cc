"""The record of what made a study's results."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from bearingtwin.errors import BearingtwinError
from bearingtwin.files import whole_file
from bearingtwin.reporting.facts import Rerun
from bearingtwin.reporting.origin import origin
from bearingtwin.tables.results import CURVES
from bearingtwin.tables.signals import SIGNAL

VERSION = 1
NAME = "provenance.json"


def write_provenance(
    path: Path,
    settings: Mapping[str, Any],
    code: Mapping[str, str],
    signals: Mapping[str, Path],
    models: Sequence[Path],
    rerun: Rerun,
) -> None:
    """Write the record of one study.

    Versions are those that each job recorded as it ran, so there may be more than one of each. The date and
    the commit are those of this call. No job depends on them, so a new commit alone reruns nothing.
    """
    software, inputs = defaultdict(set), {}
    for recording, signal in signals.items():
        details = SIGNAL.details(signal)
        inputs[recording] = details.get("sha256") or details["file"]
        if "openmodelica" in details:
            software["openmodelica"].add(details["openmodelica"])
    for folder in models:
        details = CURVES.details(folder / "curves.parquet")
        for name, version in (details["software"] | {"device": details["device"]}).items():
            software[name].add(version)
    record = {
        "version": VERSION,
        "made": origin(),
        "rerun": rerun._asdict(),
        "settings": settings,
        "inputs": inputs,
        "code": code,
        "software": {name: ", ".join(sorted(versions)) for name, versions in software.items()},
    }
    with whole_file(path) as partial:
        partial.write_text(json.dumps(record, indent=1) + "\n")


def read_provenance(path: Path) -> dict[str, Any]:
    """Return what `write_provenance` wrote.

    Raises:
        BearingtwinError: if the file is no such record, or a later release wrote it.
    """
    try:
        record = dict(json.loads(path.read_bytes()))
        newer = record["version"] > VERSION
    except (ValueError, TypeError, KeyError):
        raise BearingtwinError(f"{path} is not a bearingtwin provenance record") from None
    if newer:
        raise BearingtwinError(f"{path} was written by a newer bearingtwin; upgrade to read it")
    return record
