"""A paused run goes on, and a stalled one ends."""

import shutil
import subprocess
import sys

import psutil
import pytest

from bearingtwin.simulation import executable, processes
from bearingtwin.simulation.compiler import compiled
from bearingtwin.simulation.executable import SolverError, execute
from bearingtwin.simulation.toolchain import VERSION

LIMIT_S = 0.6

# Stops the processes whose numbers it is given for twice the limit, and then becomes the rest of its command.
PAUSE = '(sleep 1.2; kill -CONT {0}) >/dev/null 2>&1 & kill -STOP {0}; exec "$@"'


@pytest.fixture(autouse=True)
def short_limit(monkeypatch):
    monkeypatch.setattr(executable, "TIMEOUT_S", LIMIT_S)
    monkeypatch.setattr(processes, "CHECK_EVERY_S", 0.05)


def test_stopped_solver_goes_on_to_its_result(monkeypatch):
    monkeypatch.setattr(executable, "ONE_CORE", [*executable.ONE_CORE, "sh", "-c", PAUSE.format("$$"), "sh"])
    assert len(execute(compiled("bearing-1"), VERSION, {}, ["acceleration"], 2e-5, 10)["acceleration"]) == 11


def test_pause_of_both_the_caller_and_the_program_is_no_stall():
    command = ["sh", "-c", PAUSE.format("$PPID $$"), "sh", "echo", "done"]
    code = f"from {processes.__name__} import *; print(run_unless_stalled({command}, {LIMIT_S}).stdout)"
    answer = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert answer.stdout.strip() == "done"


@pytest.mark.parametrize("stall", ["while :; do :; done", "exec sleep 60"], ids=["spinning", "waiting"])
def test_stalled_solver_is_ended(tmp_path, stall):
    copy = shutil.copytree(compiled("bearing-1").parent, tmp_path / "model") / "Bench"
    copy.write_text(f"#!/bin/sh\necho $$ > '{tmp_path}/pid'\n{stall}\n")
    with pytest.raises(SolverError, match="it stalled"):
        execute(copy, VERSION, {}, ["acceleration"], 2e-5, 10)
    assert not psutil.pid_exists(int((tmp_path / "pid").read_text()))
