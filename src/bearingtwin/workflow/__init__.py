"""From a config to jobs: what each reads, and with which arguments. Nothing here needs Snakemake."""
