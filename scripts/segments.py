from pathlib import Path
from typing import TYPE_CHECKING

from bearingtwin.workflow.jobs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    from bearingtwin.segments.check import refuse_faulty
    from bearingtwin.segments.cutting import write_segments

    refuse_faulty(**snakemake.params.arguments)
    write_segments(Path(snakemake.output[0]), **snakemake.params.arguments)
