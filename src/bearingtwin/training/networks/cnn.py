"""A small convolutional network that notes where in its input a pattern lies, so it suits spectra too."""

from pydantic import PositiveInt
from torch import nn


class CNN(nn.Sequential):
    """A 1-D CNN with batch normalisation.

    Each block is a convolution, batch normalisation, max pooling by four and a ReLU.

    Args:
        channels: those of the input.
        filters: those of the first block. Each further block has twice as many as the last.
        blocks: the number of blocks.
        places: the features are the last block's means over this many equal stretches.
    """

    def __init__(
        self, channels: int = 1, filters: PositiveInt = 16, blocks: PositiveInt = 3, places: PositiveInt = 4
    ) -> None:
        super().__init__()
        for block in range(blocks):
            taps, width = 5 if block else 15, filters * 2**block
            self.append(nn.Conv1d(channels, width, taps, padding=taps // 2, bias=False))
            self.extend([nn.BatchNorm1d(width), nn.MaxPool1d(4, ceil_mode=True), nn.ReLU()])
            channels = width
        self.extend([nn.AdaptiveAvgPool1d(places), nn.Flatten()])
