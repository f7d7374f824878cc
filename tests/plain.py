"""The networks and features again, written the ordinary way. Tests and benchmarks compare against them."""

from itertools import pairwise

import numpy as np
import torch
from scipy import signal, stats
from torch import nn


class Head(nn.Module):
    def __init__(self, inputs, hidden, classes, drop_rate=0.0):
        super().__init__()
        self.hidden, self.logits = nn.Linear(inputs, hidden), nn.Linear(hidden, classes)
        self.dropout = nn.Dropout(drop_rate)

    def forward(self, flatten):
        return self.logits(self.dropout(self.hidden(flatten).relu()))

    def load(self, weights):
        for name in ("hidden", "logits"):
            getattr(self, name).weight.data = weights[f"{name}.weight"].clone()
            getattr(self, name).bias.data = weights[f"{name}.bias"].clone()


class Envelope(nn.Module):
    """Takes standardised windows of one domain, and gives the flatten layer and the logits."""

    def __init__(self, classes):
        super().__init__()
        self.convolution = nn.Conv1d(1, 16, 16, stride=2, bias=False)
        self.norm = nn.BatchNorm1d(80, affine=False)
        self.head = Head(80, 64, classes)

    def flatten(self, windows):
        bands = self.convolution(nn.functional.pad(windows, (0, 14))[:, None])
        rms = (bands.square().mean(-1, keepdim=True) + 1e-6).sqrt()
        levels = [(nn.functional.max_pool1d(bands, 64, ceil_mode=True).relu() / rms + 0.1).log()]
        for _ in range(4):
            levels.append(nn.functional.max_pool1d(levels[-1], 2, ceil_mode=True))
        means = [level.mean(-1) for level in levels]
        return self.norm(torch.cat([means[0], *(b - a for a, b in pairwise(means))], 1))

    def forward(self, windows):
        flatten = self.flatten(windows)
        return flatten, self.head(flatten)

    def load(self, weights):
        self.convolution.weight.data = weights["network.peaks.filters"].clone()
        self.head.load(weights)


class LeNet(nn.Module):
    """Takes standardised features, and gives the logits."""

    def __init__(self, classes, shape):
        super().__init__()
        self.first = nn.Conv2d(1, shape.first_filters, shape.first_kernel)
        self.second = nn.Conv2d(shape.first_filters, shape.second_filters, shape.second_kernel)
        self.head = Head(shape.second_filters, shape.dense_units, classes, shape.drop_rate)

    def forward(self, features):
        image = nn.functional.pad(features, (0, 12)).view(-1, 1, 13, 13)
        second = self.second(nn.functional.max_pool2d(self.first(image).relu(), 3, 2, ceil_mode=True)).relu()
        return self.head(nn.functional.max_pool2d(second, second.shape[-1]).flatten(1))

    def load(self, weights):
        self.first.weight.data = weights["network.first_weight"][:, None].clone()
        self.second.weight.data = (
            weights["network.second_weight"].permute(2, 1, 0).reshape(self.second.weight.shape)
        )
        self.first.bias.data = weights["network.first_bias"].clone()
        self.second.bias.data = weights["network.second_bias"].clone()
        self.head.load(weights)


def features(window, sample_rate_hz, rpm, bearing, spectrum):
    """The 157 features of one window."""
    rms, peak, rectified = np.sqrt(np.mean(window**2)), np.max(np.abs(window)), np.mean(np.abs(window))
    values = [np.mean(window), np.std(window), stats.skew(window), stats.kurtosis(window, fisher=False)]
    values += [np.max(window), np.min(window), np.ptp(window), np.median(window), np.var(window), rms]
    values += [peak / rectified, peak / rms, rms / rectified]
    analysed = np.abs(signal.hilbert(window - window.mean())) if spectrum == "envelope" else window
    amplitudes = 2 * np.abs(np.fft.rfft(analysed - analysed.mean())) / len(window)
    frequencies = np.fft.rfftfreq(len(window), 1 / sample_rate_hz)
    for order in range(1, 7):
        for line in (bearing.bpfi, bearing.bpfo, bearing.bsf):
            above = np.searchsorted(frequencies, order * line * rpm / 60, side="right")
            values += list(amplitudes[above - 4 : above + 4])
    return np.array(values)
