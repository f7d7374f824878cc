"""A convolutional network whose long first filters act as band-pass filters on the waveform.

WDCNN, the deep CNN with a wide first kernel (Zhang et al., 2017).
"""

import torch
from pydantic import PositiveInt
from torch import Tensor, nn

from bearingtwin.training.engine.blocks import through_blocks

FILTERS = (16, 32, 64, 64, 64)


class WDCNN(nn.Sequential):
    """WDCNN, the deep CNN with a wide first kernel.

    It has five blocks of convolution, batch normalisation, max pooling by two and a ReLU. Unlike in the
    paper, the last convolution is padded too, so that inputs of any length fit.

    Args:
        channels: those of the input.
        taps: the length of the first convolution. The others have three taps.
        stride: that of the first convolution.
    """

    trains_in_lanes = True

    def __init__(self, channels: int = 1, taps: PositiveInt = 64, stride: PositiveInt = 16) -> None:
        super().__init__()
        for width in FILTERS:
            self.append(nn.Conv1d(channels, width, taps, stride, (taps - stride + 1) // 2, bias=False))
            self.extend([nn.BatchNorm1d(width), nn.MaxPool1d(2, ceil_mode=True), nn.ReLU()])
            channels, taps, stride = width, 3, 1
        self.append(nn.Flatten())

    def across_domains(self, source: Tensor, target: Tensor) -> Tensor:
        """Return the features of both batches, in fewer operations than two calls take."""
        if not self.training or len(source) != len(target):
            return torch.cat([self(source), self(target)])
        return through_blocks(list(self)[:-1], source, target).flatten(1)
