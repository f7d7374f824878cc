from pathlib import Path
from typing import TYPE_CHECKING

from bearingtwin.workflow.jobs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    from bearingtwin.simulation.synthetic import write_simulation

    write_simulation(Path(snakemake.output[0]), **snakemake.params.arguments)
