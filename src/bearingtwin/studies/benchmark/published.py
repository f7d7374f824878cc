"""What others publish for the suites' tasks."""

from typing import NamedTuple


class Published(NamedTuple):
    rigs: tuple[str, str]  # the source's and the target's, without which the figures say nothing of a suite
    note: str
    percent: dict[str, dict[str, float]]  # the accuracy, by input and method


_UDTL = ("source_only", "adabn", "dan", "jmmd", "coral", "dann", "cdan")
PUBLISHED = {
    "cwru_loads": Published(
        ("cwru", "cwru"),
        "Published: Zhao et al. (UDTL, doi 10.1109/TIM.2021.3116309), the last of 300 epochs of their CNN. "
        "Their MK-MMD stands beside dan. They split windows at random and leave the healthy files at 48 kHz.",
        {
            "time": dict(zip(_UDTL, (93.3, 93.5, 97.5, 99.6, 95.1, 99.7, 99.3), strict=True)),
            "spectrum": dict(zip(_UDTL, (80.7, 81.2, 92.8, 93.7, 94.3, 93.7, 91.1), strict=True)),
        },
    ),
    "cross_rig": Published(
        ("cwru", "uestc"),
        "Published: Liao et al. (doi 10.1186/s10033-021-00566-3), with their own CNN and a private target "
        "rig, for which UESTC stands in here.",
        {"time": {"iwc": 91.24, "ddatn": 98.43}},
    ),
}
