from pathlib import Path
from typing import TYPE_CHECKING

from bearingtwin.simulation.toolchain import openmodelica
from bearingtwin.workflow.jobs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    Path(snakemake.output[0]).write_text(f"{openmodelica(**snakemake.params.arguments).version}\n")
