"""The t-SNE plots of a report, as coordinates that the page draws itself. A picture is 100 times larger."""

import base64
import json
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from bearingtwin.plots.settings import Plots
from bearingtwin.plots.tsne import LAYERS, groups_of
from bearingtwin.reporting.facts import StudyFacts
from bearingtwin.reporting.formats import percent
from bearingtwin.tables.results import EMBEDDING

MOST_BYTES = 4_000_000  # for one study, so that the page can be mailed


class Maps(NamedTuple):
    """The t-SNE plots of one study, as the page's script takes them."""

    shown: list[dict[str, Any]]
    left_out: int  # for lack of room


def maps_of(study: StudyFacts, runs: pd.DataFrame, style: Plots) -> Maps:
    """Return each plotted run's names and points. Where they do not all fit, the last seeds are left out.

    `runs` needs the columns `setup`, and `task_title` and `entrant` for the words in the picker.
    """
    rows = {
        (row["task"], row["method"], row["seed"], row["setup"]): (place, row)
        for place, row in enumerate(runs.to_dict("records"))
    }
    found, size = {}, 0
    for each in sorted(study.plotted, key=lambda each: each.seed):
        place, run = rows[each.task, each.method, each.seed, each.setup]
        groups = groups_of(EMBEDDING.read(each.embedding, ["label", "domain", "x", "y"]), style)
        points = np.concatenate([group.points for group in groups])
        low, span = points.min(0), np.maximum(np.ptp(points, axis=0), 1e-30)
        bytes_of = [
            (255 * (group.points - low) / span).round().astype(np.uint8).tobytes() for group in groups
        ]
        plot = {
            "run": [run["task_title"], run["entrant"], str(each.seed)],
            "accuracy": percent(run["accuracy"]),
            "layer": LAYERS[EMBEDDING.details(each.embedding)["layer"]],
            "groups": [
                [*group[:-1], base64.b64encode(data).decode()]
                for group, data in zip(groups, bytes_of, strict=True)
            ],
        }
        if (size := size + len(json.dumps(plot))) > MOST_BYTES:
            break
        found[place] = plot
    return Maps(
        [found[place] for place in sorted(found)], len({each[1:] for each in study.plotted}) - len(found)
    )
