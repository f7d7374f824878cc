"""NumPy's .npy: a vector, a matrix, or an array with named fields. Pickled objects are never loaded."""

from pathlib import Path

import numpy as np

from bearingtwin.data.formats.table import Table, tables_of, vectors_of


def read_npy(path: Path) -> list[Table]:
    array = np.load(path, mmap_mode="r", allow_pickle=False)
    fields = {name: array[name] for name in array.dtype.names or ()} or {"": array}
    return tables_of(vector for name, values in fields.items() for vector in vectors_of(name, values))
