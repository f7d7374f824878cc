# Snakemake applies this profile unasked. Without it, a whole new Snakemake would start for each job.
force-use-threads: true
