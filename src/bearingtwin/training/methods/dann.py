"""Learns features from which a second network cannot tell the source from the target.

Domain-adversarial network (Ganin et al., 2016).
"""

import torch.nn.functional as F

from bearingtwin.training.classifier import Classifier
from bearingtwin.training.method import Batch, Losses
from bearingtwin.training.methods.adversarial import Adversarial, adversary, domain_loss
from bearingtwin.training.settings import Weight


class DANN(Adversarial):
    """Domain-adversarial network.

    A discriminator reads the hidden layer through a gradient reversal layer, Eq. 18.
    """

    def __init__(self, model: Classifier, trade_off: Weight = 1.0) -> None:
        super().__init__(model, trade_off)
        self.discriminator = adversary(self.units)

    def losses(self, batch: Batch) -> Losses:
        layers, rows = self.model.across(batch.source, batch.target), len(batch.labels)
        return {
            "classification": F.cross_entropy(layers.logits[:rows], batch.labels),
            "domain": domain_loss(self.discriminator(self.reversed(layers.hidden, batch)), rows),
        }
