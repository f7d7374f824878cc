"""The trained classifier of a twin, in NumPy, so that a diagnosis does not wait for torch to load."""

import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from bearingtwin.errors import BearingtwinError
from bearingtwin.recordings import STATES
from bearingtwin.signals.spectra import Floats

OTHER = "other"  # impacts that fit no fault of this bearing at this speed
CLASSES = (*STATES, OTHER)
LAYERS = ("evidence", "hidden", "logits")


@dataclass(frozen=True)
class Classifier:
    """Several copies of `training.networks.orders`, whose mean logits are divided by a temperature."""

    arrays: dict[str, Floats]  # `limits`, `mean`, `sd`, `temperature`, and each weight of every copy

    def logits(self, evidence: Floats) -> Floats:
        # A network extrapolates badly, so evidence beyond the twin's extremes counts as those extremes.
        values = (evidence.clip(*self.arrays["limits"]) - self.arrays["mean"]) / self.arrays["sd"]
        for depth, layer in enumerate(LAYERS):
            inputs = np.maximum(values, 0) if depth else values
            values = inputs @ self.arrays[f"{layer}.weight"] + self.arrays[f"{layer}.bias"]
        logits: Floats = values.mean(0) / self.arrays["temperature"]
        return logits

    def probabilities(self, evidence: Floats) -> Floats:
        """One row for each row of evidence, and one column for each of `CLASSES`."""
        logits = self.logits(evidence)
        shares: Floats = np.exp(logits - np.logaddexp.reduce(logits, 1, keepdims=True))
        return shares

    def save(self, path: Path) -> None:
        np.savez(path, allow_pickle=False, **self.arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            with np.load(path, allow_pickle=False) as file:
                return cls(dict(file))
        except (ValueError, EOFError, zipfile.BadZipFile):
            raise BearingtwinError(f"{path.parent} is damaged; delete it to build the twin again") from None
