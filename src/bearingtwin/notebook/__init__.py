"""Windows, training and scores for a notebook or script, with no Snakemake and no work folder."""
