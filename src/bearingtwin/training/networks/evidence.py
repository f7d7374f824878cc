"""The twin's network: one dense layer on the evidence of the envelope's order spectrum.

Adaptation to a real rig adds a second input, the shape of a window's own spectrum, which no twin can know.
"""

from torch import Tensor, nn


class Evidence(nn.Module):
    """An input's first `evidence` values are the evidence, and its last `signature` the spectrum's shape."""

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
