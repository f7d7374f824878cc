"""The swarm. Its state is never stored: it is replayed from its seed and the scores of earlier trials."""

from collections.abc import Mapping, Sequence

import numpy as np
from pymoo.algorithms.soo.nonconvex.pso import PSO
from pymoo.core.evaluator import Evaluator
from pymoo.core.problem import Problem
from pymoo.core.termination import NoTermination
from pymoo.problems.static import StaticProblem
from scipy.stats.qmc import LatinHypercube

Ranges = Mapping[str, tuple[float, float]]


def next_positions(
    ranges: Ranges, start: Mapping[str, float], particles: int, seed: int, scores: Sequence[Sequence[float]]
) -> list[dict[str, float]]:
    """Where each particle goes after the generations that scored `scores`. Lower scores are better.

    The search is on a logarithmic scale, and the first particle begins at `start`.
    """
    low, high = np.log(list(ranges.values())).T
    first = LatinHypercube(len(ranges), rng=seed).random(particles)
    first[0] = (np.log(np.clip([start[name] for name in ranges], np.exp(low), np.exp(high))) - low) / (
        high - low
    )
    problem = Problem(n_var=len(ranges), n_obj=1, xl=0.0, xu=1.0)
    swarm = PSO(pop_size=particles, sampling=first).setup(problem, termination=NoTermination(), seed=seed)
    for generation in scores:
        population = swarm.ask()
        Evaluator().eval(StaticProblem(problem, F=np.array(generation)[:, None]), population)
        swarm.tell(infills=population)
    positions = np.exp(low + swarm.ask().get("X") * (high - low))
    return [dict(zip(ranges, position.tolist(), strict=True)) for position in positions]
