"""A small image network that reads 157 features of the signal, laid out as a 13 × 13 picture.

It is the modified LeNet-5 of Ruan et al., which lays them out row by row:

    convolution → 3 × 3 max pooling, stride 2 → ReLU → convolution → max pooling → ReLU

Its two dense layers, with dropout between them, are the classifier's. No convolution is padded. The first
pooling's windows overlap, and the second covers all that is left, so every feature reaches the output; two
2 × 2 poolings would drop the last row and column.
"""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from bearingtwin.training.engine.channels_last import channels_first
from bearingtwin.training.engine.winograd import convolve

SIDE = 13


class LeNet(nn.Module):
    """The two convolutions and poolings of the modified LeNet-5.

    Args:
        first_kernel: the side of the first convolution's square kernel.
        second_kernel: that of the second.
        first_filters: the number of the first convolution's filters.
        second_filters: that of the second, and so of the features that the network gives.
    """

    def __init__(
        self, first_kernel: int, second_kernel: int, first_filters: int, second_filters: int
    ) -> None:
        super().__init__()
        self.first_kernel, self.second_kernel = first_kernel, second_kernel
        first, second = first_kernel**2, second_kernel**2 * first_filters
        self.first_weight = _uniform(first, first_filters, first_kernel, first_kernel)
        self.first_bias = _uniform(first, first_filters)
        self.second_weight = _uniform(second, second_kernel**2, first_filters, second_filters)
        self.second_bias = _uniform(second, second_filters)

    def forward(self, inputs: Tensor) -> Tensor:
        """Return the features. Positions come before rows in memory, so no layer rearranges them."""
        count, kernel = len(inputs), self.first_kernel
        images = F.pad(inputs[:, 0].T, (0, 0, 0, SIDE**2 - inputs.shape[-1])).reshape(SIDE, SIDE, count)
        patches = images.unfold(0, kernel, 1).unfold(1, kernel, 1).permute(3, 4, 0, 1, 2)
        filtered = patches.reshape(kernel**2, -1).T @ self.first_weight.flatten(1).T
        peaks = _max_pool(filtered.view(*patches.shape[2:4], -1), (3, 3))
        # A bias is the same at every position, so it is added after pooling, where there are fewer.
        first = (peaks.view(-1, count, len(self.first_bias)) + self.first_bias).relu_()
        second = convolve(first, self.second_weight, len(peaks), self.second_kernel)
        pooled = _max_pool(second.flatten(1)[None], (1, len(second))).view(count, -1)
        return (pooled + self.second_bias).relu_()


def _uniform(fan_in: int, *shape: int) -> nn.Parameter:
    """Within ±1/√(fan in), as in torch's own layers."""
    return nn.Parameter(torch.empty(shape).uniform_(-(fan_in**-0.5), fan_in**-0.5))


def _max_pool(image: Tensor, window: tuple[int, int]) -> Tensor:
    """At stride 2, over (height, width, channels)."""
    return F.max_pool2d(channels_first(image[None]), window, 2, ceil_mode=True).permute(0, 2, 3, 1).squeeze(0)
