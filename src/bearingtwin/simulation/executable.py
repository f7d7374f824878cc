"""Runs a compiled model through OMPython, with no omc server, and reads what it wrote."""

import logging
import re
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from OMPython import ModelicaSystemError, ModelicaSystemRunner, OMSessionRunner
from scipy.io.matlab import MatReadError, loadmat

from bearingtwin.errors import BearingtwinError
from bearingtwin.schema import unknown
from bearingtwin.simulation.overrides import Overrides
from bearingtwin.simulation.processes import run_unless_stalled

Trajectories = dict[str, NDArray[np.float64]]

# Generous: a run that computes for this long has stalled.
TIMEOUT_S, TIMEOUT_S_PER_STEP = 60, 1e-4

# The executable's libraries would start a spinning thread for each core, and use none of them.
ONE_CORE = ["env", "OPENBLAS_NUM_THREADS=1", "OMP_NUM_THREADS=1", "GC_MARKERS=1"]

# On Python 3.11, OMPython warns each time that it makes a path, of a limit that local runs never meet.
logging.getLogger("OMPython.om_session_abc").addFilter(lambda record: "Python < 3.12" not in str(record.msg))


class SolverError(BearingtwinError):
    """The executable stopped early. The message is its own reason."""


class _Runner(ModelicaSystemRunner):  # type: ignore[misc]
    def check_model_executable(self) -> None:
        """OMPython's trial start costs a tenth of a short run, and the run itself reports the same faults."""


def execute(
    executable: Path,
    version: str,
    parameters: Overrides,
    variables: Sequence[str],
    step_s: float,
    steps: int,
    options: Mapping[str, str] = {"solver": "rungekutta"},
    flags: Mapping[str, str | None] = {},
) -> Trajectories:
    """Run a compiled model, and return `variables` at the times 0, `step_s`, ... `steps` × `step_s`.

    Args:
        executable: what `compiler.compiled` gave.
        version: that of the OpenModelica that compiled it.
        parameters: values for the model's parameters, in SI units.
        variables: names in the Modelica model.
        step_s: the time from one result to the next.
        steps: how many steps to take.
        options: OpenModelica's simulation options, such as `solver`.
        flags: further flags of the executable.

    Raises:
        SolverError: if the run stalls, or stops early.
    """
    session = OMSessionRunner(version=version, cmd_prefix=ONE_CORE)
    model = _Runner(work_directory=executable.parent, session=session)
    try:
        model.setup(executable.name, variable_filter="|".join(map(re.escape, variables)))
    except (ModelicaSystemError, SyntaxError):  # the latter is from its XML file
        raise BearingtwinError(f"{executable.parent} is damaged; delete it to compile again") from None
    _set_parameters(model, parameters)
    model.setSimulationOptions(stopTime=repr(steps * step_s), stepSize=repr(step_s), **options)
    with tempfile.TemporaryDirectory(prefix="bearingtwin-") as scratch:
        result = Path(scratch) / "result.mat"
        command = model.simulate_cmd(session.omcpath(result), dict(flags)).definition()
        # OMPython's own way to run it has a limit by the clock, which a pause would use up.
        limit_s = TIMEOUT_S + TIMEOUT_S_PER_STEP * steps
        try:
            ended = run_unless_stalled(command.get_cmd(), limit_s, command.cmd_cwd_local)
        except subprocess.TimeoutExpired:
            raise SolverError(f"it stalled, and was ended after {limit_s:.0f} s") from None
        if ended.returncode or ended.stderr.strip():
            raise SolverError(_reason(ended))
        return _on_grid(read_result(result, ["time", *variables]), step_s, steps)


def _set_parameters(model: Any, parameters: Overrides) -> None:
    """The executable ignores a parameter that it lacks or that was fixed when it was compiled."""
    known = model.getParameters()
    for name in parameters:
        if name not in known:
            raise BearingtwinError(unknown("model parameter", name, list(known)).partition("; choose")[0])
        if not model.isParameterChangeable(name):
            raise BearingtwinError(f"model parameter {name!r} is fixed when the model is compiled")
    # It would also read `True` as false.
    texts = {name: str(v).lower() if isinstance(v, bool) else str(v) for name, v in parameters.items()}
    model.setParameters(**texts)


def _reason(ended: subprocess.CompletedProcess[str]) -> str:
    """Why the executable failed, in its own words."""
    if violated := re.search(r'--> "(.*)"', ended.stdout):
        return violated[1]
    # Each line is "stream | level | text". Notes on deprecation and places in the source tell users nothing.
    texts = [line.rpartition("|")[2].strip() for line in ended.stdout.partition("LOG_ASSERT")[2].splitlines()]
    reasons = [text for text in (*texts, ended.stderr.strip()) if text and not text.startswith("[")]
    return reasons[0][:300] if reasons else f"it ended with status {ended.returncode}"


def read_result(path: Path, variables: Sequence[str]) -> Trajectories:
    """Read variables from an OpenModelica result file, where `dataInfo` says which row holds which name."""
    try:
        file = loadmat(path, chars_as_strings=False)
    except (OSError, ValueError, MatReadError):
        raise BearingtwinError(
            f"the solver's result is cut short; is {tempfile.gettempdir()} full?"
        ) from None
    names = ["".join(letters).rstrip("\0 ") for letters in file["name"].T]
    trajectories = {}
    for name in variables:
        if name not in names:
            raise BearingtwinError(f"the model has no variable {name!r}")
        block, row = file["dataInfo"][:2, names.index(name)]
        values = np.sign(row) * file["data_1" if block == 1 else "data_2"][abs(row) - 1]
        trajectories[name] = np.full(file["data_2"].shape[1], values[0]) if block == 1 else values
    return trajectories


def _on_grid(trajectories: Trajectories, step_s: float, steps: int) -> Trajectories:
    time = trajectories.pop("time")[: steps + 1]
    if len(time) <= steps or np.abs(time - step_s * np.arange(steps + 1)).max() > 1e-3 * step_s:
        raise SolverError(f"it wrote {len(time)} rows that are not the {steps + 1} even steps asked for")
    return {name: values[: steps + 1] for name, values in trajectories.items()}
