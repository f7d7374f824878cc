"""The public data sets. Each has a table of its files in catalogues/."""

import csv
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from bearingtwin.bearings import Bearing
from bearingtwin.recordings import Recording


@dataclass(frozen=True)
class DataSet:
    credit: str
    url: str  # a template over the catalogue's columns
    bearing: Bearing
    caveat: str | None = None  # must stand beside any result that uses the bearing's geometry


_GITHUB = "https://raw.githubusercontent.com"
DATA_SETS = {
    "cwru": DataSet(
        "Case Western Reserve University Bearing Data Center",
        "https://engineering.case.edu/sites/default/files/{file}",
        Bearing.checked("6205"),
    ),
    "uestc": DataSet(
        "Liu et al., doi 10.1109/JSEN.2025.3635217",
        f"{_GITHUB}/ChangLiu2024/UESTC-Bearing-Dataset/782c6ddddcd63e0ef97019dbfeec9887e36bca1e"
        "/Data/{series}/{file}",
        # Only the ratio of the diameters is known, and only it sets the fault orders.
        Bearing(balls=8, ball_diameter_mm=7.935, pitch_diameter_mm=34.5),
        caveat="UESTC's bearing geometry is not published. It was fitted to labelled recordings.",
    ),
    "hit": DataSet(
        "Wang et al., doi 10.1088/1361-6501/ac7941",
        f"{_GITHUB}/hitwzc/Bearing-datasets/12e46cd1b4a40f396c2bd6e245be5bafe18b1989"
        "/SpectraQuest%20MFS%20dataset/{file}",
        Bearing.checked("6205"),
    ),
}


@dataclass(frozen=True)
class PublicFile:
    rig: str
    file: str
    url: str
    sha256: str
    sample_rate_hz: float
    variable: str | None  # may hold a wildcard; None where the file has one vector
    samples: int | None  # use only this many, from the start


@cache
def catalogue(rig: str) -> dict[Recording, PublicFile]:
    """The recordings of a public data set, and the file of each."""
    data_set = DATA_SETS[rig]
    with (Path(__file__).parent / "catalogues" / f"{rig}.csv").open(newline="") as file:
        rows = [{column: text for column, text in row.items() if text} for row in csv.DictReader(file)]
    return {
        Recording(
            rig=rig,
            name=Path(row["file"]).stem,
            label=row["label"],
            rpm=float(row["rpm"]),
            bearing=data_set.bearing,
            fault_size=row.get("fault_size"),
            load=float(row["load"]) if "load" in row else None,
            clock_position=int(row["clock_position"]) if "clock_position" in row else None,
            series=row.get("series"),
        ): PublicFile(
            rig=rig,
            file=row["file"],
            url=data_set.url.format(**row),
            sha256=row["sha256"],
            sample_rate_hz=float(row["sample_rate_hz"]),
            variable=row.get("variable"),
            samples=int(row["samples"]) if "samples" in row else None,
        )
        for row in rows
    }
