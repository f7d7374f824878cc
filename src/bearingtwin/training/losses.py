"""Kernel discrepancies between a source and a target batch. Equation numbers are those of Liao et al.

Any leading axes count runs that train side by side. The source's rows come before the target's.
"""

from collections.abc import Sequence

import torch
from torch import Tensor

TINY = 1e-12


def gram(features: Tensor, bandwidths: Sequence[float]) -> Tensor:
    """K[i, j] = Σ_b exp(-|x_i - x_j|² / (b s)), where s is the mean squared distance between different rows.

    No gradient flows through s.
    """
    rows = features.shape[-2]
    centred = features - features.detach().mean(-2, keepdim=True)
    products = centred @ centred.mT
    norms = products.diagonal(dim1=-2, dim2=-1)
    squared = norms[..., :, None] + norms[..., None, :] - 2 * products
    scale = (norms.detach().sum(-1) * (2 / (rows - 1))).clamp_min(TINY)
    rates = -1 / (scale[..., None] * features.new_tensor(bandwidths))
    return (squared[..., None, :, :] * rates[..., None, None]).exp().sum(-3)


def discrepancies(kernel: Tensor, source_weights: Tensor, target_weights: Tensor) -> Tensor:
    """For each column of weights, |Σ u_i φ(x_i) / Σ u_i - Σ v_j φ(x_j) / Σ v_j|², computed as wᵀKw.

    A column that is empty on either side, such as a class that the batch lacks, gives zero.
    """
    source_total, target_total = source_weights.sum(-2, keepdim=True), target_weights.sum(-2, keepdim=True)
    present = torch.minimum(source_total, target_total) > TINY
    signed = present * torch.cat(
        [source_weights / source_total.clamp_min(TINY), -target_weights / target_total.clamp_min(TINY)], -2
    )
    return ((kernel @ signed) * signed).sum(-2).clamp_min(0)


def marginal(kernel: Tensor, source_rows: int) -> Tensor:
    """The maximum mean discrepancy, Eqs. 2 and 5."""
    ones = torch.ones_like(kernel[..., :1])
    return discrepancies(kernel, ones[..., :source_rows, :], ones[..., source_rows:, :])[..., 0]


def marginal_and_conditional(
    kernel: Tensor, source_labels: Tensor, target_labels: Tensor
) -> tuple[Tensor, Tensor]:
    """Eq. 5, and Eq. 6 for each class, from one-hot or soft labels."""
    weights = [
        torch.nn.functional.pad(labels, (1, 0), value=1.0) for labels in (source_labels, target_labels)
    ]
    terms = discrepancies(kernel, *weights)
    return terms[..., 0], terms[..., 1:]
