from pathlib import Path
from typing import TYPE_CHECKING

from bearingtwin.workflow.jobs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    from bearingtwin.evaluation.scoring import evaluate

    evaluate(Path(snakemake.output.runs), Path(snakemake.output.predictions), **snakemake.params.arguments)
