"""What a method sees of one training step, and what it gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor

from bearingtwin.training.losses import gram, marginal_and_conditional
from bearingtwin.training.network import Layers


@dataclass(frozen=True)
class Step:
    layers: Layers  # the source's rows, then the target's
    source_labels: Tensor  # one-hot
    bandwidths: Sequence[float]

    @property
    def source_rows(self) -> int:
        return self.source_labels.shape[-2]

    @property
    def target_logits(self) -> Tensor:
        return self.layers.logits[..., self.source_rows :, :]

    def soft_labels(self) -> Tensor:
        """The target's class probabilities. They serve as weights, so no gradient flows through them."""
        return self.target_logits.detach().softmax(-1)

    def hard_labels(self) -> Tensor:
        """The target's most probable classes, one-hot."""
        logits = self.target_logits
        return torch.zeros_like(logits).scatter_(-1, logits.argmax(-1, keepdim=True), 1)

    def discrepancies(self, target_labels: Tensor) -> tuple[Tensor, Tensor]:
        """The marginal term and the term of each class, at the flatten layer."""
        kernel = gram(self.layers.flatten, self.bandwidths)
        return marginal_and_conditional(kernel, self.source_labels, target_labels)


@dataclass(frozen=True)
class Transfer:
    """Named losses, whose sum is multiplied by λ, and further values to record."""

    losses: Mapping[str, Tensor]
    records: Mapping[str, Tensor] = field(default_factory=dict)
