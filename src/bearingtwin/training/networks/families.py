"""The detector's network, which weighs the families of peaks in an envelope spectrum."""

import math

import torch
from torch import Tensor, nn

from bearingtwin.twin.detector.network import layer_sizes, read


class Families(nn.Module):
    """Reads each family of peaks in the envelope spectrum, first alone and then beside the others.

    Its input has the shape (batch, families, values).

    Args:
        features: How many of a family's first values describe it.
        width: The units of each layer.
        signature: How many of the last values are the shape of the window's own spectrum. No simulation can
            know that shape, so only the adaptation to a real rig reads it.
    """

    def __init__(self, features: int, width: int, signature: int = 0) -> None:
        super().__init__()
        self.features, self.weights = features, nn.ParameterDict()
        for name, (inputs, outputs) in layer_sizes(features, width).items():
            self.weights[f"{name}_weight"] = torch.randn(inputs, outputs) / math.sqrt(inputs)
            self.weights[f"{name}_bias"] = torch.zeros(outputs)
        self.signature = nn.Linear(signature, width, bias=False) if signature else None
        if self.signature:
            nn.init.zeros_(self.signature.weight)

    def forward(self, inputs: Tensor) -> Tensor:
        whole: Tensor = read(dict(self.weights), inputs[..., : self.features], torch)[1]
        if self.signature:
            # Bounded, so that a later fault, which sounds like nothing seen, is still named by its evidence.
            whole = whole + self.signature(inputs[:, 0, -self.signature.in_features :].tanh())
        return whole
