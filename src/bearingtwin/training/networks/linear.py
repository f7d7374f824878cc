"""One dense layer. With weights set by hand, it holds the classical envelope-peak rule."""

from dataclasses import dataclass

from torch import Tensor

from bearingtwin.training.network import (
    Layers,
    Normalise,
    Parameter,
    Prepared,
    Weights,
    dense,
    dense_parameters,
)


@dataclass(frozen=True)
class Net:
    classes: int
    inputs: int

    @property
    def parameters(self) -> dict[str, Parameter]:
        return dense_parameters("logits", self.inputs, self.classes)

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
        logits = dense(weights, "logits", normalise(prepared[0][rows]))
        return Layers(logits, logits, logits)
