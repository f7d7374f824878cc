"""The modified LeNet-5 of Ruan et al., on the 157 features laid out row by row as a 13 × 13 image.

    convolution → 3 × 3 max pooling, stride 2 → ReLU → convolution → max pooling → ReLU → FC → dropout → FC

No convolution is padded. The first pooling's windows overlap, and the second covers all that is left, so every
feature reaches the output; two 2 × 2 poolings would drop the last row and column.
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
    classify,
    dense,
    dense_parameters,
)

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
        return {
            **dense_parameters("first", self.first_kernel**2, self.first_filters),
            **dense_parameters("second", self.second_kernel**2 * self.first_filters, self.second_filters),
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
        features = normalise(prepared[0][rows])
        image = F.pad(features, (0, SIDE**2 - len(NAMES))).view(-1, SIDE, SIDE, 1)
        first = _convolve(weights, "first", image, self.first_kernel, len(rows))
        pooled = F.max_pool2d(first.permute(0, 3, 1, 2), 3, 2, ceil_mode=True).permute(0, 2, 3, 1).relu()
        second = _convolve(weights, "second", pooled, self.second_kernel, len(rows))
        flatten = F.max_pool2d(second.permute(0, 3, 1, 2), second.shape[1]).relu()
        return classify(weights, flatten.view(*rows.shape, -1), keep)


def _convolve(weights: Weights, name: str, image: Tensor, kernel: int, lanes: int) -> Tensor:
    """A convolution as one matrix product. Images are (rows of all lanes, height, width, channels)."""
    patches = image.unfold(1, kernel, 1).unfold(2, kernel, 1).permute(0, 1, 2, 4, 5, 3)
    outputs = dense(weights, name, patches.reshape(lanes, -1, kernel**2 * image.shape[-1]))
    return outputs.view(*patches.shape[:3], -1)
