"""A config whose sweep starts from the test bench's settings, and which runs a study on it as it is."""

import math
from typing import Any

import yaml

from bearingtwin.errors import BearingtwinError
from bearingtwin.gui.bench_form import simulation_of
from bearingtwin.gui.entries import Entries, RefusedError, setting_problem
from bearingtwin.gui.task import Messages, Task
from bearingtwin.recordings import STATES
from bearingtwin.simulation.parameters import Simulation
from bearingtwin.simulation.sweep import Sweep

STUDY_RATE_HZ = 12_000
FEWEST_SAMPLES = 24_000  # at that rate, for the studies to cut their windows from
HEADING = """\
# Run this with: bearingtwin run --configfile sweep.yaml
# It simulates `my_bench`, and runs both studies on it at the demo's size. `my_target` is the same bench with
# another resonance, and stands in for a measured machine: name a rig of your own in its place.
# Add values to the grid to widen the sweep. docs/simulator.md describes sweeps.
"""


def download_sweep(task: Task) -> Messages:
    """Give the config for the form's settings."""
    yield {"piece": sweep_config(simulation_of(Entries(task.typed)))}
    yield {"download": "sweep.yaml"}


def sweep_config(simulation: Simulation) -> str:
    """Return a config that simulates each state of this bearing, and has the default target study them."""
    base: dict[str, Any] = simulation.model_dump(mode="json", exclude_defaults=True) | {
        "bearing": simulation.bearing.model_dump()
    }
    base["defects"] = [
        each.model_dump(include={"location", "width_mm"}) | each.model_dump(exclude_defaults=True)
        for each in simulation.defects
    ]
    rate_hz = min(STUDY_RATE_HZ, round(simulation.sample_rate_hz))
    grid: dict[str, Any] = {
        name: [value] for name, value in simulation.model_dump(include={"rpm", "load_n"}).items()
    }
    if simulation.seconds * rate_hz < FEWEST_SAMPLES:
        grid["seconds"] = [math.ceil(FEWEST_SAMPLES / rate_hz)]
    sweep: dict[str, Any] = {"base": base, "grid": grid}
    if len(simulation.defects) > 1:  # the first one alone in each place, and then all together
        first = base["defects"][0]
        alone = [[first | {"location": state}] for state in STATES[1:]]
        grid["defects"] = [[], *alone, base["defects"]]
    else:
        sweep["faults"] = list(dict.fromkeys([*STATES, simulation.label]))
    resonance_hz = simulation.dynamics.resonance_hz
    elsewhere = {"dynamics.resonance_hz": [round(resonance_hz * (0.8 if resonance_hz > 1000 else 1.25))]}
    classes = _labels(sweep)
    windows = {} if rate_hz == STUDY_RATE_HZ else {"windows": {"sample_rate_hz": rate_hz}}
    source, target = {"rig": "my_bench"}, {"rig": "my_target"}
    config = {
        "version": 1,
        "simulated_rigs": {"my_bench": sweep, "my_target": sweep | {"grid": grid | elsewhere}},
        "demo": {
            "cross_rig": {"classes": classes, "tasks": [{"source": source, "target": target}], **windows},
            "sim_to_real": {"data_sets": [{"real": target, "simulated": source}], **windows},
        },
    }
    return HEADING + yaml.dump(config, Dumper=_Plain, sort_keys=False, default_flow_style=None)


def _labels(sweep: dict[str, Any]) -> list[str]:
    try:
        return list(dict.fromkeys(point.label for point in Sweep.checked(sweep).points()))
    except BearingtwinError as error:
        problems = setting_problem(str(error).removeprefix("grid: "))
    why = "A sweep also puts this defect on each race and on a ball."
    raise RefusedError({field: f"{why} {text}" for field, text in problems.items()})


class _Plain(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        """Write out what appears twice, so that each place can be edited alone."""
        return True
