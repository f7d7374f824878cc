"""Which public rigs had a part in designing a study's method or its default settings.

The manual's page of each study has the details, under "Which data shaped it".
"""

from collections.abc import Iterable
from typing import NamedTuple

SHAPED, NOT_BLIND = "not held out", "not blind"


class Caveat(NamedTuple):
    """Why a score on some rig may be higher than it would be on a new one."""

    verdict: str
    reason: str


_KNOWN = "UESTC's recordings and their quirks were known when the default settings were chosen."
_DETECTOR = Caveat(SHAPED, "These rigs were in view when the detector's simulations and rules were designed.")
_CAVEATS = {
    "cross_rig": {
        "cwru": Caveat(SHAPED, "The default settings were chosen on these CWRU bearings, at 0 hp."),
        "hit": Caveat(SHAPED, "The default settings were chosen on HIT's recordings."),
        "uestc": Caveat(NOT_BLIND, _KNOWN),
    },
    "benchmark": {
        "hit": Caveat(SHAPED, "The default settings were chosen on HIT's recordings."),
        "uestc": Caveat(NOT_BLIND, _KNOWN),
    },
    "sim_to_real": {
        "cwru": Caveat(SHAPED, "CWRU's twin and the calibration were chosen on these bearings, at 0 hp."),
        "hit": Caveat(SHAPED, "The calibration was chosen partly on HIT's recordings."),
    },
    "twin": {
        "cwru": Caveat(
            SHAPED,
            "Labelled recordings of these CWRU bearings at 0 hp set what the simulations cover, and all "
            "loads were in view when the simulated noise was chosen.",
        ),
        "hit": Caveat(SHAPED, "HIT's labelled recordings set what the simulations cover."),
        "uestc": Caveat(SHAPED, "The length of the training and its noise were chosen on UESTC's windows."),
    },
    "validate": {"cwru": Caveat(SHAPED, "CWRU's twin was chosen on CWRU's recordings at 0 hp.")},
    "diagnosis": dict.fromkeys(("cwru", "hit", "uestc", "ims", "mfpt", "paderborn"), _DETECTOR),
}
_CAVEATS["tune"] = _CAVEATS["sim_to_real"]
_ALL_HEALTHY = Caveat(
    SHAPED, "The adaptation was changed after it failed on UESTC with an all-healthy target."
)


def caveats(study: str, rigs: Iterable[str], all_healthy: bool = False) -> list[Caveat]:
    """Return what must be said of a study's or a target's scores on `rigs`, the gravest first.

    `all_healthy` says that the twin study adapted to healthy windows alone.
    """
    tested = set(rigs)
    found = [caveat for rig, caveat in _CAVEATS.get(study, {}).items() if rig in tested]
    if all_healthy and "uestc" in tested:
        found.append(_ALL_HEALTHY)
    return sorted(dict.fromkeys(found), key=lambda each: each.verdict != SHAPED)
