from pathlib import Path
from typing import TYPE_CHECKING

from bearingtwin.data.ingest import ingest_own
from bearingtwin.workflow.jobs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    ingest_own(Path(snakemake.output[0]), **snakemake.params.arguments)
