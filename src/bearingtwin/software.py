"""The software that a result was made with."""

import platform
from importlib.metadata import version

PACKAGES = ("bearingtwin", "numpy", "scipy", "pyarrow", "torch")


def software() -> dict[str, str]:
    """Return the versions of Python and of the packages that results depend on."""
    return {"python": platform.python_version(), **{package: version(package) for package in PACKAGES}}
