"""Runs each job in a process of its own, forked from one that has imported the libraries already.

Importing torch takes longer than most jobs do. Which job runs, and when, is for Snakemake alone to decide.
"""

import gc
import multiprocessing
import os
import sys
import threading
import traceback
from collections.abc import Iterable
from multiprocessing.connection import wait
from pathlib import Path

from bearingtwin.errors import BearingtwinError
from bearingtwin.workflow.jobs import Job

INTERRUPTED = threading.Event()  # by Ctrl-C
_GRACE_SECONDS = 1
_FORKS = multiprocessing.get_context("forkserver")
# Starting a process polls all others, and could take an exit status that another thread is about to read.
_POLLING = threading.Lock()
# Snakemake gives each job one core.
_THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


class JobFailed(Exception):
    """The job's log has the cause."""


def preload(jobs: Iterable[Job]) -> None:
    """Have the modules that `jobs` need imported once, before the first of them is forked."""
    modules = sorted({module for job in jobs for module in job.modules})
    _FORKS.set_forkserver_preload([__name__, *modules, "bearingtwin.workflow.preloaded"])


def run_forked(job: Job, log: Path) -> None:
    os.environ.update(dict.fromkeys(_THREAD_VARIABLES, "1"))
    process = _FORKS.Process(target=run_logged, args=(job, log))
    with _POLLING:
        process.start()
    while not wait([process.sentinel], _GRACE_SECONDS):
        # A job that was being forked has missed the signal.
        if INTERRUPTED.is_set() and not wait([process.sentinel], _GRACE_SECONDS):
            process.terminate()
    with _POLLING:
        process.join()
    if process.exitcode:
        raise JobFailed(f"it ended with status {process.exitcode}; see {log}")


def run_logged(job: Job, log: Path) -> None:
    """Put the cause of a failure in the job's log: a message for the user's errors, a traceback for bugs."""
    gc.set_threshold(1_000_000)  # a job is short, and makes few cycles
    try:
        log.write_text("")
        job.run()
        return
    except KeyboardInterrupt:
        cause = "error: interrupted\n"
    except (BearingtwinError, OSError) as error:
        cause = f"error: {error}\n"
    except Exception:
        cause = traceback.format_exc()
    try:
        log.write_text(cause)
    except OSError:  # as on a full disk
        sys.stderr.write(cause)
    sys.exit(1)
