"""A network's first convolution and its max pooling, as one operation.

Only the largest output in each pooling window gets a gradient, and the input needs none. So the outputs are
never kept, and the backward pass adds up one patch of input a window instead of running a second convolution.
"""

from typing import Any, NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

Pair = tuple[int, int]


class Geometry(NamedTuple):
    """Each as (height, width)."""

    stride: Pair
    pool: Pair
    pool_stride: Pair


def filtered_peaks(filters: Tensor, images: Tensor, rows: Tensor, geometry: Geometry) -> Tensor:
    """max_pool2d(conv2d(images[rows], filters), ceil_mode=True) as (lanes, rows, height, width, filters).

    `filters` is (lanes, filters, height, width), `images` (all rows, height, width), `rows` (lanes, rows).
    """
    peaks: Tensor = _FilteredPeaks.apply(filters, images, rows, geometry)  # type: ignore[no-untyped-call]
    return peaks


def patches(images: Tensor, kernel: Pair, stride: Pair) -> Tensor:
    """What a filter sees at each of its positions, as (images, positions, taps)."""
    windows = images.unfold(1, kernel[0], stride[0]).unfold(2, kernel[1], stride[1])
    return windows.contiguous().view(len(images), -1, kernel[0] * kernel[1])


def lanes_at_once(filters: Tensor) -> int:
    """A GPU wants all lanes in one call. On a CPU, one lane's outputs fill the cache."""
    return len(filters) if filters.is_cuda else 1


class _FilteredPeaks(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, filters: Tensor, images: Tensor, rows: Tensor, geometry: Geometry) -> Tensor:
        ctx.kernel, ctx.stride, ctx.parts = filters.shape[2:], geometry.stride, []
        peaks, together = [], lanes_at_once(filters)
        for bank, chosen in zip(filters.split(together), rows.split(together), strict=True):
            batch = images.index_select(0, chosen.flatten())
            # Lanes are groups of channels, and channels come last in memory, where pooling is vectorised.
            outputs = F.conv2d(
                _channels_first(batch.unflatten(0, chosen.shape).movedim(0, -1)),
                _channels_first(bank.flatten(0, 1)[..., None]),
                stride=geometry.stride,
                groups=len(bank),
            )
            pooled = F.max_pool2d(
                outputs, geometry.pool, geometry.pool_stride, ceil_mode=True, return_indices=True
            )
            values, places = (each.unflatten(1, bank.shape[:2]).permute(1, 0, 3, 4, 2) for each in pooled)
            peaks.append(values)
            ctx.parts.append((batch, places))
        return torch.cat(peaks) if len(peaks) > 1 else peaks[0].contiguous()

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        sums = []
        for (batch, places), part in zip(ctx.parts, gradient.chunk(len(ctx.parts)), strict=True):
            seen = patches(batch, ctx.kernel, ctx.stride)
            firsts = torch.arange(len(batch), dtype=torch.int32, device=batch.device) * seen.shape[1]
            chosen = places.int().add_(firsts.view(len(places), -1, 1, 1, 1))
            bags = F.embedding_bag(
                _by_filter(chosen), seen.flatten(0, 1), mode="sum", per_sample_weights=_by_filter(part)
            )
            sums.append(bags.view(len(places), -1, *ctx.kernel))
        return torch.cat(sums), None, None, None


def _channels_first(channels_last: Tensor) -> Tensor:
    """The axes that torch expects, over memory that stays channels-last even for a single channel."""
    return channels_last.reshape(-1).view(channels_last.shape).permute(0, 3, 1, 2)


def _by_filter(values: Tensor) -> Tensor:
    """From (lanes, ..., filters) to one row for each lane and filter."""
    lanes = [lane.reshape(-1, lane.shape[-1]).T.contiguous() for lane in values]
    return torch.cat(lanes) if len(lanes) > 1 else lanes[0]
