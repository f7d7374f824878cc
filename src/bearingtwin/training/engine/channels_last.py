"""Runs ordinary 1-D layers as 2-D ones with the channels last in memory, which is faster on a CPU."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor
from torch.overrides import TorchFunctionMode


def channels_first(channels_last: Tensor) -> Tensor:
    """Return the axes that torch expects, over memory that stays channels-last even for one channel."""
    return channels_last.reshape(-1).view(channels_last.shape).permute(0, 3, 1, 2)


def _image(signals: Tensor) -> Tensor:
    """From (batch, channels, length) to (batch, channels, 1, length)."""
    return channels_first(signals.mT[:, None])


def _pair(size: Any, first: int) -> Any:
    if size is None or isinstance(size, str):
        return size
    return (first, size) if isinstance(size, int) else (first, *size) if size else None


def _conv1d(
    input: Tensor,
    weight: Tensor,
    bias: Any = None,
    stride: Any = 1,
    padding: Any = 0,
    dilation: Any = 1,
    groups: int = 1,
) -> Tensor:
    sizes = _pair(stride, 1), _pair(padding, 0), _pair(dilation, 1)
    return F.conv2d(_image(input), _image(weight), bias, *sizes, groups).squeeze(2)


def _max_pool1d(
    input: Tensor,
    kernel_size: Any,
    stride: Any = None,
    padding: Any = 0,
    dilation: Any = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Tensor:
    sizes = _pair(kernel_size, 1), _pair(stride, 1), _pair(padding, 0), _pair(dilation, 1)
    return F.max_pool2d(_image(input), *sizes, ceil_mode).squeeze(2)


def _batch_norm(input: Tensor, *arguments: Any, **keywords: Any) -> Tensor:
    return F.batch_norm(_image(input), *arguments, **keywords).squeeze(2)


def _view(input: Tensor, *arguments: Any, **keywords: Any) -> Tensor:
    """Code that expects the usual order in memory may ask for a view that this order does not allow."""
    try:
        return input.view(*arguments, **keywords)
    except RuntimeError:
        return input.contiguous().view(*arguments, **keywords)


_FASTER: dict[object, Callable[..., Tensor]] = {
    F.conv1d: _conv1d,
    F.max_pool1d: _max_pool1d,
    F.batch_norm: _batch_norm,
}


class ChannelsLast(TorchFunctionMode):
    """Within this context, results are the same up to rounding."""

    def __torch_function__(
        self, func: Any, types: Any, args: Sequence[Any] = (), kwargs: Mapping[str, Any] | None = None
    ) -> Any:
        if func is torch.Tensor.view:
            func = _view
        elif func in _FASTER and args and args[0].ndim == 3:
            func = _FASTER[func]
        return func(*args, **(kwargs or {}))
