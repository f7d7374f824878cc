"""Lets Snakemake find `--logger bearingtwin`, which it looks for in a package of this name."""

from bearingtwin.cli.progress import LogHandler

__all__ = ["LogHandler"]
