from importlib import import_module
from typing import TYPE_CHECKING

from bearingtwin.workflow.jobs import logged

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with logged(snakemake.log[0]):
    study = import_module(f"bearingtwin.studies.{snakemake.wildcards.study}.tables")
    study.write_tables(**snakemake.params.arguments)
