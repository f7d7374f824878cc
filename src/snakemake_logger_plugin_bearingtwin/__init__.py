"""Snakemake logger plugin."""
