"""What training and evaluation leave behind."""

import pyarrow as pa

from bearingtwin.tables.parquet import Format
from bearingtwin.tables.windows import TRACE

RUN = {"task": pa.string(), "method": pa.string(), "seed": pa.int64()}

# Followed by the columns that describe the study's tasks.
RUNS = Format(
    "runs",
    1,
    {
        **RUN,
        "accuracy": pa.float64(),
        "balanced_accuracy": pa.float64(),
        "matched_accuracy": pa.float64(),
        "majority_accuracy": pa.float64(),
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
