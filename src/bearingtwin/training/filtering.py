"""A 1-D network's first convolution and its max pooling, as one operation.

Only the largest output in each frame gets a gradient, and the input needs none. So the outputs are never
kept, and the backward pass adds up one patch of input a frame instead of running a second convolution.
"""

from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from bearingtwin.training.network import channels_first


def filtered_peaks(filters: Tensor, windows: Tensor, rows: Tensor, stride: int, frame: int) -> Tensor:
    """max_pool1d(conv1d(windows[rows], filters), frame, ceil_mode=True) as (lanes, rows, frames, filters).

    `filters` is (lanes, filters, 1, taps), `windows` (all rows, samples), and `rows` (lanes, rows).
    """
    peaks: Tensor = _FilteredPeaks.apply(filters, windows, rows, stride, frame)  # type: ignore[no-untyped-call]
    return peaks


def patches(windows: Tensor, taps: int, stride: int) -> Tensor:
    """What a filter sees at each of its positions, as (windows, positions, taps)."""
    return windows.unfold(1, taps, stride).contiguous()


def lanes_at_once(filters: Tensor) -> int:
    """A GPU wants all lanes in one call. On a CPU, one lane's outputs fill the cache."""
    return len(filters) if filters.is_cuda else 1


class _FilteredPeaks(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, filters: Tensor, windows: Tensor, rows: Tensor, stride: int, frame: int) -> Tensor:
        ctx.taps, ctx.stride, ctx.parts = filters.shape[-1], stride, []
        peaks, together = [], lanes_at_once(filters)
        for bank, chosen in zip(filters.split(together), rows.split(together), strict=True):
            batch = windows.index_select(0, chosen.flatten())
            # Lanes are groups of channels, and channels come last in memory, where pooling is vectorised.
            outputs = F.conv2d(
                channels_first(batch.view(*chosen.shape, 1, -1).movedim(0, -1)),
                channels_first(bank.flatten(0, 1)[..., None]),
                stride=(1, stride),
                groups=len(bank),
            )
            pooled = F.max_pool2d(outputs, (1, frame), ceil_mode=True, return_indices=True)
            values, places = (
                each[:, :, 0].unflatten(1, bank.shape[:2]).permute(1, 0, 3, 2) for each in pooled
            )
            peaks.append(values)
            ctx.parts.append((batch, places))
        return torch.cat(peaks) if len(peaks) > 1 else peaks[0].contiguous()

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        sums = []
        for (batch, places), part in zip(ctx.parts, gradient.chunk(len(ctx.parts)), strict=True):
            seen = patches(batch, ctx.taps, ctx.stride)
            firsts = torch.arange(len(batch), dtype=torch.int32, device=batch.device) * seen.shape[1]
            chosen = places.int().add_(firsts.view(len(places), -1, 1, 1))
            bags = F.embedding_bag(
                _by_filter(chosen), seen.flatten(0, 1), mode="sum", per_sample_weights=_by_filter(part)
            )
            sums.append(bags.view(len(places), -1, 1, ctx.taps))
        return torch.cat(sums), None, None, None, None


def _by_filter(values: Tensor) -> Tensor:
    """From (lanes, ..., filters) to one row for each lane and filter."""
    lanes = [lane.reshape(-1, lane.shape[-1]).T.contiguous() for lane in values]
    return torch.cat(lanes) if len(lanes) > 1 else lanes[0]
