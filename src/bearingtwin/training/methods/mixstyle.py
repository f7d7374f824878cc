"""Swaps the level and spread of features between source windows, to rely less on one machine's.

MixStyle (Zhou et al., 2021).
"""

from contextlib import ExitStack

import torch
from pydantic import PositiveFloat, PositiveInt
from torch import Tensor, nn

from bearingtwin.errors import BearingtwinError
from bearingtwin.training.classifier import EPSILON, Classifier
from bearingtwin.training.method import Batch, Losses
from bearingtwin.training.methods.source_only import SourceOnly
from bearingtwin.training.settings import Share


class MixStyle(SourceOnly):
    """MixStyle, which mixes the statistics of early feature maps.

    It never sees the target.

    Args:
        model: the classifier to train. Its network must have an `nn.MaxPool1d`.
        alpha: the shares of each mix are drawn from Beta(`alpha`, `alpha`).
        probability: the chance that a layer is mixed in a step.
        layers: how many of the network's first poolings are followed by a mix.
    """

    is_static = False

    def __init__(
        self, model: Classifier, alpha: PositiveFloat = 0.1, probability: Share = 0.5, layers: PositiveInt = 2
    ) -> None:
        super().__init__(model)
        self.shares, self.probability = torch.distributions.Beta(alpha, alpha), probability
        self.poolings = [each for each in model.network.modules() if isinstance(each, nn.MaxPool1d)][:layers]
        if not self.poolings:
            name = type(model.network).__name__
            raise BearingtwinError(f"mixstyle needs a network with an nn.MaxPool1d, and {name} has none")

    def losses(self, batch: Batch) -> Losses:
        with ExitStack() as hooks:
            for layer in self.poolings:
                if torch.rand(()) < self.probability:
                    hooks.enter_context(layer.register_forward_hook(self._mix))
            return super().losses(batch)

    def _mix(self, _layer: nn.Module, _inputs: object, maps: Tensor) -> Tensor:
        return mixed(maps, torch.randperm(len(maps)), self.shares.sample((len(maps), 1, 1)).to(maps))


def mixed(maps: Tensor, partners: Tensor, shares: Tensor) -> Tensor:
    """Mix the mean and deviation of each row of `maps` with those of its partner: Eqs. 3 to 5.

    `maps` has the shape (batch, channels, length), and `shares` is the part that a row keeps of its own. No
    gradient flows through the statistics.
    """
    mean = maps.detach().mean(-1, keepdim=True)
    deviation = ((maps.detach() - mean).square().mean(-1, keepdim=True) + EPSILON).sqrt()
    scale = deviation[partners].lerp(deviation, shares) / deviation
    return torch.addcmul(mean[partners].lerp(mean, shares) - mean * scale, maps, scale)
