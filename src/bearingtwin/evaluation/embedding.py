"""Maps the features of a trained run to two dimensions with t-SNE."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pyarrow as pa
from sklearn.manifold import TSNE
from threadpoolctl import threadpool_limits

from bearingtwin.tables.results import EMBEDDING
from bearingtwin.tables.windows import read_inputs, read_trace
from bearingtwin.training.device import use_device
from bearingtwin.training.model import Model

POINTS_A_DOMAIN = 300


def write_embedding(path: Path, model: Path, tables: Mapping[str, Path]) -> None:
    """`tables` gives the windows of each domain. Large ones are thinned evenly."""
    use_device("cpu")
    trained = Model.load(model)
    card, features, traces = trained.card, [], []
    for domain, table in tables.items():
        trace = read_trace(table)
        rows = np.linspace(0, len(trace) - 1, min(len(trace), POINTS_A_DOMAIN)).round().astype(int)
        layers = trained.layers(read_inputs(table)[rows], "source" if domain == "source" else "target")
        features.append(getattr(layers, card.plotted_layer).numpy())
        traces.append(trace.take(rows).append_column("domain", pa.repeat(domain, len(rows))))
    stacked = np.concatenate(features)
    tsne = TSNE(perplexity=min(30, (len(stacked) - 1) / 3), max_iter=500, random_state=card.seed, n_jobs=1)
    with threadpool_limits(1):
        x, y = tsne.fit_transform(stacked).T
    table = pa.concat_tables(traces).append_column("x", pa.array(x)).append_column("y", pa.array(y))
    EMBEDDING.write(path, table, task=card.task, method=card.method, seed=card.seed, layer=card.plotted_layer)
