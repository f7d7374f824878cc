"""Blocks of convolution, batch normalisation, max pooling and ReLU, as matrix products over both domains.

A small convolution spends most of its time on being set up. Products have no such cost in lanes.
"""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from bearingtwin.training.engine.channels_last import channels_first


def through_blocks(blocks: Sequence[nn.Module], source: Tensor, target: Tensor) -> Tensor:
    """Return what `blocks` in training mode give for each of two equally large batches, up to rounding.

    The convolutions have no bias, and the poolings halve the length, rounding up.
    """
    maps = torch.cat([source, target]).mT  # channels come last
    rows, layers = len(maps), iter(blocks)
    for convolution, norm, _pooling, _relu in zip(layers, layers, layers, layers, strict=True):
        assert isinstance(convolution, nn.Conv1d)
        assert isinstance(norm, nn.BatchNorm1d)
        channels = convolution.out_channels
        filtered = _patches(maps, convolution) @ convolution.weight.mT.flatten(1).T
        image = channels_first(_normalised(filtered.view(2, -1, channels), norm).view(rows, 1, -1, channels))
        peaks = F.max_pool2d(image, (1, 2), ceil_mode=True)
        maps = peaks.permute(0, 2, 3, 1).reshape(rows, -1, channels).relu()
    return maps.mT


def _patches(maps: Tensor, convolution: nn.Conv1d) -> Tensor:
    """One row for each place of the kernel, which holds every channel of each tap in turn."""
    (taps,), (stride,), padding = convolution.kernel_size, convolution.stride, int(convolution.padding[0])
    padded = F.pad(maps, (0, 0, padding, padding))
    if stride > 1:
        return padded.unfold(1, taps, stride).mT.reshape(-1, taps * maps.shape[-1])
    places = padded.shape[1] - taps + 1  # slices have a faster gradient than `unfold`
    return torch.cat([padded[:, tap : tap + places] for tap in range(taps)], -1).flatten(0, 1)


def _normalised(domains: Tensor, norm: nn.BatchNorm1d) -> Tensor:
    """Of shape (domains, values, channels), each domain by its own moments."""
    mean = domains.mean(1, keepdim=True)
    variance = ((domains * domains).mean(1, keepdim=True) - mean * mean).clamp_min(0)
    unbiased = variance * (domains.shape[1] / (domains.shape[1] - 1))
    for running, moments in ((norm.running_mean, mean), (norm.running_var, unbiased)):
        assert running is not None
        assert norm.momentum is not None
        for moment in moments.detach()[:, 0]:
            running.add_((moment - running) * norm.momentum)
    scale = norm.weight * (variance + norm.eps).rsqrt()
    return torch.addcmul(norm.bias - mean * scale, domains, scale)
