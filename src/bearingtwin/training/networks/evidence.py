"""One dense layer that weighs the peaks at the bearing's fault frequencies in the envelope spectrum.

No study trains it. It is the network of stored twin models of format version 1.
"""

from torch import Tensor, nn


class Evidence(nn.Module):
    """The network of the study `twin`.

    Adaptation to a real rig adds a second input, the shape of a window's own spectrum, which no simulation
    can know.

    Args:
        evidence: how many of an input's first values describe the peaks.
        signature: how many of its last values give the spectrum's shape.
        hidden: the number of features that the layer gives.
    """

    def __init__(self, evidence: int, signature: int = 0, hidden: int = 64) -> None:
        super().__init__()
        self.evidence = nn.Linear(evidence, hidden)
        self.signature = nn.Linear(signature, hidden, bias=False) if signature else None
        if self.signature:
            nn.init.zeros_(self.signature.weight)

    def forward(self, inputs: Tensor) -> Tensor:
        first: Tensor = self.evidence(inputs[:, 0, : self.evidence.in_features])
        if self.signature:
            first = first + self.signature(inputs[:, 0, -self.signature.in_features :])
        return first.relu()
