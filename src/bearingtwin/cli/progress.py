"""What `bearingtwin run` shows of Snakemake's log: one progress bar, warnings, and the cause of a failure."""

import logging
import sys
from pathlib import Path
from typing import Any

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent
from tqdm import tqdm

# These only repeat that a job has failed, which its log has already explained.
_ECHOES = (
    "CalledProcessError",
    "JobFailed",
    "Exiting because",
    "At least one job did not",
    "Shutting down",
    "Will exit after",
)


class LogHandler(LogHandlerBase):  # type: ignore[misc]
    writes_to_stream = has_filter = has_formatter = True
    writes_to_file = needs_rulegraph = False

    def __post_init__(self) -> None:
        self._bar: tqdm[Any] | None = None
        self._running: dict[int, str] = {}
        self._shown: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        fields = vars(record)
        match fields.get("event"):
            case LogEvent.RUN_INFO if self._bar is None:
                interval = 0.2 if sys.stderr.isatty() else 30
                self._bar = tqdm(
                    total=fields["stats"]["total"], unit="job", mininterval=interval, smoothing=0
                )
            case LogEvent.JOB_INFO:
                self._running[fields["jobid"]] = fields["rule_name"]
                self._advance(0)
            case LogEvent.JOB_FINISHED:
                self._running.pop(fields["job_id"], None)
                self._advance(1)
            case LogEvent.JOB_ERROR:
                self._running.pop(fields["jobid"], None)
                self._show(_failure(fields["rule_name"], fields["log"]))
            case _ if record.levelno >= logging.WARNING:
                message = record.getMessage()
                if not any(echo in message for echo in _ECHOES):
                    self._show(message)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()

    def _advance(self, jobs: int) -> None:
        if self._bar is not None:
            self._bar.set_description(
                ", ".join(sorted(set(self._running.values()))), refresh=sys.stderr.isatty()
            )
            self._bar.update(jobs)

    def _show(self, message: str) -> None:
        if message not in self._shown:
            self._shown.add(message)
            tqdm.write(message, file=sys.stderr)


def _failure(rule: str, logs: list[str]) -> str:
    for log in map(Path, logs):
        if log.is_file() and (text := log.read_text(errors="replace").strip()):
            return (
                text if text.startswith("error: ") else f"error: {rule} failed; {log} ends:\n{text[-2000:]}"
            )
    return f"error: {rule} stopped without a message, as when it is killed or runs out of memory"
