"""Parquet: any table of numbers, and the pipeline's own signal tables."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bearingtwin.data.formats.headers import rates_for, statements_of, unit_of
from bearingtwin.data.formats.table import Blocks, Column, Table, unread_table
from bearingtwin.data.rates import Rate
from bearingtwin.data.units import time_unit


def read_parquet(path: Path) -> list[Table]:
    """Read a file a block at a time. Its own metadata, and each column's, may state rates and units."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    # Arrow opens a name that the locale cannot decode only if it is given as bytes.
    with pa.OSFile(bytes(path)) as stream, pq.ParquetFile(stream) as file:
        schema, length = file.schema_arrow, file.metadata.num_rows
    tests = (pa.types.is_floating, pa.types.is_integer, pa.types.is_decimal, _tick, _is_text)
    fields = [field for field in schema if any(test(field.type) for test in tests)]

    def blocks(columns: Sequence[int], rows: int) -> Blocks:
        origins: dict[str, int] = {}
        chosen = [fields[column] for column in columns]
        # Without a buffer size, a whole row group is read at once, and that may be the whole file.
        with (
            pa.OSFile(bytes(path)) as stream,
            pq.ParquetFile(stream, buffer_size=2**20, pre_buffer=False) as file,
        ):
            for batch in file.iter_batches(rows, columns=[field.name for field in chosen]):
                yield [_values(batch[field.name], field.name, origins) for field in chosen]

    fault = "each cell of {} holds a list. Save one sample a row, as pandas' `explode` gives it"
    lists = [field.name for field in schema if "list<" in str(field.type)]
    table = Table(_columns(path, schema, fields), blocks, length)
    return [table, *(unread_table(name, fault.format(name)) for name in lists)]


def as_numpy(array: Any) -> NDArray[Any]:
    """Convert an Arrow array of numbers, with NaN for null. `to_numpy` alone would import pandas: slow."""
    return np.asarray(array.to_numpy(zero_copy_only=False)) if array.null_count else np.from_dlpack(array)


def as_texts(array: Any) -> NDArray[Any]:
    """Convert an Arrow array of texts that mostly repeat, with an empty text for null."""
    coded = array.dictionary_encode(null_encoding="encode")
    texts = np.array([(text or "").strip() for text in coded.dictionary.to_pylist()], dtype=object)
    return np.asarray(texts[as_numpy(coded.indices)])


def _columns(path: Path, schema: Any, fields: Sequence[Any]) -> list[Column]:
    from bearingtwin.tables.signals import SIGNAL

    if b"bearingtwin" in (schema.metadata or {}):
        details = SIGNAL.details(path)
        return [Column(field.name, Rate(details["sample_rate_hz"]), unit_of(details)) for field in fields]
    notes = _notes(schema)
    notes |= json.loads(notes.pop("PANDAS_ATTRS", "{}"))
    notes = {key: value for key, value in notes.items() if not str(value).startswith(("{", "["))}
    rates = rates_for([field.name for field in fields], statements_of(notes))
    columns = []
    for field, rate in zip(fields, rates, strict=True):
        if own := statements_of(_notes(field)):
            (rate,) = rates_for([field.name], own)
        unit = "s" if _tick(field.type) else unit_of(_notes(field))
        columns.append(Column(field.name, rate, unit, text=_is_text(field.type), shared_unit=unit_of(notes)))
    return columns


def _notes(holder: Any) -> dict[str, Any]:
    return {
        key.decode(errors="replace"): value.decode(errors="replace")
        for key, value in (holder.metadata or {}).items()
    }


def _tick(kind: Any) -> float | None:
    """Of a time stamp, a duration or a time of day, in seconds."""
    return time_unit(getattr(kind, "unit", ""))


def _is_text(kind: Any) -> bool:
    return "string" in str(kind) and "list<" not in str(kind) and not kind.num_fields


def _values(array: Any, name: str, origins: dict[str, int]) -> NDArray[Any]:
    import pyarrow as pa

    if _is_text(array.type):
        return as_texts(array.cast(pa.string()))
    if tick := _tick(array.type):
        ticks = as_numpy(array.view(pa.int64() if array.type.bit_width == 64 else pa.int32()))
        return np.asarray((ticks - origins.setdefault(name, np.nan_to_num(ticks[0]))) * tick)
    return as_numpy(array.cast(pa.float64()) if pa.types.is_decimal(array.type) else array)
