"""What DDATN and the other methods that minimise a distance between the domains have in common."""

from abc import ABC, abstractmethod

import torch
import torch.nn.functional as F
from pydantic import NonNegativeInt
from torch import Tensor

from bearingtwin.training.classifier import Classifier, Layers
from bearingtwin.training.losses import gram, marginal_and_conditional, one_hot
from bearingtwin.training.method import Batch, Losses, Method, Recorded
from bearingtwin.training.settings import Bandwidths, Weight


class Discrepancy(Method, ABC):
    """Minimises the source's cross-entropy plus λ times a transfer loss: Eq. 8 of Liao et al.

    Args:
        trade_off: λ.
        warm_up_steps: taken on the source's labels alone, so that soft labels mean something.
        bandwidths: of the Gaussian kernels, times the batch's mean squared distance.
    """

    normalises_by_domain = is_static = True
    bandwidths: Tensor

    def __init__(
        self,
        model: Classifier,
        trade_off: Weight = 1.0,
        warm_up_steps: NonNegativeInt = 40,
        bandwidths: Bandwidths = (0.25, 0.5, 1, 2, 4),
    ) -> None:
        super().__init__(model)
        self.trade_off, self.warm_up_steps = trade_off, warm_up_steps
        self.register_buffer("bandwidths", torch.tensor(bandwidths, dtype=torch.float32))

    @abstractmethod
    def transfer(self, layers: Layers, labels: Tensor) -> Losses:
        """Return the transfer loss's terms. `layers` has the source's rows, which have `labels`, first."""

    def losses(self, batch: Batch) -> Losses:
        layers = self.model.across(batch.source, batch.target)
        weight = self.trade_off * (batch.step >= self.warm_up_steps)
        terms = self.transfer(layers, batch.labels).items()
        return {
            "classification": F.cross_entropy(layers.logits[: len(batch.labels)], batch.labels),
            **{name: term if isinstance(term, Recorded) else weight * term for name, term in terms},
        }

    def discrepancies(self, layers: Layers, labels: Tensor, soft: bool) -> tuple[Tensor, Tensor]:
        """Return the marginal term and the term of each class, between the network's features.

        The target's classes are its probabilities if `soft`, and else its most probable ones. They serve as
        weights, so no gradient flows through them.
        """
        logits = layers.logits[len(labels) :].detach()
        target = logits.softmax(-1) if soft else one_hot(logits.argmax(-1), logits)
        return marginal_and_conditional(
            gram(layers.features, self.bandwidths), one_hot(labels, logits), target
        )
