"""A small network that learns frequency bands, and measures how impulsive the signal is in each.

    convolution → divide by its r.m.s. → max pooling → log → pyramid of max pooling → batch normalisation

Which resonances a fault excites differs from rig to rig, so each band's level is divided out. What remains is
how the peaks grow as the stretch of time doubles: little for noise, at short scales for regular impacts, and
at long scales for impacts that come and go with the shaft. All channels share the filters.
"""

from collections import OrderedDict
from itertools import pairwise

import torch
import torch.nn.functional as F
from pydantic import PositiveInt
from torch import Tensor, nn

from bearingtwin.training.engine.filtering import filtered_peaks, patches
from bearingtwin.training.engine.prepared import Fixed

FLOOR = 0.1  # keeps the logarithm finite in a silent frame
EPSILON = 1e-6


class Envelope(nn.Sequential):
    """The filters, the pooling of their peaks, and the batch normalisation of the result.

    Args:
        channels: those of the input.
        filters: the number of bands.
        taps: the length of each filter, in samples.
        stride: the samples from one output of a filter to the next.
        frame: the outputs in the shortest stretch whose peak is taken.
        levels: the number of time scales. Each is twice as long as the last.
    """

    trains_in_lanes = True

    def __init__(
        self,
        channels: int = 1,
        filters: PositiveInt = 16,
        taps: PositiveInt = 16,
        stride: PositiveInt = 2,
        frame: PositiveInt = 64,
        levels: PositiveInt = 5,
    ) -> None:
        layers = OrderedDict[str, nn.Module](
            correlate=_Correlate(taps, stride),
            peaks=_Peaks(filters, taps, stride, frame, levels),
            norm=nn.BatchNorm1d(channels * filters * levels, affine=False),
        )
        super().__init__(layers)

    def across_domains(self, source: Tensor, target: Tensor) -> Tensor:
        """Return the features of both batches, in fewer operations than two calls take."""
        correlate, peaks, norm = self
        features = peaks(correlate(torch.cat([source, target])))
        return torch.cat([norm(domain) for domain in features.split([len(source), len(target)])])


class _Correlate(Fixed):
    """Puts before each padded window the matrix R for which wᵀRw is the mean square output of a filter w."""

    def __init__(self, taps: int, stride: int) -> None:
        super().__init__()
        self.taps, self.stride = taps, stride

    def forward(self, inputs: Tensor) -> Tensor:
        windows = F.pad(inputs.flatten(0, 1), (0, self.taps - self.stride))
        seen = (patches(chunk, self.taps, self.stride) for chunk in windows.split(8))
        correlations = torch.cat([(each.mT @ each).flatten(1) / each.shape[1] for each in seen])
        return torch.cat([correlations, windows], 1).view(*inputs.shape[:2], -1)


class _Peaks(nn.Module):
    def __init__(self, filters: int, taps: int, stride: int, frame: int, levels: int) -> None:
        super().__init__()
        self.filters = nn.Parameter(torch.empty(filters, 1, taps).uniform_(-(taps**-0.5), taps**-0.5))
        self.taps, self.stride, self.frame, self.levels = taps, stride, frame, levels

    def forward(self, inputs: Tensor) -> Tensor:
        correlations, windows = inputs.flatten(0, 1).tensor_split([self.taps**2], dim=1)
        power = correlations @ (self.filters.mT * self.filters).flatten(1).T
        peaks = filtered_peaks(self.filters, windows, self.stride, self.frame)
        crest = (peaks.relu() * (power.clamp_min(0) + EPSILON).rsqrt()[:, None] + FLOOR).log()
        level, means = crest[:, None].permute(0, 3, 1, 2), [crest.mean(1)]
        for _ in range(self.levels - 1):
            level = F.max_pool2d(level, (1, 2), ceil_mode=True)
            means.append(level.permute(0, 2, 3, 1).mean((1, 2)))
        growth = [means[0], *(longer - shorter for shorter, longer in pairwise(means))]
        return torch.cat(growth, -1).view(len(inputs), -1)
