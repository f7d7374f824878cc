"""Losses between a source and a target batch. Equation numbers are those of Liao et al.

Where one tensor holds both, the source's rows come before the target's.
"""

import torch
from torch import Tensor

TINY = 1e-12


def gram(features: Tensor, bandwidths: Tensor) -> Tensor:
    """Return the sum of Gaussian kernels between all rows of `features`, one for each of `bandwidths`.

    K[i, j] = Σ_b exp(-|x_i - x_j|² / (b s)), where s is the mean squared distance between different rows.

    No gradient flows through s.
    """
    rows = features.shape[-2]
    centred = features - features.detach().mean(-2, keepdim=True)
    products = centred @ centred.mT
    norms = products.diagonal(dim1=-2, dim2=-1)
    squared = norms[..., :, None] + norms[..., None, :] - 2 * products
    scale = (norms.detach().sum(-1) * (2 / (rows - 1))).clamp_min(TINY)
    rates = -1 / (scale[..., None] * bandwidths)
    return (squared[..., None, :, :] * rates[..., None, None]).exp().sum(-3)


def one_hot(labels: Tensor, like: Tensor) -> Tensor:
    """Return one-hot rows with the columns and type of `like`. Unlike torch's own, this works in lanes."""
    return (labels[:, None] == torch.arange(like.shape[-1], device=like.device)).to(like.dtype)


def reverse_gradient(features: Tensor, weight: float | Tensor = 1.0) -> Tensor:
    """The gradient reversal layer of Ganin et al. (2016).

    Args:
        features: any tensor, such as the input of a domain discriminator.
        weight: the factor of the gradient that flows back, before its sign is changed.

    Returns:
        The same values. What comes after them descends on a loss, and what comes before them ascends.
    """
    return features.detach() + weight * (features.detach() - features)


def discrepancies(kernel: Tensor, source_weights: Tensor, target_weights: Tensor) -> Tensor:
    """Return the squared distance between the domains' weighted means, for each column of weights.

    That is |Σ u_i φ(x_i) / Σ u_i - Σ v_j φ(x_j) / Σ v_j|², computed from the `gram` matrix as wᵀKw.

    A column that is empty on either side, such as a class that the batch lacks, gives zero.
    """
    source_total, target_total = source_weights.sum(-2, keepdim=True), target_weights.sum(-2, keepdim=True)
    present = torch.minimum(source_total, target_total) > TINY
    signed = present * torch.cat(
        [source_weights / source_total.clamp_min(TINY), -target_weights / target_total.clamp_min(TINY)], -2
    )
    return ((kernel @ signed) * signed).sum(-2).clamp_min(0)


def marginal(kernel: Tensor, source_rows: int) -> Tensor:
    """Return the maximum mean discrepancy (MMD) from the `gram` matrix of both domains, Eqs. 2 and 5."""
    ones = torch.ones_like(kernel[..., :1])
    return discrepancies(kernel, ones[..., :source_rows, :], ones[..., source_rows:, :])[..., 0]


def marginal_and_conditional(
    kernel: Tensor, source_labels: Tensor, target_labels: Tensor
) -> tuple[Tensor, Tensor]:
    """Return the MMD of all rows (Eq. 5) and of each class (Eq. 6), from one-hot or soft labels."""
    weights = [
        torch.nn.functional.pad(labels, (1, 0), value=1.0) for labels in (source_labels, target_labels)
    ]
    terms = discrepancies(kernel, *weights)
    return terms[..., 0], terms[..., 1:]
