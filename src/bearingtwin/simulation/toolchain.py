"""The OpenModelica compiler: the user's own, or one installed from conda-forge on first need."""

import os
import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Coroutine
from dataclasses import dataclass
from pathlib import Path

from bearingtwin.errors import BearingtwinError
from bearingtwin.simulation.cache import built_once, cache_root
from bearingtwin.simulation.processes import run_unless_stalled

VERSION = "1.26.3"


@dataclass(frozen=True)
class Toolchain:
    """An OpenModelica compiler, and its version."""

    omc: Path
    version: str

    def environment(self) -> dict[str, str]:
        """Return the environment that omc needs. A conda build has its own make and C compiler beside it."""
        folder = self.omc.parent
        variables = os.environ | {"PATH": f"{folder}{os.pathsep}{os.environ.get('PATH', os.defpath)}"}
        for compiler in folder.glob("*-conda-*-cc"):
            variables["CC"] = compiler.name
            variables.pop("OPENMODELICAHOME", None)  # It would point this omc at another's runtime.
        return variables


def openmodelica(omc: str | None = None) -> Toolchain:
    """Return the compiler that `omc` names, as a path or a command, or else install one if need be."""
    if omc is not None:
        return _users_own(omc)
    if (system := (platform.system(), platform.machine())) != ("Linux", "x86_64"):
        raise BearingtwinError(
            f"conda-forge has no OpenModelica (omcompiler) for {' on '.join(system)}.\n"
            "Install it yourself, and name its compiler with the omc setting or the --omc option."
        )
    prefix = built_once(cache_root() / f"openmodelica-{VERSION}-{platform.machine()}", _install, "bin/omc")
    return Toolchain(prefix / "bin" / "omc", VERSION)


def _users_own(omc: str) -> Toolchain:
    found = shutil.which(os.path.expanduser(omc))  # noqa: PTH111  (a Path would drop a leading ./)
    if found is None:
        raise BearingtwinError(f"omc: {omc!r} is no program; leave it unset to have OpenModelica installed")
    try:
        answer = run_unless_stalled([found, "--version"], 30)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise BearingtwinError(f"omc: cannot run {found}: {error}") from None
    version = re.match(r"(?:OpenModelica|OMCompiler)?\s*v?(\d+\.\d+\.\d+)", answer.stdout)
    if answer.returncode or version is None:
        raise BearingtwinError(f"omc: {found} --version does not answer as OpenModelica does")
    return Toolchain(Path(found).resolve(), version[1])


def _install(prefix: Path) -> None:
    print(f"Installing OpenModelica {VERSION} from conda-forge into {prefix} (once)", file=sys.stderr)
    downloads = prefix.with_name(f"{prefix.name}.downloads")
    try:
        _complete(_fetch(prefix, downloads))
    except Exception as error:  # rattler's errors share no base class
        reason = str(error).strip().splitlines()[0][:300] if str(error).strip() else type(error).__name__
        raise BearingtwinError(
            f"cannot install OpenModelica from conda-forge: {reason}\n"
            "Check the network and the free space (2 GB), or name your own compiler with the omc setting."
        ) from None
    for specs in prefix.glob("lib/gcc/*/*/specs"):  # gcc would split its own path at a space.
        specs.write_text(specs.read_text().replace(str(prefix), str(prefix).replace(" ", r"\ ")))
    shutil.rmtree(downloads, ignore_errors=True)
    print("OpenModelica is installed", file=sys.stderr)


def _complete(task: Coroutine[None, None, None]) -> None:
    """Run a coroutine to its end. Under a running event loop, as in a notebook, that takes a thread."""
    import asyncio
    from concurrent.futures import ThreadPoolExecutor

    try:
        asyncio.get_running_loop()
    except RuntimeError:
        asyncio.run(task)
    else:
        with ThreadPoolExecutor(1) as thread:
            thread.submit(asyncio.run, task).result()


async def _fetch(prefix: Path, downloads: Path) -> None:
    import rattler

    records = await rattler.solve(
        ["conda-forge"],
        [f"omcompiler =={VERSION}"],
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    megabytes = sum(record.size or 0 for record in records) / 1e6
    print(f"Fetching {len(records)} packages, {megabytes:.0f} MB", file=sys.stderr)
    await rattler.install(
        records, prefix, cache_dir=downloads / "packages", show_progress=sys.stderr.isatty()
    )
