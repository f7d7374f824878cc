"""The supervised loss."""

from torch import Tensor


def cross_entropy(logits: Tensor, labels: Tensor) -> Tensor:
    """Eq. 3 of Liao et al., from one-hot labels. Any leading axes count runs."""
    return -(logits.log_softmax(-1) * labels).sum(-1).mean(-1)
