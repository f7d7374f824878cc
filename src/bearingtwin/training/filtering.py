"""A bank of learned filters followed by max pooling, as one operation.

Of all the filters' outputs, only the largest in each frame gets a gradient. So the outputs are never kept, and
the backward pass reads one patch of signal a frame instead of running a second convolution.
"""

from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor


def filtered_peaks(filters: Tensor, signals: Tensor, rows: Tensor, stride: int, frame: int) -> Tensor:
    """max_pool1d(conv1d(signals[rows], filters, stride), frame) for each lane, with the filters' axis last.

    `filters` is (lanes, filters, taps), `signals` is (all rows, samples) and `rows` is (lanes, rows).
    The number of samples is a multiple of `stride`.
    """
    peaks: Tensor = _FilteredPeaks.apply(filters, signals, rows, stride, frame)  # type: ignore[no-untyped-call]
    return peaks


def lanes_at_once(filters: Tensor) -> int:
    """A GPU wants all lanes in one call. On a CPU, one lane's outputs fill the cache."""
    return len(filters) if filters.is_cuda else 1


class _FilteredPeaks(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, filters: Tensor, signals: Tensor, rows: Tensor, stride: int, frame: int) -> Tensor:
        ctx.stride, ctx.taps, ctx.parts = stride, filters.shape[-1], []
        peaks, together = [], lanes_at_once(filters)
        for bank, chosen in zip(filters.split(together), rows.split(together), strict=True):
            batch = signals.index_select(0, chosen.flatten()).view(*chosen.shape, -1)
            # Lanes are groups of channels, and channels come last in memory, where pooling is vectorised.
            image = batch.permute(1, 2, 0).contiguous()[:, None].permute(0, 3, 1, 2)
            kernel = bank.reshape(-1, 1, ctx.taps, 1).permute(0, 3, 1, 2)
            outputs = F.conv2d(image, kernel, stride=(1, stride), groups=len(bank))
            values, places = (
                tensor[:, :, 0].unflatten(1, bank.shape[:2])
                for tensor in F.max_pool2d(outputs, (1, frame), return_indices=True)
            )
            peaks.append(values.permute(1, 0, 3, 2))
            ctx.parts.append((batch, places))
        return torch.cat(peaks)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        sums = []
        for (batch, places), part in zip(ctx.parts, gradient.chunk(len(ctx.parts)), strict=True):
            lanes, rows, samples = batch.shape
            starts = torch.arange(lanes * rows, device=batch.device).view(lanes, 1, rows, 1) * (
                samples // ctx.stride
            )
            chosen = (places.permute(1, 2, 0, 3).contiguous() + starts).flatten(2).flatten(0, 1)
            patches = batch.view(-1).unfold(0, ctx.taps, ctx.stride).contiguous()
            scales = part.permute(0, 3, 1, 2).reshape(chosen.shape)
            sums.append(
                F.embedding_bag(chosen, patches, mode="sum", per_sample_weights=scales).view(
                    lanes, -1, ctx.taps
                )
            )
        return torch.cat(sums), None, None, None, None
