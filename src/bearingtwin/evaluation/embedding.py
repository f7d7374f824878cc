"""Maps the features of a trained run to two dimensions with t-SNE."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from sklearn.manifold import TSNE
from threadpoolctl import threadpool_limits

from bearingtwin.tables.results import EMBEDDING
from bearingtwin.tables.windows import TRACE, read_inputs, read_trace
from bearingtwin.training.device import CPU, use_device
from bearingtwin.training.mixing import draw
from bearingtwin.training.model import Model
from bearingtwin.training.pool import Pool

POINTS_A_DOMAIN = 300


def write_embedding(path: Path, model: Path, tables: Mapping[str, Path]) -> None:
    """`tables` gives the windows of each domain. Large ones are thinned evenly."""
    use_device("cpu")
    trained = Model.load(model)
    card, features, traces = trained.card, [], []
    for domain, trace, inputs in _domains(trained, tables):
        rows = np.linspace(0, len(trace) - 1, min(len(trace), POINTS_A_DOMAIN)).round().astype(int)
        layers = trained.layers(inputs[rows], "source" if domain == "source" else "target")
        features.append(getattr(layers, card.plotted_layer).numpy())
        traces.append(trace.take(rows).append_column("domain", pa.repeat(domain, len(rows))))
    stacked = np.concatenate(features)
    tsne = TSNE(perplexity=min(30, (len(stacked) - 1) / 3), max_iter=500, random_state=card.seed, n_jobs=1)
    with threadpool_limits(1):
        x, y = tsne.fit_transform(stacked).T
    table = pa.concat_tables(traces).append_column("x", pa.array(x)).append_column("y", pa.array(y))
    EMBEDDING.write(path, table, task=card.task, method=card.method, seed=card.seed, layer=card.plotted_layer)


def _domains(model: Model, tables: Mapping[str, Path]) -> Iterator[tuple[str, pa.Table, NDArray[np.float32]]]:
    """A run that drew its training samples is shown with just those, as it saw them."""
    card = model.card
    if counts := card.settings.get("samples", {}):
        pool = Pool((tables[role] for role in counts), card.classes, model.network, CPU)
        available = {role: pool.rows[tables[role]] for role in counts}
        drawn = draw(pool, available, counts, card.settings["variation"], card.seed)
        parts = (each.split(list(counts.values())) for each in (drawn.features, drawn.one_hot))
        for (role, rows), features, one_hot in zip(drawn.rows.items(), *parts, strict=True):
            trace = read_trace(tables[role]).take(rows - available[role][0]).drop_columns("label")
            labels = pa.array([card.classes[index] for index in one_hot.argmax(1)])
            yield role, trace.append_column("label", labels).select(list(TRACE)), features.numpy()
    for domain, table in tables.items():
        if domain not in counts:
            yield domain, read_trace(table), read_inputs(table)
