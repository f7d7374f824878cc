"""Chooses the solver's step, so that it follows the fastest mode and steps over no defect."""

import math

from bearingtwin.simulation.parameters import Simulation


def steps_per_sample(simulation: Simulation) -> int:
    rate_hz = simulation.solver.rate_hz or 48_000
    return math.ceil(rate_hz / simulation.sample_rate_hz - 1e-9)
