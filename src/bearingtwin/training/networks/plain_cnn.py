"""A small convolutional network with no normalisation, of the kind that the DDATN paper uses."""

from pydantic import PositiveInt
from torch import nn


class PlainCNN(nn.Sequential):
    """A 1-D CNN of the kind that Liao et al. use.

    Each block is a convolution, max pooling by four and a ReLU. The last block's output is flattened.

    Args:
        channels: those of the input.
        filters: the first block has this many, of 15 taps. Each further one has as many more, of 5 taps.
        blocks: the number of blocks.
    """

    def __init__(self, channels: int = 1, filters: PositiveInt = 8, blocks: PositiveInt = 4) -> None:
        super().__init__()
        for block in range(blocks):
            taps, width = 5 if block else 15, filters * (block + 1)
            self.append(nn.Conv1d(channels, width, taps, padding=taps // 2))
            self.extend([nn.MaxPool1d(4, ceil_mode=True), nn.ReLU()])
            channels = width
        self.append(nn.Flatten())
