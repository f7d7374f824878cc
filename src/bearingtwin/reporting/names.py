"""The words in which tables, figures and the report name tasks and sets of windows."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from bearingtwin.datasets.catalogue import DATA_SETS
from bearingtwin.studies.sim_to_real.design import ROLES

_CONDITIONS = {
    r"(\d[\d.]*)(in|mm|deg)": r"\1 \2",
    r"load(\d[\d.]*)": r"load \1",
    r"(\d[\d.]*)rpm": r"\1 r/min",
    r"at(\d+)": r"at \1 o'clock",
}
_SAMPLES = {"real": "of the rig", "other": "of {other}", "simulated": "of the twin", "noise": "of noise"}
_DOMAINS = {
    "source": "source, training windows",
    "target": "target, test windows",
    "test": "rig, test samples",
    "real": "rig, training samples",
    "other": "other data set",
    "simulated": "simulated twin",
}


def condition_title(name: str) -> str:
    """Return a name such as `cwru_0.007in_load1` as `CWRU, 0.007 in, load 1`."""
    for pattern, words in _CONDITIONS.items():
        name = re.sub(rf"(?<=[_+]){pattern}(?=[_+]|$)", f"\0{words}", name)
    name = name.replace("_and_\0", " and ").replace("+\0", " + ").replace("_\0", ", ")
    rig, *conditions = name.replace("_tests_", ", tested on ").split(", ")
    return ", ".join([rig_title(rig), *conditions])


def mix_title(facts: Mapping[Any, Any]) -> str:
    """Return what a task of `sim_to_real` trains on, such as `25 of the rig + 150 of the twin`."""
    other = condition_title(facts["other_data_set"])
    counts = {role: facts[f"{role}_samples"] for role in ROLES}
    parts = [f"{count} {_SAMPLES[role].format(other=other)}" for role, count in counts.items() if count]
    return " + ".join(parts) + (", not calibrated" if facts["mixing"] == "direct" else "")


def task_title(facts: Mapping[Any, Any]) -> str:
    """Return a task's name in words, from its columns in runs.parquet."""
    if "data_set" in facts:
        return f"{condition_title(facts['data_set'])}: {mix_title(facts)}"
    return f"{condition_title(facts['source'])} → {condition_title(facts['target'])}"


def domain_title(role: str) -> str:
    """Return what the points of one role in a t-SNE plot are."""
    return _DOMAINS.get(role, spaced(role))


def spaced(name: str) -> str:
    """Return the name of a suite or a setting with spaces between its words."""
    return name.replace("_", " ")


def rig_title(rig: str) -> str:
    """Return a public rig's initials in capitals, and any other name as it is."""
    return rig.upper() if rig in (*DATA_SETS, "ims", "mfpt") else rig


def listed(names: Iterable[str], most: int = 4) -> str:
    """Return `a, b and c`, or `a, b, c and 5 more` where there are more than `most`."""
    if len(words := list(dict.fromkeys(names))) > most:
        words[most - 1 :] = [f"{len(words) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
