"""Shares many small jobs out among the processor's cores."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from bearingtwin.errors import BearingtwinError

Job = TypeVar("Job")
Result = TypeVar("Result")
MOST_PROCESSES, JOBS_A_PROCESS, MOST_IN_A_CHUNK = 8, 4, 16


def in_parallel(work: Callable[[Job], Result], jobs: Sequence[Job]) -> Iterator[Result]:
    """Yield the result of `work` on each job, in their order. It forks, which suits no threaded server.

    Raises:
        BearingtwinError: if a process is killed, as when memory runs out.
    """
    from threadpoolctl import threadpool_limits

    # The products here are small, and idle threads of the matrix library would spin between them.
    with threadpool_limits(1, "blas"):
        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1
        if (processes := min(cores, MOST_PROCESSES, len(jobs) // JOBS_A_PROCESS)) < 2:
            yield from map(work, jobs)
            return
        from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
        from multiprocessing import get_context

        pool = ProcessPoolExecutor(processes, get_context("fork"), _end_with_parent)
        try:
            yield from pool.map(work, jobs, chunksize=min(2 + len(jobs) // 500, MOST_IN_A_CHUNK))
        except BrokenExecutor:
            raise BearingtwinError("a process was killed at its work; memory may have run out") from None
        finally:
            pool.shutdown(cancel_futures=True)


def _end_with_parent() -> None:
    """A worker would wait for ever once its parent is killed, and print a traceback on Ctrl+C."""
    from multiprocessing import parent_process

    def watch() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
