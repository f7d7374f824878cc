"""Writing and reading tables that carry their kind and format version."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from bearingtwin.errors import BearingtwinError
from bearingtwin.files import whole_file

_KEY = b"bearingtwin"


@dataclass(frozen=True)
class Format:
    """A kind of table. Further columns may follow those that it names.

    A new version may only add columns and details. An earlier file is read with nulls in those columns.
    """

    kind: str
    version: int
    columns: Mapping[str, pa.DataType]

    def write(self, path: Path, table: pa.Table | Mapping[str, Any], **details: Any) -> None:
        """Write the file whole or not at all, with `details` in its footer."""
        if not isinstance(table, pa.Table):
            table = pa.table({name: _column(values) for name, values in table.items()})
        others = [field for field in table.schema if field.name not in self.columns]
        schema = pa.schema([*self.columns.items(), *others], metadata=self.footer(**details))
        with whole_file(path) as partial:
            pq.write_table(
                table.select(schema.names).cast(schema),
                partial,
                use_dictionary=[field.name for field in schema if pa.types.is_string(field.type)],
            )

    def footer(self, **details: Any) -> dict[bytes, str]:
        """Return the Parquet metadata that holds the kind, the version and `details`."""
        return {_KEY: json.dumps({"kind": self.kind, "version": self.version, **details})}

    def read(self, path: Path, columns: Sequence[str] | None = None) -> pa.Table:
        """Read all of a file's columns or the named ones, once its kind and version have been checked."""
        earlier = self.details(path)["version"] < self.version
        with pq.ParquetFile(path) as file:
            table, rows = file.read(columns, use_threads=False), file.metadata.num_rows
        if not earlier:
            return table
        found = {name: table[name] for name in table.column_names}
        names = columns or [*found, *self.columns]
        return pa.table(
            {name: found[name] if name in found else pa.nulls(rows, self.columns[name]) for name in names}
        )

    def gather(self, paths: Sequence[Path], marks: pa.Table | None = None) -> pa.Table:
        """Return the rows of several files, in order. Each file's row of `marks` gives further columns."""
        return pa.concat_tables(self._marked(paths, marks), promote_options="permissive")

    def join(self, path: Path, parts: Sequence[Path], marks: pa.Table | None = None) -> None:
        """Write what `gather` gives, holding only one of the files at a time."""
        further = () if marks is None else marks.schema
        schema = pa.schema([*self.columns.items(), *further], metadata=self.footer())
        with whole_file(path) as partial, pq.ParquetWriter(partial, schema) as writer:
            for table in self._marked(parts, marks):
                writer.write_table(table)

    def _marked(self, paths: Sequence[Path], marks: pa.Table | None) -> Iterator[pa.Table]:
        for number, path in enumerate(paths):
            table = self.read(path)
            for name in [] if marks is None else marks.column_names:
                table = table.append_column(name, pa.repeat(marks[name][number], len(table)))  # type: ignore[index]
            yield table

    def details(self, path: Path) -> dict[str, Any]:
        """Return what a file's footer holds, or raise if it is of another kind or a later version."""
        details = footer_of(path)
        if details.get("kind") != self.kind:
            raise BearingtwinError(f"{path} is not a bearingtwin {self.kind} table")
        if details["version"] > self.version:
            raise BearingtwinError(f"{path} was written by a newer bearingtwin; upgrade to read it")
        return details


def footer_of(path: Path) -> dict[str, Any]:
    """Return what bearingtwin stored in a Parquet file's footer. It is empty for any other file."""
    try:
        metadata = pq.read_schema(path).metadata or {}
    except pa.ArrowInvalid:
        raise BearingtwinError(f"{path} is truncated or is not a Parquet file") from None
    return dict(json.loads(metadata.get(_KEY, "{}")))


def _column(values: Any) -> Any:
    """A 2-D array becomes one list a row."""
    if isinstance(values, np.ndarray) and values.ndim == 2:
        return pa.FixedSizeListArray.from_arrays(floats(values.ravel()), values.shape[1])
    return values


def floats(values: NDArray[Any]) -> pa.Array:
    """Return a float32 column. `pa.array` would import pandas, which takes longer than a small job."""
    values = np.ascontiguousarray(values, dtype=np.float32)
    return pa.Array.from_buffers(pa.float32(), len(values), [None, pa.py_buffer(values)])


def matrix(column: pa.ChunkedArray) -> NDArray[np.float32]:
    """Return a column of equally long lists as a 2-D array."""
    return np.asarray(np.from_dlpack(column.combine_chunks().flatten()), np.float32).reshape(len(column), -1)
