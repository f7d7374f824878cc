"""WDCNN (Zhang et al., 2017): a deep CNN whose first kernel is wide."""

import torch
from torch import Tensor, nn

from bearingtwin.training.engine.blocks import through_blocks

FILTERS = (16, 32, 64, 64, 64)


class WDCNN(nn.Sequential):
    """Five blocks of convolution, batch normalisation, max pooling by two and a ReLU.

    The first convolution has `taps` and `stride`, and the others three taps. Unlike in the paper, the last is
    padded too, so that inputs of any length fit.
    """

    trains_in_lanes = True

    def __init__(self, channels: int = 1, taps: int = 64, stride: int = 16) -> None:
        super().__init__()
        for width in FILTERS:
            self.append(nn.Conv1d(channels, width, taps, stride, (taps - stride + 1) // 2, bias=False))
            self.extend([nn.BatchNorm1d(width), nn.MaxPool1d(2, ceil_mode=True), nn.ReLU()])
            channels, taps, stride = width, 3, 1
        self.append(nn.Flatten())

    def across_domains(self, source: Tensor, target: Tensor) -> Tensor:
        """The features of both, in fewer operations than two calls take."""
        if not self.training or len(source) != len(target):
            return torch.cat([self(source), self(target)])
        return through_blocks(list(self)[:-1], source, target).flatten(1)
