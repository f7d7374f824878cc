"""Standardising features: by each domain's batch in training, and by stored moments afterwards."""

from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor

from bearingtwin.training.network import Normalise

EPSILON = 1e-5


def by_batch(domains: int) -> Normalise:
    """Batch normalisation without scale and shift, for each of `domains` equal blocks of rows on its own."""

    def normalise(features: Tensor) -> Tensor:
        blocks = features.unflatten(-2, (domains, -1))
        return Moments.of(blocks)(blocks).flatten(-3, -2)

    return normalise


@dataclass(frozen=True)
class Moments:
    mean: Tensor
    variance: Tensor

    @classmethod
    def of(cls, features: Tensor) -> Self:
        mean = features.mean(-2, keepdim=True)
        centred = features - mean
        return cls(mean, (centred * centred).mean(-2, keepdim=True))

    def to(self, device: torch.device) -> Self:
        return type(self)(self.mean.to(device), self.variance.to(device))

    def __call__(self, features: Tensor) -> Tensor:
        return (features - self.mean) * (self.variance + EPSILON).rsqrt()
