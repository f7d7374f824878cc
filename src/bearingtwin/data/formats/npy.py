"""NumPy's .npy and .npz: vectors, matrices, or arrays with named fields. Pickled objects are never loaded."""

from pathlib import Path

import numpy as np

from bearingtwin.data.formats.archives import members_of
from bearingtwin.data.formats.table import Table
from bearingtwin.data.formats.tree import Leaf, tables_of_leaves

MAX_UNPACKED_BYTES = 4_000_000_000


def read_npy(path: Path) -> list[Table]:
    """Read one array, which stays on disk."""
    return tables_of_leaves([Leaf((), "", np.load(path, mmap_mode="r", allow_pickle=False))], "/")


def read_npz(path: Path) -> list[Table]:
    """Read an archive of named arrays, all of which are held in memory."""
    members_of(path, MAX_UNPACKED_BYTES)
    leaves = []
    with path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
        for name in archive:
            try:
                leaves.append(Leaf((), name, archive[name]))
            except ValueError as error:
                if "allow_pickle" not in str(error):
                    raise
                fault = f"{name} holds pickled objects, which are never loaded. Save it as plain numbers"
                leaves.append(Leaf((), name, None, fault=fault))
    return tables_of_leaves(leaves, "/")
