"""Adapts the twin's classifier to unlabelled windows with IDMMD, while the twin says which cluster is which.

Plain alignment takes the target to have the source's shares of classes, so it finds faults in a healthy
plant. Here the twin's batch is drawn with the shares that the target seems to have.
"""

import torch
import torch.nn.functional as F
from torch import Tensor

from bearingtwin.training.classifier import Classifier
from bearingtwin.training.device import CPU
from bearingtwin.training.engine.loop import Fitted, Labelled, Run, fit
from bearingtwin.training.losses import gram, marginal_and_conditional
from bearingtwin.training.method import Batch, Losses, Method
from bearingtwin.training.methods.ddatn import idmmd
from bearingtwin.training.networks.families import Families
from bearingtwin.twin.learning import WIDTH, Blurred
from bearingtwin.twin.settings import Adapting

NEIGHBOURS = 12
ROUNDS = 8
# Above one, since the windows of a cluster more often share one class than a mixture.
PURITY = 2
LEAST_SHARE = 0.02
# Without a penalty, the signature's weights fit the noise of a healthy target. A later fault sounds like none
# of those windows, so its signature would be large enough to outweigh its evidence.
SIGNATURE_PENALTY = 0.03
# Fewer windows of a class are more likely stray knocks than a fault. IDMMD weighs a class whatever its size,
# and would pull the twin's whole class onto them.
FEWEST_WINDOWS = 5


def anchors(log_evidence: Tensor, signatures: Tensor) -> Tensor:
    """Soft labels: each window's own evidence, under the shares of classes among windows that sound like it.

    This is the EM estimate of class priors (Saerens et al., 2002), made for each neighbourhood.
    """
    count = min(NEIGHBOURS + 1, len(signatures))
    nearest = torch.cat(
        [torch.cdist(rows, signatures).topk(count, largest=False).indices for rows in signatures.split(512)]
    )
    # Only mutual neighbours count, so that a few faulty windows are not outvoted by a healthy crowd.
    mutual = (nearest[nearest] == torch.arange(len(nearest))[:, None, None]).any(-1)
    mutual[:, 0] = True
    weights = mutual / mutual.sum(1, keepdim=True)
    labels = log_evidence.exp()
    for _ in range(ROUNDS):
        shares = (weights[..., None] * labels[nearest]).sum(1)
        labels = (log_evidence + PURITY * (shares + LEAST_SHARE).log()).softmax(-1)
    return labels


class Anchored(Blurred):
    """Each step sees the twin as it is, the twin with the target's shares of classes, and the target."""

    uses_target = True

    def __init__(
        self, model: Classifier, evidence: int, twin: Labelled, soft: Tensor, settings: Adapting
    ) -> None:
        """`soft` holds the anchors of the target's windows."""
        super().__init__(model, evidence, settings.input_noise)
        self.twin, self.soft, self.trade_off = twin, soft, settings.trade_off
        self.bandwidths = torch.tensor(settings.bandwidths)
        self.odds = (soft.mean(0) / twin.labels.bincount(minlength=model.classes))[twin.labels]

    def losses(self, batch: Batch) -> Losses:
        size, anchored = len(batch.labels), self.soft[batch.target_rows]
        alike = torch.multinomial(self.odds, size, replacement=True)
        layers = self.model(self.blurred(torch.cat([batch.source, self.twin.inputs[alike], batch.target])))
        # The anchors stand in for the network's own soft labels, which could drift to another class.
        one_hot = F.one_hot(self.twin.labels[alike], self.model.classes).float()
        terms = marginal_and_conditional(gram(layers.features[size:], self.bandwidths), one_hot, anchored)
        return {
            "classification": F.cross_entropy(layers.logits[:size], batch.labels),
            "anchors": F.cross_entropy(layers.logits[2 * size :], anchored),
            "penalty": SIGNATURE_PENALTY
            * self.model.get_parameter("network.signature.weight").square().sum(),
            **idmmd(*terms, self.trade_off),
        }


def adapt(
    learned: Classifier, signature: int, twin: Labelled, target: Tensor, training: Adapting, seed: int
) -> Fitted:
    """`learned` does not read the inputs' last `signature` values. `twin` holds zeros in their place."""
    soft = anchors(learned.layers(target).logits.log_softmax(-1), target[:, 0, -signature:])
    kept = _without_strays(soft.argmax(1))
    evidence = len(learned.get_parameter("network.weights.first_weight"))

    def build() -> Method:
        network = Families(evidence, WIDTH, signature)
        # The families show the true speed, which on a test rig can give the class away. The twin has taught
        # these layers to ignore it, and the target must not teach them otherwise.
        network.weights.requires_grad_(False)
        model = Classifier(network, target[:2], learned.classes, learned.hidden_units)
        model.load_state_dict(model.state_dict() | learned.state_dict())
        return Anchored(model, evidence, twin, soft[kept], training)

    return next(fit([Run(build, [twin], target[kept], seed, "twin adaptation")], training, CPU))


def _without_strays(classes: Tensor) -> Tensor:
    """Which windows have a class with enough others. The largest class always stays, however small."""
    counts = classes.bincount()
    return counts[classes] >= min(FEWEST_WINDOWS, int(counts.max()))
