from pathlib import Path
from typing import TYPE_CHECKING

from bearingtwin.segments.check import stop_on_faults
from bearingtwin.workflow.jobs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    stop_on_faults(Path(snakemake.input[0]))
    Path(snakemake.output[0]).touch()
