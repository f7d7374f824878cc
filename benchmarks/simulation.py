"""Speed and accuracy of the virtual test bench.

Times are CPU seconds of this process and its children, with wall seconds beside them.
"""

import argparse
import os
import resource
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np

from bearingtwin.signals.resampling import resample
from bearingtwin.signals.spectra import Floats
from bearingtwin.simulation.changes import changed
from bearingtwin.simulation.compiler import MODEL, compiled, model_source, run_script
from bearingtwin.simulation.executable import read_result
from bearingtwin.simulation.overrides import overrides
from bearingtwin.simulation.parameters import Bench, Simulation
from bearingtwin.simulation.run import integrate, simulate
from bearingtwin.simulation.stepping import steps_per_sample, time_grid
from bearingtwin.simulation.sweep import Sweep
from bearingtwin.simulation.toolchain import openmodelica

FAULTS = ["healthy", "inner", "outer", "ball"]
SPEED_SECONDS = 5
BASELINE_STRIDE = 8  # The slow baseline runs every eighth point of the sweep.
OUTER = Simulation.checked({"defects": [{"location": "outer"}]})

# What the studies ask for: 2 s of each state, at the speeds and defect sizes of the public rigs.
TYPICAL = {"rpm": {"uniform": [600, 1800]}, "defect.width_mm": {"uniform": [0.18, 0.55]}}
WIDE = {
    "rpm": {"log_uniform": [300, 6000]},
    "load_n": {"log_uniform": [100, 4000]},
    "bearing.balls": {"choice": [7, 9, 13]},
    "defect.width_mm": {"log_uniform": [0.1, 2]},
    "defect.shape": {"choice": ["rectangle", "half_sine", "ramps"]},
    "defect.position_deg": {"uniform": [-40, 40]},
    "dynamics.resonance_hz": {"uniform": [1500, 5000]},
    "dynamics.damping_ratio": {"log_uniform": [0.02, 0.1]},
    "dynamics.clearance_um": {"uniform": [-10, 10]},
}

# Each adds to a 6205 with a 0.36 mm outer defect, at 1797 r/min.
ROLLERS = {"balls": 17, "ball_diameter_mm": 10, "pitch_diameter_mm": 61, "contact_angle_deg": 10}
UNEVEN = {f"{part}_um": 0.1 for part in ("inner_waviness", "outer_waviness", "ball_waviness", "ball_scatter")}
ADDITIONS: dict[str, dict[str, Any]] = {
    "unbalance, misalignment, looseness": {
        "rotor": {"unbalance_g_mm": 9e3, "misalignment_n": 99, "looseness_um": 20}
    },
    "axial load": {"axial_load_n": 500},
    "turning outer ring": {"construction.turning_ring": "outer"},
    "20 mm spall": {"defect": {"kind": "spall", "width_mm": 20, "depth_mm": 0.003}},
    "wear": {"defect.kind": "wear"},
    "skidding ball": {"defect": {"location": "ball", "skid_deg": 40}},
    "damaged cage": {"defect.location": "cage"},
    "waviness and roughness": {"surfaces": UNEVEN | {"roughness_um": 0.03}},
    "six modes up to 5 kHz": {
        "modes": [{"frequency_hz": hertz} for hertz in (800, 1500, 2200, 3500, 4300, 5000)]
    },
    "9 cylindrical rollers": {"construction.element": "cylindrical"},
    "17 tapered rollers": {"bearing": ROLLERS, "construction.element": "tapered"},
    "2 × 17 spherical rollers": {
        "bearing": ROLLERS,
        "construction.element": "spherical",
        "construction.rows": 2,
    },
}
GENERAL = {
    "bearing.contact_angle_deg": {"uniform": [5, 30]},
    "construction.element": {"choice": ["ball", "tapered"]},
    "construction.rows": {"choice": [1, 2]},
    "construction.turning_ring": {"choice": ["inner", "outer"]},
    "axial_load_n": {"log_uniform": [10, 2000]},
    "rotor.turning_load_n": {"log_uniform": [5, 500]},
    "surfaces.roughness_um": {"log_uniform": [0.01, 0.1]},
    "defect.kind": {"choice": ["local", "spall", "wear"]},
    "defect.depth_mm": {"log_uniform": [0.001, 0.3]},
    "defect.skid_deg": {"uniform": [0, 60]},
    "modes.0.frequency_hz": {"log_uniform": [500, 10_000]},
}


