"""Plain HDF5: every dataset of numbers, with the rate and unit that attributes or scalars give."""

from pathlib import Path
from typing import Any

from bearingtwin.data.formats.headers import plain_value
from bearingtwin.data.formats.matlab import read_matlab_hdf5
from bearingtwin.data.formats.table import Table
from bearingtwin.data.formats.tree import Leaf, tables_of_leaves

_PACKED = {"scale_factor", "add_offset", "_FillValue"}


def read_hdf5(path: Path) -> list[Table]:
    """Read a file, which stays open for as long as its tables are in use. Links are not followed."""
    import h5py

    file = h5py.File(path, "r", locking=False)
    leaves = [Leaf((), name, plain_value(value)) for name, value in file.attrs.items()]

    def visit(full_name: str, node: Any) -> None:
        *groups, name = parts = full_name.split("/")
        if isinstance(node, h5py.Group):
            leaves.extend(Leaf(tuple(parts), key, plain_value(value)) for key, value in node.attrs.items())
        elif isinstance(node, h5py.Dataset) and node.shape is not None:
            fault = ""
            if node.is_virtual or node.external:
                fault = f"the samples of {full_name} lie in another file. Name that file instead"
            elif node.dtype.kind in "iu" and _PACKED & node.attrs.keys():
                fault = f"{full_name} is packed into whole numbers. Save it as floating-point numbers"
            leaves.append(Leaf(tuple(groups), name, None if fault else node, dict(node.attrs), fault))

    file.visititems(visit)
    if any("MATLAB_class" in (leaf.name, *leaf.notes) for leaf in leaves):
        return read_matlab_hdf5(path)
    return tables_of_leaves(leaves, "/")
