"""Runs each task in a process of its own, which ends when it is cancelled and when the server ends."""

import json
import multiprocessing
import os
import shutil
import signal
import tempfile
import threading
from collections.abc import Iterator
from contextlib import suppress
from multiprocessing import forkserver
from multiprocessing.connection import Connection
from typing import Self, cast
from weakref import WeakSet

from bearingtwin.gui.task import Task

HEARTBEAT_S = 0.2  # a browser that has cancelled or gone is noticed only by writing to it
_CONTEXT = multiprocessing.get_context("forkserver")
_DIED = {"problems": {"": "The work was ended: bearingtwin gui was stopped, or memory ran out."}}


class Job:
    """One running task. Its process leads a group, which holds the compiler and the solver too."""

    def __init__(self, task: Task) -> None:
        self._scratch, self._ending = task.scratch, threading.Lock()
        self._pipe, theirs = _CONTEXT.Pipe()
        self._process = _CONTEXT.Process(target=_work, args=(task, theirs))
        with theirs:
            self._process.start()

    def lines(self) -> Iterator[bytes]:
        """Yield each of the task's messages as a line of JSON, and empty lines while it is silent."""
        try:
            while line := self._pipe.recv_bytes() if self._pipe.poll(HEARTBEAT_S) else b"\n":
                yield line
        except (EOFError, OSError):
            yield json.dumps(_DIED).encode() + b"\n"
        self.end()

    def end(self) -> None:
        """Stop the work, if it still goes on, and delete its files."""
        with self._ending:
            if self._pipe.closed:
                return
            self._process.kill()
            with suppress(ProcessLookupError):
                os.killpg(cast(int, self._process.pid), signal.SIGKILL)
            self._process.join()
            self._pipe.close()
            shutil.rmtree(self._scratch, ignore_errors=True)


class Jobs:
    """Starts jobs, and as a context manager ends those that are left."""

    def __init__(self) -> None:
        self._jobs = WeakSet[Job]()

    def __enter__(self) -> Self:
        # Jobs are forked from a process that has imported all they need, and nothing from the current folder.
        os.environ["PYTHONSAFEPATH"] = "1"
        _CONTEXT.set_forkserver_preload(["bearingtwin.gui.actions"])
        forkserver.ensure_running()
        return self

    def __exit__(self, *_: object) -> None:
        for job in list(self._jobs):
            job.end()

    def start(self, task: Task) -> Job:
        """Begin a task, and return at once."""
        job = Job(task)
        self._jobs.add(job)
        return job


def _work(task: Task, pipe: Connection) -> None:
    from bearingtwin.gui.actions import answer

    os.setsid()
    os.environ["TMPDIR"] = tempfile.tempdir = str(task.scratch)
    watcher = threading.Thread(target=_end_with_server, args=(task, pipe), daemon=True)
    watcher.start()
    with suppress(ConnectionError):
        for message in answer(task):
            pipe.send_bytes(json.dumps(message).encode() + b"\n")
        pipe.send_bytes(b"")
    watcher.join()


def _end_with_server(task: Task, pipe: Connection) -> None:
    """The server never writes, so the pipe wakes only when it closes, even if the server was killed."""
    pipe.poll(None)
    shutil.rmtree(task.scratch, ignore_errors=True)
    os.killpg(0, signal.SIGKILL)
