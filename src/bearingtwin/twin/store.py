"""The twins in the user's cache: one for each bearing and range of speed, built on first use."""

import sys
from functools import cache
from pathlib import Path
from typing import NamedTuple

from bearingtwin.bearings import Bearing
from bearingtwin.code_hashes import code_hash
from bearingtwin.errors import BearingtwinError
from bearingtwin.seeding import digest
from bearingtwin.simulation.cache import built_once, cache_root
from bearingtwin.simulation.library import source_digest
from bearingtwin.twin.classifier import Classifier
from bearingtwin.twin.families import similar_bearing

PRODUCT = "classifier.npz"


class TwinError(BearingtwinError):
    """The twin cannot be built, which is no fault of the recording."""


class SpeedRange(NamedTuple):
    rpm: tuple[float, float]
    sample_rate_hz: float  # of its simulations


# The evidence is in orders, so one twin serves a wide range. A speed beyond them takes the nearest.
SPEED_RANGES = (
    SpeedRange((300, 780), 6000),
    SpeedRange((780, 2200), 12_000),
    SpeedRange((2200, 6000), 24_000),
)


def twin_for(bearing: Bearing, rpm: float, omc: str | None = None, progress: bool = False) -> Classifier:
    """`progress` shows a bar on standard error while a twin is built."""
    speeds = next((each for each in SPEED_RANGES if rpm < each.rpm[1]), SPEED_RANGES[-1])
    similar = similar_bearing(bearing)

    def build(folder: Path) -> None:
        from tqdm import tqdm

        from bearingtwin.twin.building import build_classifier

        title = "Building this bearing's twin for {:g}-{:g} r/min, once".format(*speeds.rpm)
        layout = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}"
        seconds = 0.2 if sys.stderr.isatty() else 10
        with tqdm(
            total=1.001, desc=title, bar_format=layout, mininterval=seconds, disable=not progress
        ) as bar:
            build_classifier(similar, *speeds, omc, bar.update).save(folder / PRODUCT)

    folder = cache_root() / "twins" / digest(similar.model_dump(), speeds, omc, _code())
    try:
        return Classifier.load(built_once(folder, build, PRODUCT) / PRODUCT)
    except BearingtwinError as error:
        raise TwinError(str(error)) from None


@cache
def _code() -> str:
    return digest(code_hash("bearingtwin.twin.building"), source_digest())
