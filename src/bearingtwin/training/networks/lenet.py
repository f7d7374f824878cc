"""The modified LeNet-5 of Ruan et al., on the 157 features laid out row by row as a 13 × 13 image.

    convolution → 3 × 3 max pooling, stride 2 → ReLU → convolution → max pooling → ReLU → FC → dropout → FC

No convolution is padded. The first pooling's windows overlap, and the second covers all that is left, so
every feature reaches the output; two 2 × 2 poolings would drop the last row and column.
"""

from dataclasses import dataclass

import torch.nn.functional as F
from torch import Tensor

from bearingtwin.features.extraction import NAMES
from bearingtwin.training.network import (
    Layers,
    Normalise,
    Parameter,
    Prepared,
    Weights,
    channels_first,
    classify,
    dense_parameters,
)
from bearingtwin.training.winograd import convolve

SIDE = 13


@dataclass(frozen=True)
class Net:
    classes: int
    first_kernel: int
    second_kernel: int
    first_filters: int
    second_filters: int
    dense_units: int
    drop_rate: float

    @property
    def parameters(self) -> dict[str, Parameter]:
        first, second = self.first_kernel**2, self.second_kernel**2
        second_inputs = second * self.first_filters
        return {
            "first.weight": Parameter((self.first_filters, self.first_kernel, self.first_kernel), first),
            "first.bias": Parameter((1, 1, self.first_filters), first),
            "second.weight": Parameter((second, self.first_filters, self.second_filters), second_inputs),
            "second.bias": Parameter((1, self.second_filters), second_inputs),
            **dense_parameters("hidden", self.second_filters, self.dense_units),
            **dense_parameters("logits", self.dense_units, self.classes),
        }

    def prepare(self, inputs: Tensor) -> Prepared:
        return (inputs,)

    def forward(
        self,
        weights: Weights,
        prepared: Prepared,
        rows: Tensor,
        normalise: Normalise,
        keep: Tensor | None = None,
    ) -> Layers:
        """Positions come before rows in memory, so no layer has to rearrange what the last one gave."""
        features = normalise(F.embedding(rows, prepared[0]))
        (lanes, count), kernel = rows.shape, self.first_kernel
        images = F.pad(features.mT, (0, 0, 0, SIDE**2 - len(NAMES))).view(lanes, SIDE, SIDE, count)
        patches = images.unfold(1, kernel, 1).unfold(2, kernel, 1).permute(0, 4, 5, 1, 2, 3)
        filtered = patches.reshape(lanes, kernel**2, -1).mT @ weights["first.weight"].flatten(2).mT
        peaks = _max_pool(filtered.view(lanes, *patches.shape[3:5], -1), (3, 3))
        # A bias is the same at every position, so it is added after pooling, where there are fewer.
        first = (peaks.view(lanes, -1, count, self.first_filters) + weights["first.bias"]).relu_()
        second = convolve(first, weights["second.weight"], peaks.shape[1], self.second_kernel)
        pooled = _max_pool(second.flatten(2)[:, None], (1, second.shape[1])).view(lanes, count, -1)
        return classify(weights, (pooled + weights["second.bias"]).relu_(), keep)


def _max_pool(images: Tensor, window: tuple[int, int]) -> Tensor:
    """At stride 2, over (lanes, height, width, channels)."""
    return F.max_pool2d(channels_first(images), window, 2, ceil_mode=True).permute(0, 2, 3, 1).contiguous()
