"""Diagnose rolling-bearing faults when labelled fault data is scarce.

The names below are the common ones; docs/python.md shows them in use. Each is imported on first use, so that
`import bearingtwin` does not wait for torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from bearingtwin.deferred import declared_imports

if TYPE_CHECKING:
    from bearingtwin.bearings import Bearing
    from bearingtwin.data.readers import read_signal
    from bearingtwin.errors import BearingtwinError
    from bearingtwin.evaluation.prediction import predict
    from bearingtwin.notebook.scores import Scores
    from bearingtwin.notebook.training import train
    from bearingtwin.notebook.windows import Windows, load_windows
    from bearingtwin.simulation.parameters import Simulation
    from bearingtwin.simulation.run import simulate
    from bearingtwin.training.classifier import Classifier, Layers
    from bearingtwin.training.losses import reverse_gradient
    from bearingtwin.training.method import Batch, Method, Recorded
    from bearingtwin.training.model import Model
    from bearingtwin.twin.diagnosis import diagnose
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(import_module(declared_imports(__file__)[name]), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__all__ = [
    "Batch",
    "Bearing",
    "BearingtwinError",
    "Classifier",
    "Layers",
    "Method",
    "Model",
    "Recorded",
    "Scores",
    "Simulation",
    "Windows",
    "diagnose",
    "load_windows",
    "predict",
    "read_signal",
    "reverse_gradient",
    "simulate",
    "train",
]
