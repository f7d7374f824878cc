"""Adapts to a target that has classes the source lacks, and learns to label those as unknown.

Open-set adaptation by backpropagation (Saito et al., 2018).
"""

import torch
import torch.nn.functional as F

from bearingtwin.training.classifier import Classifier
from bearingtwin.training.method import Batch, Losses
from bearingtwin.training.methods.adversarial import Adversarial
from bearingtwin.training.settings import Share, Weight


class OSBP(Adversarial):
    """Open-set adaptation by backpropagation.

    The classifier has one more output, for `unknown`. It learns to give that the probability `boundary` on
    the target, while the network pushes each row to one side: Eqs. 3 to 5.

    Args:
        model: the classifier to train.
        trade_off: scales the reversed gradient.
        boundary: t, the probability that parts known from unknown.
    """

    normalises_by_domain = False  # unknown classes would shift the statistics of the known ones
    rejects_unknown = True

    def __init__(self, model: Classifier, trade_off: Weight = 1.0, boundary: Share = 0.5) -> None:
        super().__init__(model, trade_off)
        self.boundary = boundary

    def losses(self, batch: Batch) -> Losses:
        layers, rows = self.model(torch.cat([batch.source, batch.target])), len(batch.labels)
        logits = self.model.classify(self.reversed(layers.features[rows:], batch)).logits
        odds = logits[:, -1] - logits[:, :-1].logsumexp(-1)
        return {
            "classification": F.cross_entropy(layers.logits[:rows], batch.labels),
            "boundary": F.binary_cross_entropy_with_logits(odds, torch.full_like(odds, self.boundary)),
        }
