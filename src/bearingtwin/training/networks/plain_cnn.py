"""The kind of CNN of Liao et al.: convolutions and max poolings, flattened, with no normalisation."""

from torch import nn


class PlainCNN(nn.Sequential):
    """Each block is a convolution, max pooling by four and a ReLU.

    The first block has `filters` filters of 15 taps, and each further one `filters` more, of 5 taps.
    """

    def __init__(self, channels: int = 1, filters: int = 8, blocks: int = 4) -> None:
        super().__init__()
        for block in range(blocks):
            taps, width = 5 if block else 15, filters * (block + 1)
            self.append(nn.Conv1d(channels, width, taps, padding=taps // 2))
            self.extend([nn.MaxPool1d(4, ceil_mode=True), nn.ReLU()])
            channels = width
        self.append(nn.Flatten())
