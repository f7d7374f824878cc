"""Trains on the sources alone, and gives more weight to the classes and sources that it gets wrong.

Group distributionally robust optimisation (Sagawa et al., 2020), Algorithm 1.
"""

import torch
import torch.nn.functional as F
from torch import Tensor

from bearingtwin.training.classifier import Classifier
from bearingtwin.training.method import Batch, Losses
from bearingtwin.training.methods.source_only import SourceOnly
from bearingtwin.training.settings import Weight


class GroupDRO(SourceOnly):
    """Group distributionally robust optimisation.

    A group is one class of one source, so the method also applies to a task with a single source.

    Args:
        model: the classifier to train.
        step_size: η, by which a group's loss raises the logarithm of its weight.
    """

    is_static = False

    def __init__(self, model: Classifier, step_size: Weight = 0.01) -> None:
        super().__init__(model)
        self.step_size = step_size
        self.log_weights: Tensor | float = 0.0

    def losses(self, batch: Batch) -> Losses:
        each = F.cross_entropy(self.model(batch.source).logits, batch.labels, reduction="none")
        sources = torch.arange(len(each), device=each.device) * batch.sources // len(each)
        groups = F.one_hot(sources * self.model.classes + batch.labels, batch.sources * self.model.classes)
        means = each @ groups.to(each) / groups.sum(0).clamp_min(1)
        self.log_weights = log_weights = self.log_weights + self.step_size * means.detach()
        return {"classification": means @ log_weights.softmax(0)}
