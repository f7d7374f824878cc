"""A small 1-D CNN that describes how peaky each of its frequency bands is, at each time scale.

    convolution → divide by its r.m.s. → max pooling → log → pyramid of max pooling → batch norm → FC → FC

Which bands a fault excites differs from rig to rig, so each band's level is divided out. What remains is how
the peaks grow as the stretch of time doubles: little for noise, at short scales for regular impacts, and at
long scales for impacts that come and go with the shaft.
"""

from dataclasses import dataclass
from itertools import pairwise

import torch
import torch.nn.functional as F
from torch import Tensor

from bearingtwin.training.filtering import filtered_peaks, patches
from bearingtwin.training.network import (
    Layers,
    Normalise,
    Parameter,
    Prepared,
    Weights,
    classify,
    dense_parameters,
)

FLOOR = 0.1  # keeps the logarithm finite in a silent frame
EPSILON = 1e-6


@dataclass(frozen=True)
class Net:
    classes: int
    filters: int = 16
    taps: int = 16
    stride: int = 2
    frame: int = 64  # outputs of the convolution
    levels: int = 5
    hidden: int = 64

    @property
    def parameters(self) -> dict[str, Parameter]:
        return {
            "filters": Parameter((self.filters, 1, self.taps), self.taps),
            **dense_parameters("hidden", self.filters * self.levels, self.hidden),
            **dense_parameters("logits", self.hidden, self.classes),
        }

    def prepare(self, inputs: Tensor) -> Prepared:
        """Standardised windows, each with the matrix R for which wᵀRw is filter w's mean square output."""
        centred = inputs - inputs.mean(1, keepdim=True)
        centred /= centred.abs().amax(1, keepdim=True).clamp_min(1e-30)  # no unit overflows the squares
        windows = centred / centred.square().mean(1, keepdim=True).sqrt().clamp_min(1e-30)
        windows = F.pad(windows, (0, self.taps - self.stride))
        seen = (patches(chunk, self.taps, self.stride) for chunk in windows.split(8))
        return windows, torch.cat([(each.mT @ each).flatten(1) / each.shape[1] for each in seen])

    def forward(
        self,
        weights: Weights,
        prepared: Prepared,
        rows: Tensor,
        normalise: Normalise,
        keep: Tensor | None = None,
    ) -> Layers:
        windows, correlations = prepared
        filters = weights["filters"]
        power = F.embedding(rows, correlations) @ (filters.mT * filters).flatten(2).mT
        peaks = filtered_peaks(filters, windows, rows, self.stride, self.frame)
        crest = (peaks.relu() * (power.clamp_min(0) + EPSILON).rsqrt()[:, :, None] + FLOOR).log()
        level = crest.flatten(0, 1)[:, None].permute(0, 3, 1, 2)
        means = [crest.mean(2)]
        for _ in range(self.levels - 1):
            level = F.max_pool2d(level, (1, 2), ceil_mode=True)
            means.append(level.permute(0, 2, 3, 1).mean(2).view_as(power))
        growth = [means[0], *(longer - shorter for shorter, longer in pairwise(means))]
        return classify(weights, normalise(torch.cat(growth, -1)), keep)
