"""From a simulation's settings to a signal table."""

from pathlib import Path

from bearingtwin.simulation.parameters import Simulation
from bearingtwin.simulation.run import simulate
from bearingtwin.simulation.toolchain import openmodelica
from bearingtwin.tables.signals import write_signal


def write_simulation(path: Path, simulation: Simulation, omc: str | None) -> None:
    """Simulate, and write the vertical acceleration as a signal table with the settings in its footer."""
    write_signal(
        path,
        simulate(simulation, omc).acceleration,
        simulation.sample_rate_hz,
        file=f"simulations/{simulation.key}.parquet",
        simulation=simulation.model_dump(mode="json"),
        openmodelica=str(openmodelica(omc).version),
    )
