"""The named targets, and what is said when they are built."""

from collections.abc import Iterable
from pathlib import Path

PAPERS = ("cross_rig", "sim_to_real")
DEFAULT = "demo"
# The scale at which each target runs each study.
TARGETS = {
    "demo": dict.fromkeys(PAPERS, "demo"),
    "quick": dict.fromkeys(PAPERS, "quick"),
    "cross_rig": {"cross_rig": "full"},
    "sim_to_real": {"sim_to_real": "full"},
    "paper": dict.fromkeys(PAPERS, "full"),
    "twin": {"twin": "full"},
    "benchmark": {"benchmark": "full"},
}
# Those that run no study, and their folders under results/.
OTHER_TARGETS = {
    "validate": "validation",
    "tune": "tune",
    "detector": "detector",
    "diagnosis": "diagnosis",
    "trend": "trend",
}


def built_by(targets: Iterable[str]) -> list[tuple[str, str]]:
    """Each study and scale that `targets` name, the largest scale last."""
    asked = set(targets) or {DEFAULT}
    return list(dict.fromkeys(pair for name in TARGETS if name in asked for pair in TARGETS[name].items()))


def closing_words(targets: Iterable[str], directory: Path) -> str:
    """Each target's summary, and where its files are."""
    asked = list(targets) or [DEFAULT]
    folders = [f"{study}/{scale}" for study, scale in built_by(asked)]
    folders += [folder for target, folder in OTHER_TARGETS.items() if target in asked]
    parts = []
    for folder in (directory / "results" / name for name in folders):
        if (summary := folder / "summary.md").is_file():
            parts.append(summary.read_text(encoding="utf-8").strip())
        parts.append(f"The files are in {folder}")
    reports = [directory / "results" / f"{name}.html" for name in asked if name in TARGETS | OTHER_TARGETS]
    return "\n\n".join([*parts, *(f"The report is {path}" for path in reports)])
