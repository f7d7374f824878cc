"""A 1-D network's first convolution and its max pooling, as one operation.

Only the largest output in each frame gets a gradient. Where the input needs none, the outputs are never kept,
and the backward pass adds up one patch of input a frame instead of running a second convolution.
"""

from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from bearingtwin.training.engine.channels_last import channels_first


def filtered_peaks(filters: Tensor, windows: Tensor, stride: int, frame: int) -> Tensor:
    """Return max_pool1d(conv1d(windows, filters), frame, ceil_mode=True) as (windows, frames, filters).

    `filters` is (filters, 1, taps), and `windows` (windows, samples).
    """
    if windows.requires_grad:
        return F.max_pool1d(F.conv1d(windows[:, None], filters, stride=stride), frame, ceil_mode=True).mT
    peaks: Tensor = _FilteredPeaks.apply(filters[None], windows[None], stride, frame)[0]  # type: ignore[no-untyped-call]
    return peaks[0]


def patches(windows: Tensor, taps: int, stride: int) -> Tensor:
    """Return what a filter sees at each of its positions, as (windows, positions, taps)."""
    return windows.unfold(1, taps, stride).contiguous()


def lanes_at_once(filters: Tensor) -> int:
    """Return how many lanes one call takes: all on a GPU, and one on a CPU, whose cache it fills."""
    return len(filters) if filters.is_cuda else 1


class _FilteredPeaks(torch.autograd.Function):
    """With a leading axis of lanes on everything. It also gives the place of each peak."""

    @staticmethod
    def forward(filters: Tensor, windows: Tensor, stride: int, frame: int) -> tuple[Tensor, Tensor]:
        parts, together = [], lanes_at_once(filters)
        for bank, batch in zip(filters.split(together), windows.split(together), strict=True):
            # Lanes are groups of channels, and channels come last in memory, where pooling is vectorised.
            outputs = F.conv2d(
                channels_first(batch[:, :, None].movedim(0, -1)),
                channels_first(bank.flatten(0, 1)[..., None]),
                stride=(1, stride),
                groups=len(bank),
            )
            pooled = F.max_pool2d(outputs, (1, frame), ceil_mode=True, return_indices=True)
            parts.append([each[:, :, 0].unflatten(1, bank.shape[:2]).permute(1, 0, 3, 2) for each in pooled])
        peaks, places = map(torch.cat, zip(*parts, strict=True))
        return peaks, places

    @staticmethod
    def setup_context(
        ctx: Any, inputs: tuple[Tensor, Tensor, int, int], output: tuple[Tensor, Tensor]
    ) -> None:
        filters, ctx.windows, ctx.stride, _ = inputs
        ctx.taps, ctx.places = filters.shape[-1], output[1]
        ctx.mark_non_differentiable(output[1])
        ctx.set_materialize_grads(False)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor, _: None) -> tuple[Tensor | None, ...]:
        lanes, count = ctx.windows.shape[:2]
        together, positions = lanes_at_once(gradient), (ctx.windows.shape[-1] - ctx.taps) // ctx.stride + 1
        firsts = torch.arange(lanes * count, dtype=torch.int32, device=gradient.device) % (together * count)
        chosen = ctx.places.int().add_(firsts.view(lanes, count, 1, 1) * positions)
        by_filter = [each.flatten(1, 2).mT.contiguous().split(together) for each in (chosen, gradient)]
        sums = [
            F.embedding_bag(
                rows.flatten(0, 1),
                patches(batch.flatten(0, 1), ctx.taps, ctx.stride).flatten(0, 1),
                mode="sum",
                per_sample_weights=weights.flatten(0, 1),
            )
            for batch, rows, weights in zip(ctx.windows.split(together), *by_filter, strict=True)
        ]
        return torch.cat(sums).view(lanes, -1, 1, ctx.taps), None, None, None

    @staticmethod
    def vmap(
        info: Any, in_dims: tuple[int, ...], filters: Tensor, windows: Tensor, stride: int, frame: int
    ) -> tuple[tuple[Tensor, ...], tuple[int, int]]:
        laned = (
            each.movedim(axis, 0).squeeze(1) for each, axis in zip((filters, windows), in_dims, strict=False)
        )
        outputs = _FilteredPeaks.apply(*laned, stride, frame)  # type: ignore[no-untyped-call]
        return tuple(each[:, None] for each in outputs), (0, 0)
