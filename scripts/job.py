"""Runs one job in the environment that Snakemake has activated: python job.py LIBRARY_FOLDER JOB_FILE LOG."""

import pickle
import sys
from pathlib import Path

library, job, log = sys.argv[1:]
sys.path.append(library)  # last, so that the environment's own packages win

from bearingtwin.workflow.runner import run_logged  # noqa: E402

run_logged(pickle.loads(Path(job).read_bytes()), Path(log))  # which the workflow has just written
