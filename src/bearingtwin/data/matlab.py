"""Reads one signal from a MATLAB file."""

from fnmatch import fnmatchcase
from pathlib import Path

import numpy as np
from scipy.io import loadmat

from bearingtwin.errors import BearingtwinError
from bearingtwin.signals.spectra import Floats


def read_matlab(path: Path, variable: str | None = None) -> Floats:
    """The numeric vector that `variable` matches, or the file's only one."""
    with path.open("rb") as file:
        try:
            contents = loadmat(file, squeeze_me=True)
        except Exception as error:  # scipy raises a different type for each place where a file can break
            raise BearingtwinError(f"{path} is truncated or is not a MATLAB file ({error})") from None
    vectors = {
        name: value
        for name, value in contents.items()
        if isinstance(value, np.ndarray) and value.ndim == 1 and value.dtype.kind in "fiu"
    }
    matches = [name for name in vectors if fnmatchcase(name, variable or "*")]
    if len(matches) != 1:
        raise BearingtwinError(
            f"{path} should hold one signal named {variable or 'anything'}, "
            f"but holds {', '.join(vectors) or 'none'}"
        )
    return vectors[matches[0]].astype(np.float32)
