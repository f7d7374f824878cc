"""The named targets, and what is said when they are built."""

from collections.abc import Iterable
from pathlib import Path

STUDIES = ("cross_rig", "sim_to_real")
DEFAULT = "demo"
# The scale at which each target runs each study.
TARGETS = {
    "demo": dict.fromkeys(STUDIES, "demo"),
    "quick": dict.fromkeys(STUDIES, "quick"),
    "cross_rig": {"cross_rig": "full"},
    "sim_to_real": {"sim_to_real": "full"},
    "paper": dict.fromkeys(STUDIES, "full"),
}


def built_by(targets: Iterable[str]) -> list[tuple[str, str]]:
    """Each study and scale that `targets` name, the largest scale last."""
    asked = set(targets) or {DEFAULT}
    return list(dict.fromkeys(pair for name in TARGETS if name in asked for pair in TARGETS[name].items()))


def closing_words(targets: Iterable[str], directory: Path) -> str:
    """Each study's summary, and where its files are."""
    targets = list(targets)
    parts = []
    for study, scale in built_by(targets):
        folder = directory / "results" / study / scale
        if (summary := folder / "summary.md").is_file():
            parts.append(f"{summary.read_text(encoding='utf-8')}\nTables, plots and weights: {folder}")
    if "validate" in targets:
        parts.append(
            f"Simulated and measured signals side by side: {directory / 'results/validation/figure5.png'}"
        )
    return "\n\n".join(parts)
