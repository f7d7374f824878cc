"""Maps the features of a trained run to two dimensions with t-SNE."""

import copy
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from torch import Tensor

from bearingtwin.evaluation.tsne import tsne
from bearingtwin.tables.results import EMBEDDING
from bearingtwin.tables.windows import TRACE
from bearingtwin.training.device import use_device
from bearingtwin.training.domains import Domain
from bearingtwin.training.mixing import draw
from bearingtwin.training.model import Card, Model

POINTS_A_DOMAIN, MOST_POINTS = 150, 750


def write_embedding(path: Path, model: Path, tables: Mapping[str, Path], network: str | None = None) -> None:
    """`tables` gives the windows of each domain. Large ones are thinned evenly."""
    use_device("cpu")
    trained = Model.load(model, network)
    card, features, traces = trained.card, [], []
    most = max(1, min(POINTS_A_DOMAIN, MOST_POINTS // len(tables)))
    for domain, trace, inputs in _domains(card, tables):
        classifier = trained.classifier
        if domain.startswith("source") and card.normalises_by_domain:
            (classifier := copy.deepcopy(classifier)).normalise_for(inputs)
        rows = np.linspace(0, len(trace) - 1, min(len(trace), most)).round().astype(int)
        features.append(getattr(classifier.layers(inputs[rows]), card.plotted_layer).numpy())
        traces.append(trace.take(rows).append_column("domain", pa.repeat(domain, len(rows))))
    x, y = tsne(np.concatenate(features)).T
    table = pa.concat_tables(traces).append_column("x", pa.array(x)).append_column("y", pa.array(y))
    EMBEDDING.write(path, table, task=card.task, method=card.method, seed=card.seed, layer=card.plotted_layer)


def _domains(card: Card, tables: Mapping[str, Path]) -> Iterator[tuple[str, pa.Table, Tensor]]:
    """A run that drew its training samples is shown with just those, as it saw them."""
    domains = {role: Domain(path, card.input, card.classes) for role, path in tables.items()}
    if card.network == "lenet":
        mix: Mapping[str, Any] = card.settings
        available = {role: domains[role].labelled for role in mix["samples"]}
        for role, ((inputs, labels), rows) in draw(
            available, mix["samples"], mix["variation"], card.seed
        ).items():
            trace = domains.pop(role).trace.take(rows).drop_columns("label")
            names = pa.array([card.classes[index] for index in labels])
            yield role, trace.append_column("label", names).select(list(TRACE)), inputs
    for role, domain in domains.items():
        yield role, domain.trace, domain.inputs
