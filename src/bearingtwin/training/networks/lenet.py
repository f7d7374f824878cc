"""The modified LeNet-5 of Ruan et al., on the 157 features laid out row by row as a 13 × 13 image.

    convolution → 3 × 3 max pooling, stride 2 → ReLU → convolution → max pooling → ReLU → FC → dropout → FC

No convolution is padded. The first pooling's windows overlap, and the second covers all that is left, so
every feature reaches the output; two 2 × 2 poolings would drop the last row and column.
"""

from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor

from bearingtwin.features.extraction import NAMES
from bearingtwin.training.filtering import Geometry, filtered_peaks
from bearingtwin.training.network import (
    Layers,
    Normalise,
    Parameter,
    Prepared,
    Weights,
    classify,
    dense_parameters,
)
from bearingtwin.training.winograd import convolve

SIDE = 13
FIRST_POOLING = Geometry(stride=(1, 1), pool=(3, 3), pool_stride=(2, 2))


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
        """A bias is the same at every position, so it is added after pooling, where there are fewer."""
        features = normalise(F.embedding(rows, prepared[0]))
        images = F.pad(features, (0, SIDE**2 - len(NAMES))).view(-1, SIDE, SIDE)
        order = torch.arange(len(images), device=rows.device).view_as(rows)
        peaks = filtered_peaks(weights["first.weight"], images, order, FIRST_POOLING)
        first = (peaks.flatten(2, 3).transpose(1, 2).contiguous() + weights["first.bias"]).relu_()
        second = convolve(first, weights["second.weight"], peaks.shape[2], self.second_kernel)
        pooled = F.max_pool2d(second.permute(0, 3, 1, 2), (second.shape[1], 1))[:, :, 0].mT
        return classify(weights, (pooled + weights["second.bias"]).relu_(), keep)
