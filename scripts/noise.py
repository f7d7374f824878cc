from pathlib import Path
from typing import TYPE_CHECKING

from bearingtwin.data.noise import write_noise
from bearingtwin.workflow.jobs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    write_noise(Path(snakemake.output[0]), **snakemake.params.arguments)
