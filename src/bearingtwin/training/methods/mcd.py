"""Trains two classifiers to disagree on the target, and the features to make them agree.

Maximum classifier discrepancy (Saito et al., 2018).
"""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from pydantic import PositiveInt
from torch import Tensor, nn

from bearingtwin.training.classifier import Classifier
from bearingtwin.training.engine.adam import Adam
from bearingtwin.training.method import Batch, Losses, Method, Optimiser
from bearingtwin.training.settings import Weight


class MCD(Method):
    """Maximum classifier discrepancy.

    Each update takes the paper's steps A, B and C. The first classifier is the one that is scored.

    Args:
        model: the classifier to train.
        trade_off: the weight of the two classifiers' disagreement.
        repeats: the number of the network's updates in step C.
    """

    normalises_by_domain = True

    def __init__(self, model: Classifier, trade_off: Weight = 1.0, repeats: PositiveInt = 2) -> None:
        super().__init__(model)
        self.trade_off, self.repeats = trade_off, repeats
        units = model.hidden_units
        self.second = nn.Sequential(*([nn.Linear(model.features, units), nn.ReLU()] if units else []))
        self.second.append(nn.Linear(model.logits.in_features, model.classes))

    def optimisers(self, learning_rate: float) -> Sequence[Optimiser]:
        heads = nn.ModuleList(filter(None, [self.model.hidden, self.model.logits, self.second]))
        return [Adam(part.parameters(), learning_rate) for part in (self.model.network, heads)]

    def update(self, batch: Batch, optimisers: Sequence[Optimiser]) -> Losses:
        network, heads = optimisers
        self.descend(classification := self._supervised(self._features(batch.source), batch), network, heads)
        with torch.no_grad():
            source = self._features(batch.source)
        target = self._features(batch.target)  # step B leaves the network alone, so step C can start from it
        self.descend(self._supervised(source, batch) - self._discrepancy(target.detach()), heads)
        self.descend(discrepancy := self._discrepancy(target), network)
        for _ in range(self.repeats - 1):
            self.descend(self._discrepancy(self._features(batch.target)), network)
        return {"classification": classification, "discrepancy": discrepancy}

    def _features(self, inputs: Tensor) -> Tensor:
        features: Tensor = self.model.network(self.model.scaler(inputs))
        return features

    def _supervised(self, features: Tensor, batch: Batch) -> Tensor:
        first, second = self.model.classify(features).logits, self.second(features)
        return F.cross_entropy(first, batch.labels) + F.cross_entropy(second, batch.labels)

    def _discrepancy(self, features: Tensor) -> Tensor:
        first, second = self.model.classify(features).logits, self.second(features)
        return self.trade_off * F.l1_loss(first.softmax(-1), second.softmax(-1))
