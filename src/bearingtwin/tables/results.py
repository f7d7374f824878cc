"""What training and evaluation leave behind."""

from collections.abc import Mapping, Sequence

import pyarrow as pa

from bearingtwin.tables.parquet import Format
from bearingtwin.tables.windows import TRACE

RUN = {"task": pa.string(), "method": pa.string(), "seed": pa.int64()}

# Followed by the columns that describe the study's tasks. All three tables of a sweep end in its columns,
# which the footer's `axes` lists. Its `setup` tells runs of one task, method and seed apart.
RUNS = Format(
    "runs",
    2,
    {
        **RUN,
        "accuracy": pa.float64(),
        "balanced_accuracy": pa.float64(),
        "matched_accuracy": pa.float64(),
        "majority_accuracy": pa.float64(),
        "macro_f1": pa.float64(),
        "test_data": pa.string(),
        "train_seconds": pa.float64(),
        "test_seconds": pa.float64(),
        "device": pa.string(),
    },
)
PREDICTIONS = Format("predictions", 1, {**RUN, **TRACE, "predicted": pa.string(), "confidence": pa.float32()})
CURVES = Format("curves", 1, {**RUN, "step": pa.int64(), "quantity": pa.string(), "value": pa.float32()})
EMBEDDING = Format("embedding", 1, {**TRACE, "domain": pa.string(), "x": pa.float32(), "y": pa.float32()})
PROPOSALS = Format("proposals", 1, {"hyperparameters": pa.string()})  # as JSON, one row a particle
# Followed by the hyperparameters.
TRIALS = Format(
    "trials",
    1,
    {
        "generation": pa.int64(),
        "particle": pa.int64(),
        "score": pa.float64(),
        "validation_error": pa.float64(),
        "validation_data": pa.string(),
    },
)


def table_of(rows: Sequence[Mapping[str, object]]) -> pa.Table:
    """Return a table with every column that any row has. One that mixes numbers and text becomes text."""
    columns = {}
    for name in dict.fromkeys(name for row in rows for name in row):
        cells = [row.get(name) for row in rows]
        try:
            columns[name] = pa.array(cells)
        except (pa.ArrowInvalid, pa.ArrowTypeError):
            columns[name] = pa.array([None if cell is None else str(cell) for cell in cells])
    return pa.table(columns)
