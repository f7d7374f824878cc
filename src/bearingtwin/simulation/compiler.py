"""Compiles the Modelica library, once for each structure of the bench."""

import platform
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from bearingtwin.errors import BearingtwinError
from bearingtwin.seeding import digest
from bearingtwin.simulation.cache import built_once, cache_root
from bearingtwin.simulation.library import LIBRARY, source_digest
from bearingtwin.simulation.toolchain import Toolchain, openmodelica

MODEL = "Bench"
EXAMPLES = {"bearing": "BareBearing", "bench": "TestBench"}

# No flag may tie the executable or its results to this processor, since cluster nodes share the cache.
# SSE4.1 makes floor one instruction, and every x86 processor that runs NumPy has it.
C_FLAGS = (
    "-O3 -finline-limit=2000 -ffp-contract=off -freciprocal-math -fno-math-errno -fno-semantic-interposition"
    + (" -msse4.1" if platform.machine() == "x86_64" else "")
)

# In omc's output: its own errors, the C compiler's and the linker's, but not the echo of a whole command.
ERROR_LINE = r"Error: (?!Error building)|: (fatal )?error: |ld: |not found|No such file"


def compiled(structure: str, omc: str | None = None) -> Path:
    """Return the executable for a `Simulation.structure`. It is compiled unless the cache has it."""
    script = build_script(structure)
    toolchain = openmodelica(omc)
    key = digest(source_digest(), script, toolchain.version, str(toolchain.omc))
    folder = cache_root() / "models" / f"{structure}-{key}"
    return built_once(folder, lambda target: _build(script, toolchain, target), MODEL) / MODEL


def model_source(structure: str) -> str:
    """Return the Modelica text of the bench with a `Simulation.structure`."""
    parts = re.fullmatch(r"(general-)?([a-z]+)-([0-9]{1,2})", structure)
    if parts is None or parts[2] not in EXAMPLES:
        raise BearingtwinError(
            f"structure: {structure!r} is not bearing-N or bench-N, with or without general-"
        )
    example = f"{LIBRARY.name}.Examples.{EXAMPLES[parts[2]]}"
    bearing = f"redeclare {LIBRARY.name}.TestBearings.General bearing" if parts[1] else "bearing"
    return f"model {MODEL} extends {example}({bearing}(nDefects = {int(parts[3])})); end {MODEL};"


def build_script(structure: str) -> str:
    """Return the OpenModelica commands that compile the bench with a `Simulation.structure`."""
    return f"""
        loadString("{model_source(structure)}");
        setCFlags(getCFlags() + " {C_FLAGS}");
        buildModel({MODEL});
    """


def run_script(script: str, toolchain: Toolchain, folder: Path) -> str:
    """Run OpenModelica commands in `folder`, with the library loaded, and return what omc printed."""
    # With a copy beside the script, no path has to be written into it.
    shutil.copytree(LIBRARY, folder / LIBRARY.name, copy_function=shutil.copyfile)
    commands = f'loadFile("{LIBRARY.name}/package.mo");\n{script}\ngetErrorString();\n'
    (folder / "script.mos").write_text(commands)
    answer = subprocess.run(
        [toolchain.omc, "--numProcs=1", "script.mos"],
        cwd=folder,
        env=toolchain.environment(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        check=False,
    )
    return answer.stdout


def _build(script: str, toolchain: Toolchain, target: Path) -> None:
    # A compiler that outlives a killed parent writes to a folder of its own, and cannot spoil the next build.
    with tempfile.TemporaryDirectory(prefix="bearingtwin-") as scratch:
        log = run_script(script, toolchain, Path(scratch))
        if not (Path(scratch) / MODEL).is_file():
            (target / "omc.log").write_text(log)
            errors = [line.strip('" ') for line in log.splitlines() if re.search(ERROR_LINE, line)]
            raise BearingtwinError(
                f"OpenModelica {toolchain.version} cannot compile the bench: "
                f"{errors[0][:300] if errors else 'it gave no reason'}\nIts output is in {target / 'omc.log'}"
            )
        for product in Path(scratch).glob(f"{MODEL}*"):
            if product.suffix in ("", ".xml", ".json", ".bin"):
                shutil.move(product, target)
