"""The twin's classifier: two hidden layers on the evidence of the envelope's order spectrum.

Adaptation to a real rig adds a second input, the shape of a window's own spectrum, which no twin can know.
"""

from dataclasses import dataclass

from torch import Tensor

from bearingtwin.training.network import (
    Layers,
    Normalise,
    Parameter,
    Prepared,
    Weights,
    classify,
    dense,
    dense_parameters,
)


@dataclass(frozen=True)
class Net:
    """An input's first `evidence` values are the evidence, and its last `signature` the spectrum's shape."""

    classes: int
    evidence: int
    signature: int = 0
    hidden: int = 64

    @property
    def parameters(self) -> dict[str, Parameter]:
        return {
            **dense_parameters("evidence", self.evidence, self.hidden),
            **(
                {"signature": Parameter((self.signature, self.hidden), self.signature)}
                if self.signature
                else {}
            ),
            **dense_parameters("hidden", self.hidden, self.hidden),
            **dense_parameters("logits", self.hidden, self.classes),
        }

    def prepare(self, inputs: Tensor) -> Prepared:
        return (inputs,)

    def forward(
        self,
        weights: Weights,
        prepared: Prepared,
        rows: Tensor,
        normalise: Normalise,
        keep: Tensor | None = None,
    ) -> Layers:
        inputs = normalise(prepared[0][rows])
        first = dense(weights, "evidence", inputs[..., : self.evidence])
        if self.signature:
            first = first + inputs[..., -self.signature :] @ weights["signature"]
        return classify(weights, first.relu(), keep)
