"""Learns features from which a second network cannot tell source from target within a class.

Conditional adversarial network with entropy conditioning, CDAN+E (Long et al., 2018).
"""

import torch
import torch.nn.functional as F

from bearingtwin.training.classifier import Classifier
from bearingtwin.training.method import Batch, Losses
from bearingtwin.training.methods.adversarial import Adversarial, adversary, domain_loss
from bearingtwin.training.settings import Weight


class CDAN(Adversarial):
    """Conditional adversarial network with entropy conditioning, CDAN+E.

    A discriminator sees the outer product of the hidden layer and the predictions. A row whose prediction
    has the entropy H has the weight 1 + exp(-H), Eq. 9.
    """

    def __init__(self, model: Classifier, trade_off: Weight = 1.0) -> None:
        super().__init__(model, trade_off)
        self.discriminator = adversary(self.units * model.classes)

    def losses(self, batch: Batch) -> Losses:
        layers, rows = self.model.across(batch.source, batch.target), len(batch.labels)
        predictions = layers.logits.detach().softmax(-1)
        joint = predictions[:, :, None] * self.reversed(layers.hidden, batch)[:, None]
        weights = 1 + torch.exp(-torch.special.entr(predictions).sum(-1))
        return {
            "classification": F.cross_entropy(layers.logits[:rows], batch.labels),
            "domain": domain_loss(self.discriminator(joint.flatten(1)), rows, weights),
        }
