"""A deep convolutional network of 18 layers with shortcuts, as is usual in image recognition.

ResNet-18 (He et al., 2016) in one dimension.
"""

from pydantic import PositiveInt
from torch import Tensor, nn


class ResNet18(nn.Sequential):
    """ResNet-18 in one dimension.

    It has four stages of two residual blocks.

    Args:
        channels: those of the input.
        filters: those of the first stage. Each further stage doubles them.
    """

    def __init__(self, channels: int = 1, filters: PositiveInt = 64) -> None:
        super().__init__(*_normalised(channels, filters, 7, 2), nn.ReLU(), nn.MaxPool1d(3, 2, 1))
        for stage in range(4):
            width = filters * 2**stage
            self.append(_Residual(width // 2, width, 2) if stage else _Residual(width, width, 1))
            self.append(_Residual(width, width, 1))
        self.extend([nn.AdaptiveAvgPool1d(1), nn.Flatten()])


class _Residual(nn.Module):
    def __init__(self, channels: int, width: int, stride: int) -> None:
        super().__init__()
        first, second = _normalised(channels, width, 3, stride), _normalised(width, width, 3, 1)
        self.branch = nn.Sequential(*first, nn.ReLU(), *second)
        self.shortcut = nn.Sequential(*(_normalised(channels, width, 1, stride) if stride > 1 else ()))

    def forward(self, inputs: Tensor) -> Tensor:
        joined: Tensor = self.branch(inputs) + self.shortcut(inputs)
        return joined.relu()


def _normalised(channels: int, width: int, taps: int, stride: int) -> tuple[nn.Module, nn.Module]:
    return nn.Conv1d(channels, width, taps, stride, taps // 2, bias=False), nn.BatchNorm1d(width)