class Cost(NamedTuple):
    cpu_s: float
    wall_s: float


def timed(work: Callable[[], Any]) -> tuple[Cost, Any]:
    def now() -> Floats:
        usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
        return np.array([sum(usage.ru_utime + usage.ru_stime for usage in usages), time.perf_counter()])

    start, result = now(), work()
    return Cost(*(now() - start)), result


def but(simulation: Simulation, changes: dict[str, Any]) -> Simulation:
    return changed(simulation.model_dump(), changes, "benchmark")


def waveform(simulation: Simulation, acceleration: Floats | None = None) -> Floats:
    """The resonator's acceleration at the recording's rate, with no measurement noise to hide errors."""
    if acceleration is None:
        acceleration = integrate(simulation, ["acceleration"])["acceleration"]
    first = round(simulation.solver.settle_s * simulation.sample_rate_hz)
    return resample(acceleration, steps_per_sample(simulation), 1)[first : first + simulation.samples]


def converged(simulation: Simulation) -> Floats:
    """With a step six times shorter, a fourth-order method errs up to 1,300 times less."""
    return waveform(but(simulation, {"solver": {"rate_hz": 6 / time_grid(simulation)[0]}}))


def error_percent(signal: Floats, reference: Floats) -> float:
    return float(100 * np.linalg.norm(signal - reference) / np.linalg.norm(reference))


def speed() -> None:
    """The cost of `simulate` for each simulated second of a 5 s recording: the median of three."""
    cases: dict[str, dict[str, Any]] = {
        "healthy": {"defects": []},
        "0.36 mm outer defect": {},
        "0.18 mm outer defect": {"defect.width_mm": 0.18},
        "0.18 mm at 3000 r/min": {"defect.width_mm": 0.18, "rpm": 3000},
    }
    for (name, changes), bench in product(cases.items(), (None, Bench())):
        report_speed(name, changes | {"bench": bench})


def additions() -> None:
    """The same for each thing that the general bearing adds, and for all at once."""
    for name, changes in ADDITIONS.items():
        report_speed(name, changes)
    together = (
        "unbalance, misalignment, looseness",
        "axial load",
        "wear",
        "waviness and roughness",
        "six modes up to 5 kHz",
    )
    everything = {name: value for each in together for name, value in ADDITIONS[each].items()}
    report_speed("all at once, on 9 balls", everything)
    report_speed("all at once, on 2 × 17 rollers", everything | ADDITIONS["2 × 17 spherical rollers"])


def report_speed(name: str, changes: dict[str, Any]) -> None:
    simulation = but(OUTER, changes | {"seconds": SPEED_SECONDS})
    compiled(simulation.structure)
    costs = [timed(partial(simulate, simulation))[0] for _ in range(3)]
    cpu_s, wall_s = np.median(costs, axis=0) / SPEED_SECONDS
    step_khz = 1e-3 / time_grid(simulation)[0]
    print(f"{name:34} {simulation.structure:17} {step_khz:3.0f} kHz  {cpu_s:.3f} CPU  {wall_s:.3f} wall")


def solvers() -> None:
    """Cost for each simulated second, and error, of other solver settings on a 0.18 mm defect."""
    base = but(OUTER, {"defect.width_mm": 0.18})
    reference = converged(base)
    settings: list[dict[str, Any]] = [{}, *({"rate_hz": rate_hz} for rate_hz in (24e3, 36e3, 96e3))]
    settings += [{"method": "dassl", "tolerance": tolerance} for tolerance in (1e-3, 1e-4, 1e-5, 1e-6)]
    for solver in settings:
        cost, signal = timed(partial(waveform, but(base, {"solver": solver})))
        error = error_percent(signal, reference)
        print(f"{solver or 'default'!s:45} {cost.cpu_s / base.seconds:.3f} CPU  {error:.2f} %")


