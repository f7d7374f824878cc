"""Runs a program to its end, unless it stalls. A pause is no stall."""

import subprocess
from collections.abc import Sequence
from os import PathLike

CHECK_EVERY_S = 1.0


def run_unless_stalled(
    command: Sequence[str | PathLike[str]], limit_s: float, folder: str | None = None
) -> subprocess.CompletedProcess[str]:
    """Run `command` in `folder`, and raise `subprocess.TimeoutExpired` once it has used up `limit_s`.

    The limit counts the time in which the program computes, or is seen to wait of its own accord. It leaves
    out the time in which it is stopped, the computer sleeps, or other programs hold the processor.
    """
    pipes = subprocess.PIPE
    with subprocess.Popen(
        command, cwd=folder, stdin=subprocess.DEVNULL, stdout=pipes, stderr=pipes, text=True, errors="replace"
    ) as process:
        try:
            computed_s = waited_s = 0.0
            while computed_s + waited_s < limit_s:
                try:
                    stdout, stderr = process.communicate(timeout=CHECK_EVERY_S)
                except subprocess.TimeoutExpired:
                    computed_s, waiting = _activity(process.pid)
                    waited_s += CHECK_EVERY_S * waiting
                else:
                    return subprocess.CompletedProcess(command, process.returncode, stdout, stderr)
            raise subprocess.TimeoutExpired(command, limit_s)
        finally:
            process.kill()


def _activity(pid: int) -> tuple[float, bool]:
    """A process's CPU seconds so far, and whether it is waiting now."""
    import psutil  # type: ignore[import-untyped]  # here, since most runs end before the first check

    try:
        process = psutil.Process(pid)
        return sum(process.cpu_times()[:2]), process.status() == psutil.STATUS_SLEEPING
    except psutil.NoSuchProcess:  # It has just ended.
        return 0.0, False
