import shutil
from pathlib import Path
from typing import TYPE_CHECKING

from bearingtwin.files import whole_file
from bearingtwin.workflow.jobs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]), whole_file(Path(snakemake.output[0])) as partial:
    shutil.copyfile(snakemake.input[0], partial)
