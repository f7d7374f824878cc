"""One run at a time in a work folder."""

import shutil
import subprocess
import sys
import time
from functools import cache
from pathlib import Path

from filelock import FileLock, Timeout

from bearingtwin.errors import BearingtwinError

POLL_SECONDS = 10
LOCAL = "local"  # a file beside the locks of a run that submits no jobs


@cache
def hold_work_folder(folder: Path, stale: Path) -> FileLock:
    """Lock `folder` until this process ends, and remove the lock files in `stale`.

    Snakemake's own locks name no process, so those of a killed run look live. The operating system drops
    this one with its holder, so whoever gets it knows that any others are stale. A killed run's cluster jobs
    outlive it, and must end before their outputs are made again.
    """
    lock = FileLock(folder / ".bearingtwin.lock", blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise BearingtwinError(
            f"another run is working in {folder}; wait for it, or use --directory"
        ) from None
    if any(stale.glob("*")):
        if jobs := [] if (stale / LOCAL).exists() else cluster_jobs(folder):
            print(
                f"Waiting for an earlier run's SLURM jobs. To end them: scancel {' '.join(jobs)}",
                file=sys.stderr,
            )
        while jobs:
            time.sleep(POLL_SECONDS)
            jobs = cluster_jobs(folder)
        shutil.rmtree(stale)
    return lock


def cluster_jobs(folder: Path) -> list[str]:
    """The queued and running SLURM jobs that Snakemake submitted from `folder`."""
    if not shutil.which("squeue"):
        return []
    command = ["squeue", "--me", "--noheader", "--format=%i %k %Z"]
    answer = subprocess.run(command, capture_output=True, text=True, check=False)
    if answer.returncode:
        raise BearingtwinError(
            f"an earlier run in {folder} was killed, and squeue cannot say whether its jobs still run: "
            f"{' '.join(answer.stderr.split())[:200]}. Try again once squeue answers. "
            f"If that run used no cluster, delete {folder / '.snakemake' / 'locks'}"
        )
    lines = (line.split(" ", 1) for line in answer.stdout.splitlines() if line.endswith(f" {folder}"))
    return [job for job, rest in lines if rest.startswith("rule_")]
