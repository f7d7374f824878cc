from pathlib import Path
from typing import TYPE_CHECKING

from bearingtwin.segments.check import write_check
from bearingtwin.workflow.jobs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    write_check(Path(snakemake.output[0]), **snakemake.params.arguments)