def accuracy() -> None:
    """The default step's error against a converged run, over 100 random benches of each bearing."""
    papers = {"base": {"seconds": 0.25}, "faults": FAULTS, "samples": 25, "ranges": WIDE}
    base = {"seconds": 0.1, "modes": [{"frequency_hz": 1000}]}
    general = {"base": base, "faults": [*FAULTS, "cage"], "samples": 20, "ranges": WIDE | GENERAL}
    for name, sweep in {"the paper's": papers, "general": general}.items():
        errors = [error_percent(waveform(point), converged(point)) for point in Sweep.checked(sweep).points()]
        median, ninety, worst = np.percentile(errors, [50, 90, 100])
        print(f"{name}: median {median:.2f} %, 90th percentile {ninety:.2f} %, worst {worst:.2f} %")


def with_defaults(simulation: Simulation, tolerance: float) -> Floats:
    """Compile and simulate one point as omc does unless told otherwise: DASSL, and every variable kept."""
    step_s, steps = time_grid(simulation)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "values.txt").write_text("".join(f"{k}={v}\n" for k, v in overrides(simulation).items()))
        script = f"""
            loadString("{model_source(simulation.structure)}");
            simulate({MODEL}, stopTime={steps * step_s}, numberOfIntervals={steps}, tolerance={tolerance},
                simflags="-overrideFile=values.txt");
        """
        run_script(script, openmodelica(), folder)
        result = read_result(folder / f"{MODEL}_res.mat", ["acceleration"])
    return waveform(simulation, result["acceleration"])


def from_empty_cache(points: list[Simulation]) -> None:
    toolchain = openmodelica().omc.parents[1]
    with tempfile.TemporaryDirectory() as cache, patch.dict(os.environ, BEARINGTWIN_CACHE=cache):
        (Path(cache) / toolchain.name).symlink_to(toolchain)
        for done, point in enumerate(points, start=1):
            simulate(point)
            if done % 25 == 0:
                peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**10
                print(f"peak memory after {done} runs: {peak_mb:.0f} MB")


def sweep() -> None:
    """100 runs with their compiling, against compiling and simulating each point with omc's defaults."""
    points = Sweep.checked({"faults": FAULTS, "samples": 25, "ranges": TYPICAL}).points()
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["GC_MARKERS"] = (
        "1"  # No idle threads inflate the baseline.
    )
    ours, _ = timed(partial(from_empty_cache, points))
    subset = points[BASELINE_STRIDE // 2 :: BASELINE_STRIDE]
    # A healthy bearing with no noise barely moves, so an error relative to its signal says nothing.
    references = {point: converged(point) for point in subset if point.defects}

    def report(name: str, cost: Cost, signals: dict[Simulation, Floats]) -> None:
        errors = [error_percent(signals[point], reference) for point, reference in references.items()]
        print(
            f"{name:15} {cost.cpu_s:5.1f} CPU ({cost.cpu_s / ours.cpu_s:4.1f}×)  "
            f"{cost.wall_s:5.1f} wall ({cost.wall_s / ours.wall_s:4.1f}×)  "
            f"error: median {np.median(errors):.2f} %, worst {max(errors):.2f} %"
        )

    report("ours", ours, {point: waveform(point) for point in references})
    for tolerance in (1e-6, 1e-4):  # the default, and one that errs about as much as our step does
        runs = {point: timed(partial(with_defaults, point, tolerance)) for point in subset}
        scaled = Cost(*np.mean([cost for cost, _ in runs.values()], axis=0) * len(points))
        report(f"omc at {tolerance:g}", scaled, {point: signal for point, (_, signal) in runs.items()})
    print(f"The times of omc are scaled up from {len(subset)} points.")


if __name__ == "__main__":
    benchmarks = {benchmark.__name__: benchmark for benchmark in (speed, additions, solvers, accuracy, sweep)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", choices=benchmarks)
    benchmarks[parser.parse_args().benchmark]()
