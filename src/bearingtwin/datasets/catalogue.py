"""The public data sets. Each has a recordings sheet in catalogues/, with further columns of its own."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from bearingtwin.data.channels import list_channels
from bearingtwin.data.own_rigs import recording_of
from bearingtwin.data.sheet import read_sheet
from bearingtwin.recordings import Recording


@dataclass(frozen=True)
class DataSet:
    """A public data set: whom to credit, its terms of use, and where its files are."""

    credit: str
    terms: str
    url: str  # a template over a row's `file` and `series`
    caveat: str | None = None  # must stand beside any result that uses the bearing's geometry


_GITHUB = "https://raw.githubusercontent.com"
DATA_SETS = {
    # The 0.028 in faults are in NTN bearings, whose geometry is not published. Their rows name no bearing.
    "cwru": DataSet(
        "Case Western Reserve University Bearing Data Center",
        "none are stated",
        "https://engineering.case.edu/sites/default/files/{file}",
    ),
    "uestc": DataSet(
        "Liu et al., doi 10.1109/JSEN.2025.3635217",
        "for research, with citation",
        f"{_GITHUB}/ChangLiu2024/UESTC-Bearing-Dataset/782c6ddddcd63e0ef97019dbfeec9887e36bca1e"
        "/Data/{series}/{file}",
        # Only the ratio of the diameters is known, and only it sets the fault orders.
        caveat="UESTC's bearing geometry is not published. It was fitted to labelled recordings.",
    ),
    "hit": DataSet(
        "Wang et al., doi 10.1088/1361-6501/ac7941",
        "free to use for fault classification",
        f"{_GITHUB}/hitwzc/Bearing-datasets/12e46cd1b4a40f396c2bd6e245be5bafe18b1989"
        "/SpectraQuest%20MFS%20dataset/{file}",
    ),
}


@dataclass(frozen=True)
class PublicFile:
    """One file of a public data set: where to get it, its checksum, and how to read it."""

    rig: str
    file: str
    url: str
    sha256: str
    sample_rate_hz: float | None
    variable: str | None  # a part of its name will do; None where the file has one vector
    samples: int | None  # use only this many, from the start


@cache
def catalogue(rig: str) -> dict[Recording, PublicFile]:
    """Return the recordings of a public data set, and the file of each."""
    found = {}
    for row in read_sheet(Path(__file__).parent / "catalogues" / f"{rig}.csv"):
        own = row.attributes
        hour, samples = (int(own[name]) if name in own else None for name in ("clock_position", "samples"))
        recording = recording_of(row, rig, Path(row.file).stem)
        url = DATA_SETS[rig].url.format(file=row.file, series=row.series)
        found[replace(recording, clock_position=hour, raw=own["sha256"], attributes={})] = PublicFile(
            rig, row.file, url, own["sha256"], row.sample_rate_hz, row.channel, samples
        )
    return found


def public_file_at(path: Path, sha256: str) -> PublicFile | None:
    """Return the public file that a user's is. A re-saved copy is known by its name and its variable's."""
    for public in (each for rig in DATA_SETS for each in catalogue(rig).values()):
        same_name = path.name == public.file and public.variable
        if sha256 == public.sha256 or (
            same_name and public.variable in [c.name for c in list_channels(path)]
        ):
            return public
    return None
