"""A network and a method of your own: a small CNN, and DANN (Ganin et al., 2016)."""

import torch
import torch.nn.functional as F
from torch import nn

from bearingtwin import Method, reverse_gradient


class CNN(nn.Module):
    def __init__(self, width=16):
        super().__init__()
        self.layers = nn.Sequential(
            *block(nn.Conv1d(1, width, 64, stride=8, padding=28, bias=False)),
            *block(nn.Conv1d(width, 2 * width, 3, padding=1, bias=False)),
            *block(nn.Conv1d(2 * width, 4 * width, 3, padding=1, bias=False)),
        )

    def forward(self, windows):  # (batch, channels, length)
        return self.layers(windows).mean(-1)  # (batch, features)


def block(convolution):
    return convolution, nn.BatchNorm1d(convolution.out_channels), nn.ReLU(), nn.MaxPool1d(2)


class DANN(Method):
    def __init__(self, model, trade_off=1.0):
        super().__init__(model)
        self.trade_off = trade_off
        self.discriminator = nn.Sequential(nn.Linear(model.features, 32), nn.ReLU(), nn.Linear(32, 1))

    def losses(self, batch):
        source, target = self.model(batch.source), self.model(batch.target)
        weight = self.trade_off * torch.tanh(5 * batch.progress)
        features = reverse_gradient(torch.cat([source.features, target.features]), weight)
        guesses = self.discriminator(features)[:, 0]
        is_target = torch.arange(len(guesses), device=guesses.device) >= len(batch.source)
        return {
            "classification": F.cross_entropy(source.logits, batch.labels),
            "domain": F.binary_cross_entropy_with_logits(guesses, is_target.float()),
        }
